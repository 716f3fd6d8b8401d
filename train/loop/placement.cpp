#include "train/loop/placement.h"

#include <algorithm>

#include "core/error.h"
#include "core/log.h"
#include "core/os/machine.h"
#include "nn/cpu/cpu_evaluator.h"
#include "nn/torch/device_net.h"
#include "selfplay/shard_file.h"
#include "train/config/game_profile.h"
#include "train/loop/device_choice.h"
#include "train/loop/window_size.h"
#include "train/module/module_source.h"

namespace stonezero {
namespace {

constexpr int kMostDeviceThreads = 64;
constexpr int kLargestDeviceGroup = 2048;
constexpr int kThreadsPerFeeder = 6;  // a feeder draws a part of each batch for a device

bool plays_on_device(const TrainConfig& config, const Placement& placement) {
  return !placement.device.own_kernels() && placement.cluster.address.empty() &&
         repays_a_gpu(config);
}

// In the copies of its weights, and a batch's activations.
double net_floats(const TrainConfig& config, const Placement& placement) {
  const NetShape shape = NetShape::parse(config.net, game_of(config)->info());
  const double copies = 18.0 + (2 * thread_count(config)) + learner_threads(config, placement);
  const double host_rows = placement.device.kind == Device::Kind::kCuda ? 0 : config.batch_size;
  return (copies * static_cast<double>(shape.parameters())) +
         (3 * host_rows * static_cast<double>(shape.activations() + shape.info.max_legal));
}

}  // namespace

int thread_count(const TrainConfig& config) {
  return config.threads > 0 ? config.threads : usable_cores();
}

int learner_threads(const TrainConfig& config, const Placement& placement) {
  if (placement.module) return 1;
  const NetShape shape = NetShape::parse(config.net, game_of(config)->info());
  int sharing =
      placement.device.own_kernels() ? shape.family->threads_per_learner_thread : kThreadsPerFeeder;
  if (placement.cluster.remote()) sharing = 1;
  return std::clamp(config.batch_size / shape.family->smallest_batch_part, 1,
                    (thread_count(config) + sharing - 1) / sharing);
}

int spread_for_device(int cores, SelfPlayConfig& config) {
  const int threads = std::min(2 * cores, kMostDeviceThreads);
  config.group = std::min(kLargestDeviceGroup, ((2 * config.games) + threads - 1) / threads);
  config.least_group = config.group;
  return threads;
}

// A rough bound, from the size of random games.
void check_memory(const TrainConfig& config, const Placement& placement) {
  const auto game = game_of(config);
  const GameInfo& info = game->info();
  const GameProfile profile(*game);
  SelfPlayConfig selfplay = config.selfplay;
  int threads = thread_count(config);
  if (placement.module) threads = ModuleSource::spread(selfplay);
  if (plays_on_device(config, placement)) threads = spread_for_device(threads, selfplay);

  const double shard_samples = profile.length * selfplay.games;
  if (shard_file_bytes(shard_samples, shard_samples * profile.policy_entries) > kMaxShardBytes) {
    throw InputError(
        "an iteration of {} games would have about {:.0f} samples, too many for one shard; lower "
        "selfplay.games",
        selfplay.games, shard_samples);
  }

  constexpr double kMegabyte = 1 << 20;
  // The window reaches into one more shard, two are in play, and one of those is held twice as its
  // games are joined.
  const double samples =
      static_cast<double>(WindowSize(config, *game).most_samples()) + (4 * shard_samples);
  const double nodes = 1.0 * threads * static_cast<double>(selfplay.group) * selfplay.simulations;
  const double node_bytes =
      static_cast<double>(Tree::node_bytes(info)) + (profile.legal * Tree::kEdgeBytes);
  const double floats = placement.module ? 0 : net_floats(config, placement);
  const double needed =
      selfplay.cache_mb +
      (((samples * profile.sample_bytes) + (4 * floats) + (nodes * node_bytes)) / kMegabyte);
  const double present = static_cast<double>(usable_memory_bytes()) / kMegabyte;
  log_detail(formatted("the run needs about {:.0f} MB of {:.0f}", needed, present));
  if (needed <= present) return;
  throw InputError(
      "this config needs about {:.0f} MB and the machine has {:.0f} MB; lower learner.window, "
      "selfplay.games, selfplay.simulations, selfplay.cache_mb or learner.batch_size",
      needed, present);
}

std::unique_ptr<ShardSource> make_source(const TrainConfig& config, const Placement& placement,
                                         const std::atomic<bool>& stop) {
  SelfPlayPlan plan = {game_of(config), config.selfplay, substream(config.seed, kGameStream)};
  if (placement.module) return std::make_unique<ModuleSource>(std::move(plan), placement.module);
  if (!placement.cluster.address.empty()) {
    return std::make_unique<ClusterSource>(std::move(plan), placement.cluster, config.staleness,
                                           stop);
  }
  if (!plays_on_device(config, placement)) {
    return std::make_unique<LocalSource>(std::move(plan), thread_count(config), cpu_evaluators);
  }
  const int threads = spread_for_device(thread_count(config), plan.config);
  const auto device = std::make_shared<DeviceNet>(plan.game->info(), placement.device);
  return std::make_unique<LocalSource>(
      std::move(plan), threads, [device](const auto& net) { return device->load(*net); },
      LocalSource::Threads::kWait);
}

}  // namespace stonezero
