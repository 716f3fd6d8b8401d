// Self-play on a device, against the bare net at self-play's mean batch size. gpu.py runs it as
// `stonezero-device CONFIG DEVICE [KEY=VALUE]...`, and it prints one JSON object.
#include <chrono>
#include <iostream>

#include "core/error.h"
#include "core/json.h"
#include "core/stopwatch.h"
#include "nn/torch/device_net.h"
#include "train/loop/device_choice.h"
#include "train/loop/trainer.h"

namespace stonezero {
namespace {

constexpr double kBareSeconds = 1;
// Each part lasts for at least so many shards, and a second for each.
constexpr int kWarmUpShards = 2;  // the first batch of each size is slow
constexpr int kTimedShards = 4;

double unix_seconds() {
  return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

// As in a run, two shards are in flight, each with an empty cache.
Json measure(const TrainConfig& config, Device device) {
  const Model model = first_checkpoint(config).model;
  const GameInfo& info = model.game->info();
  DeviceNet net(info, device);
  SelfPlayConfig selfplay = config.selfplay;
  const int threads = spread_for_device(thread_count(config), selfplay);
  LocalSource source({model.game, selfplay, 1}, threads,
                     [&](const auto& weights) { return net.load(*weights); });
  const std::atomic<bool> never = false;
  int ordered = 0;
  const auto order = [&] {
    source.order({ordered++, 0, std::make_shared<Net>(*model.net)}, never);
  };
  Shard shard;
  SelfPlayStats stats;
  const auto play = [&](int shards) {
    stats = {};
    const Stopwatch played;
    for (int i = 0; i < shards || played.seconds() < shards; ++i) {
      order();
      shard = source.take(never).shard;
      stats += shard.stats;
    }
  };

  order();
  play(kWarmUpShards);
  const BatchQueue::Totals before = net.totals();
  const double started = unix_seconds();
  const Stopwatch clock;
  play(kTimedShards);
  const double seconds = clock.seconds();
  const BatchQueue::Totals after = net.totals();
  const int64_t rows = after.rows - before.rows;
  const int64_t size = rows / (after.batches - before.batches);
  source.take(true);  // ends the shard that is left

  const auto bare_rate = [&](int64_t positions) {
    States states;
    Random random(1);
    while (std::ssize(states) < positions) {
      states.push_back(shard.samples[random.below(static_cast<int>(shard.samples.size()))].state);
    }
    PositionBatch batch(info, positions);
    model.game->describe(states, batch);
    return net.bare_rate(batch, kBareSeconds);
  };
  return {{"device", device.text()},
          {"net", config.net},
          {"games", selfplay.games},
          {"started", started},
          {"seconds", seconds},
          {"batch_size", size},
          {"simulations_per_second", static_cast<double>(stats.simulations) / seconds},
          {"evaluations_per_second", static_cast<double>(rows) / seconds},
          {"bare_evaluations_per_second", bare_rate(size)},
          {"full_evaluations_per_second", bare_rate(BatchQueue::kFullBatch)}};
}

}  // namespace
}  // namespace stonezero

int main(int argc, char** argv) {
  using namespace stonezero;
  try {
    if (argc < 3) throw InputError("usage: stonezero-device CONFIG DEVICE [KEY=VALUE]...");
    std::vector<Override> settings;
    for (const std::string setting : std::span(argv, argc).subspan(3)) {
      const size_t equals = setting.find('=');
      settings.push_back({setting.substr(0, equals), setting.substr(equals + 1), "--set"});
    }
    const TrainConfig config = load_config(argv[1], settings);
    std::cout << json_text(measure(config, choose_device(argv[2], config))) << '\n';
  } catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
    return 1;
  }
}
