#include "train/loop/trainer.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/error.h"
#include "core/log.h"
#include "core/os/machine.h"
#include "core/stopwatch.h"
#include "train/divergence.h"

namespace stonezero {
namespace {

constexpr double kWarmUpSteps = 50;
constexpr double kDecayShare = 0.6;  // the rate falls in a line over this last part of the run
constexpr double kFinalRate = 0.02;

double rate_factor(int64_t step, double progress) {
  return std::min(1.0, static_cast<double>(step + 1) / kWarmUpSteps) *
         std::clamp((1 - progress) / kDecayShare, kFinalRate, 1.0);
}

}  // namespace

Checkpoint first_checkpoint(const TrainConfig& config) {
  Checkpoint start;
  start.seed = config.seed;
  start.model.game = game_of(config);
  if (config.start_from.empty()) {
    const NetShape shape = NetShape::parse(config.net, start.model.game->info());
    start.model.net =
        std::make_shared<Net>(Net::random(shape, substream(config.seed, kWeightStream)));
  } else {
    const Model source = load_model(config.start_from, *start.model.game);
    const std::string warning = check_plays(source, *start.model.game, config.start_from);
    if (!warning.empty()) warn(warning);
    if (config.net != kAutoNet && source.net->shape.text() != config.net) {
      warn(formatted("the net is the starting model's, {}, not {}", source.net->shape.text(),
                     config.net));
    }
    start.model.net = source.net->shape.chances() == ChanceSource::kNone
                          ? std::make_shared<Net>(source.net->with_chances_head())
                          : source.net;
  }
  start.learner = LearnerState::fresh(*start.model.net);
  // Folding rounds, and a resumed run must play with exactly the same weights.
  start.model.net = std::make_shared<Net>(start.learner.weights->in_form(NetForm::kExported));
  return start;
}

Trainer::Trainer(const TrainConfig& config, const Placement& placement, const Checkpoint& start,
                 std::vector<Shard> shards)
    : config_(config),
      model_(start.model),
      learner_pool_(learner_threads(config, placement), thread_count(config) <= usable_cores()
                                                            ? ThreadPool::Waiting::kAlert
                                                            : ThreadPool::Waiting::kAsleep),
      window_size_(config, *model_.game),
      window_(*model_.game, start.false_symmetries),
      learner_(make_trainee(config, placement, start)),
      parts_(learner_pool_.threads(),
             learner_->empty_batch(config.batch_size / learner_pool_.threads())),
      iteration_(start.iteration),
      shards_(start.end_shard),
      ordered_(start.end_shard),
      games_(start.games) {
  for (Shard& shard : shards) add(std::move(shard));
}

Metrics Trainer::iterate(ShardSource& source, const std::function<double(double)>& progress,
                         const std::atomic<bool>& stop) {
  const Stopwatch clock;
  Metrics metrics;
  metrics.iteration = iteration_ + 1;
  metrics.solo = model_.game->info().seats == 1;
  fresh_.clear();
  if (ordered_ == shards_) order(source, model_, iteration_, stop);
  if (window_.size() == 0) {  // the learner needs a shard to start on
    order(source, model_, iteration_, stop);
    take(source, metrics, stop);
    if (metrics.partial) return metrics;
  }

  Model trained;
  {
    const SparedCores spared(source, learner_pool_.threads());
    learn(metrics, progress, stop);
    if (metrics.samples_trained > 0) {
      source.spare(1);
      refuse_divergence(divergence(metrics.losses));
      trained = {model_.game, learner_->sound_net(*window_.shards().back())};
      if (metrics.iteration != config_.iterations) order(source, trained, metrics.iteration, stop);
    }
  }
  take(source, metrics, stop);
  if (metrics.samples_trained == 0) return metrics;
  model_ = std::move(trained);
  ++iteration_;
  metrics.iteration_seconds = clock.seconds();
  metrics.peak_memory_mb = static_cast<int64_t>(peak_memory_bytes() >> 20);
  return metrics;
}

Checkpoint Trainer::checkpoint() const {
  Checkpoint state;
  state.model = model_;
  learner_->save(state);
  state.seed = config_.seed;
  state.iteration = iteration_;
  state.first_shard = shards_ - std::ssize(window_.shards());
  state.end_shard = shards_;
  state.games = games_;
  state.false_symmetries = window_.false_symmetries();
  return state;
}

void Trainer::add(Shard shard) {
  if (!shard.samples.empty()) newest_samples_ = std::ssize(shard.samples);
  const uint32_t before = window_.false_symmetries();
  window_.add(std::move(shard), window_size_.after(games_), learner_pool_);
  if (window_.false_symmetries() == before) return;
  const int all = model_.game->info().symmetries;
  log_at(
      LogLevel::kNote,
      formatted("Self-play contradicts a symmetry of random games, so training uses {} of the {}.",
                all - std::popcount(window_.false_symmetries()), all));
}

void Trainer::order(ShardSource& source, const Model& model, int version,
                    const std::atomic<bool>& stop) {
  source.order({ordered_++, version, model.net}, stop);
}

void Trainer::take(ShardSource& source, Metrics& metrics, const std::atomic<bool>& stop) {
  auto [shard, staleness, workers] = source.take(stop);
  metrics.staleness = staleness;
  metrics.workers = workers;
  if (shard.stats.games < config_.selfplay.games) {
    metrics.partial = true;  // it has only the shortest games, so it is dropped
  } else {
    metrics.selfplay += shard.stats;
    metrics.positions += std::ssize(shard.samples);
    ++shards_;
    games_ += shard.stats.games;
    add(std::move(shard));
    fresh_.push_back(window_.shards().back());
  }
  metrics.window = static_cast<int64_t>(window_.size());
}

void Trainer::learn(Metrics& metrics, const std::function<double(double)>& progress,
                    const std::atomic<bool>& stop) {
  const Stopwatch clock;
  const auto steps = static_cast<int64_t>(
      std::ceil(config_.reuse * static_cast<double>(newest_samples_) / config_.batch_size));
  const uint64_t seed = substream(config_.seed, kBatchStream);
  const auto draw = [&] {
    learner_pool_.run(learner_pool_.threads(), [&](int part) {
      Random random(substream(substream(seed, learner_->steps()), part));
      window_.draw(random, parts_[part], static_cast<float>(config_.block_share));
    });
    learner_->stage(parts_, learner_pool_);
  };
  if (steps > 0) draw();
  for (int64_t done = 0; done < steps; ++done) {
    if (stop) {
      metrics.partial = true;
      break;
    }
    const double share = static_cast<double>(done) / static_cast<double>(steps);
    learner_->begin_step(rate_factor(learner_->steps(), progress(share)), learner_pool_);
    if (done + 1 < steps) draw();
    metrics.add(learner_->end_step(), done);
    metrics.samples_trained += std::ssize(parts_) * std::ssize(parts_[0].values);
  }
  metrics.learner_seconds = clock.seconds();
}

}  // namespace stonezero
