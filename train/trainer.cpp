#include "train/trainer.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/machine.h"
#include "core/stopwatch.h"
#include "env/registry.h"
#include "nn/cpu/cpu_evaluator.h"

namespace stonezero {
namespace {

enum Stream : uint8_t { kWeights, kGames, kBatches };

constexpr int kThreadsPerLearnerThread = 3;
constexpr int kSmallestPart = 128;  // of a batch; below it, LibTorch's overhead dominates
constexpr double kWarmUpSteps = 50;
constexpr double kDecayShare = 0.6;  // the rate falls in a line over this last part of the run
constexpr double kFinalRate = 0.02;

int thread_count(const TrainConfig& config) {
  return config.threads > 0 ? config.threads : usable_cores();
}

// A residual net's learner needs more time than its self-play, so it shares every core.
int learner_threads(const TrainConfig& config, const NetShape& shape) {
  const int sharing = shape.residual() ? 1 : kThreadsPerLearnerThread;
  const int smallest = shape.residual() ? kSmallestPart / 4 : kSmallestPart;
  return std::clamp(config.batch_size / smallest, 1,
                    (thread_count(config) + sharing - 1) / sharing);
}

double rate_factor(int64_t step, double progress) {
  return std::min(1.0, static_cast<double>(step + 1) / kWarmUpSteps) *
         std::clamp((1 - progress) / kDecayShare, kFinalRate, 1.0);
}

}  // namespace

// A rough bound, which takes games to last 100 actions and samples to keep 16 policy entries.
void check_memory(const TrainConfig& config) {
  const GameInfo info = make_game(config.game)->info();
  const NetShape shape = NetShape::parse(config.net, info);
  constexpr double kSampleBytes = sizeof(Sample) + (16 * sizeof(PolicyEntry));
  constexpr double kMegabyte = 1 << 20;
  const double samples = config.window + (3 * 100.0 * config.selfplay.games);
  const double nodes = 1.0 * thread_count(config) * static_cast<double>(config.selfplay.group) *
                       config.selfplay.simulations;
  const double floats = ((18.0 + (2 * thread_count(config)) + learner_threads(config, shape)) *
                         static_cast<double>(shape.parameters())) +
                        (3.0 * config.batch_size * static_cast<double>(shape.activations()));
  const double needed =
      config.cache_mb +
      (((samples * kSampleBytes) + (4 * floats) + (nodes * (80 + (3 * info.max_legal)))) /
       kMegabyte);
  const double present = static_cast<double>(usable_memory_bytes()) / kMegabyte;
  if (needed <= present) return;
  throw InputError("this config needs about ", fixed(needed, 0), " MB and the machine has ",
                   fixed(present, 0), " MB; lower learner.window, selfplay.games, ",
                   "selfplay.simulations, selfplay.cache_mb or learner.batch_size");
}

Checkpoint first_checkpoint(const TrainConfig& config,
                            const std::function<void(const std::string&)>& warn) {
  Checkpoint start;
  start.seed = config.seed;
  start.model.game = make_game(config.game, config.rules);
  if (config.start_from.empty()) {
    const NetShape shape = NetShape::parse(config.net, start.model.game->info());
    start.model.net = std::make_shared<Net>(Net::random(shape, substream(config.seed, kWeights)));
  } else {
    const Model source = load_model(config.start_from);
    const std::string warning = check_plays(source, *start.model.game, config.start_from);
    if (!warning.empty()) warn(warning);
    if (source.net->shape.text() != config.net) {
      warn(concat("the net is the starting model's, ", source.net->shape.text(), ", not ",
                  config.net));
    }
    start.model.net = source.net;
  }
  start.learner = LearnerState::fresh(*start.model.net);
  // Folding rounds, and a resumed run must play with exactly the same weights.
  start.model.net = std::make_shared<Net>(start.learner.weights->in_form(NetForm::kExported));
  return start;
}

Trainer::Trainer(const TrainConfig& config, const Checkpoint& start, std::vector<Shard> shards)
    : config_(config),
      model_(start.model),
      pool_(thread_count(config)),
      learner_pool_(learner_threads(config, model_.net->shape)),
      cache_(model_.game->info(), config.cache_mb),
      window_(*model_.game, config.window),
      learner_(start.learner,
               {.weight_decay = config.weight_decay, .value_weight = config.value_weight}),
      parts_(learner_pool_.threads(),
             TrainingBatch(model_.game->info(), config.batch_size / learner_pool_.threads())),
      iteration_(start.iteration),
      shards_(start.end_shard),
      games_(start.games) {
  for (Shard& shard : shards) add(std::move(shard));
}

Metrics Trainer::iterate(const std::function<double(double)>& progress,
                         const std::atomic<bool>& stop) {
  Metrics metrics;
  metrics.iteration = iteration_ + 1;
  if (window_.size() == 0) play(metrics, stop, {});  // the learner needs a shard to start on

  const Stopwatch clock;
  if (!metrics.partial) play(metrics, stop, [&] { learn(metrics, progress, stop); });
  if (metrics.samples_trained == 0) return metrics;
  auto net = std::make_shared<Net>(learner_.net());
  check_outputs(*net);
  model_.net = std::move(net);
  cache_.clear();
  ++iteration_;
  metrics.iteration_seconds = clock.seconds();
  metrics.peak_memory_mb = static_cast<int64_t>(peak_memory_bytes() >> 20);
  return metrics;
}

Checkpoint Trainer::checkpoint() const {
  Checkpoint state;
  state.model = model_;
  state.learner = learner_.state();
  state.seed = config_.seed;
  state.iteration = iteration_;
  state.first_shard = shards_ - std::ssize(window_.shards());
  state.end_shard = shards_;
  state.games = games_;
  return state;
}

void Trainer::add(Shard shard) {
  if (!shard.samples.empty()) newest_samples_ = std::ssize(shard.samples);
  window_.add(std::move(shard));
}

// Finite weights can still overflow, and then they must not become a checkpoint.
void Trainer::check_outputs(const Net& net) const {
  make_cpu_evaluator(net, Precision::kFloat)->evaluate_all(parts_[0].positions);
}

void Trainer::play(Metrics& metrics, const std::atomic<bool>& stop,
                   const std::function<void()>& beside) {
  Shard shard = play_shard(*model_.game, config_.selfplay,
                           substream(substream(config_.seed, kGames), shards_),
                           {&pool_, cpu_evaluators(model_.net), &cache_, &stop}, beside);
  metrics.selfplay = shard.stats;
  metrics.positions = std::ssize(shard.samples);
  if (shard.stats.games < config_.selfplay.games) {
    metrics.partial = true;  // it has only the shortest games, so it is dropped
  } else {
    ++shards_;
    games_ += shard.stats.games;
    add(std::move(shard));
  }
  metrics.window = static_cast<int64_t>(window_.size());
}

void Trainer::learn(Metrics& metrics, const std::function<double(double)>& progress,
                    const std::atomic<bool>& stop) {
  const Stopwatch clock;
  const auto steps = static_cast<int64_t>(
      std::ceil(config_.reuse * static_cast<double>(newest_samples_) / config_.batch_size));
  const uint64_t seed = substream(config_.seed, kBatches);
  for (int64_t done = 0; done < steps; ++done) {
    if (stop) {
      metrics.partial = true;
      break;
    }
    learner_pool_.run(learner_pool_.threads(), [&](int part) {
      Random random(substream(substream(seed, learner_.steps()), part));
      window_.draw(random, parts_[part]);
    });
    const double share = static_cast<double>(done) / static_cast<double>(steps);
    metrics.learning_rate = config_.learning_rate * rate_factor(learner_.steps(), progress(share));
    const Losses losses = learner_.step(parts_, metrics.learning_rate, learner_pool_);
    metrics.losses.policy +=
        (losses.policy - metrics.losses.policy) / static_cast<double>(done + 1);
    metrics.losses.value += (losses.value - metrics.losses.value) / static_cast<double>(done + 1);
    metrics.samples_trained += std::ssize(parts_) * std::ssize(parts_[0].values);
  }
  metrics.learner_seconds = clock.seconds();
}

}  // namespace stonezero
