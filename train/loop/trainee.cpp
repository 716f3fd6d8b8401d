#include "train/loop/trainee.h"

#include "train/divergence.h"

namespace stonezero {
namespace {

class NetTrainee final : public Trainee {
 public:
  NetTrainee(const TrainConfig& config, Device device, const Checkpoint& start)
      : game_(start.model.game),
        shape_(start.model.net->shape),
        peak_rate_(config.learning_rate),
        learner_(start.learner, {.weight_decay = config.weight_decay,
                                 .value_weight = config.value_weight,
                                 .owner_weight = config.owner_weight,
                                 .device = device}) {}

  TrainingBatch empty_batch(size_t rows) const override { return {shape_, rows}; }

  void stage(std::span<const TrainingBatch> parts, ThreadPool& pool) override {
    learner_.stage(parts, pool);
  }
  void begin_step(double rate_share, ThreadPool& pool) override {
    rate_ = peak_rate_ * rate_share;
    learner_.begin_step(rate_, pool);
  }
  StepReport end_step() override { return {learner_.end_step(), rate_}; }
  int64_t steps() const override { return learner_.steps(); }

  std::shared_ptr<const Net> sound_net(const Shard& learned) const override {
    const Model model = {game_, std::make_shared<Net>(learner_.net())};
    refuse_divergence(divergence(model, learned, /*learned=*/true));
    return model.net;
  }

  void save(Checkpoint& checkpoint) const override { checkpoint.learner = learner_.state(); }

 private:
  std::shared_ptr<const Game> game_;
  NetShape shape_;
  double peak_rate_;
  double rate_ = 0;
  Learner learner_;
};

class ModuleTrainee final : public Trainee {
 public:
  ModuleTrainee(std::shared_ptr<RemoteModule> module, const Checkpoint& start)
      : module_(std::move(module)), game_(start.model.game), steps_(start.learner.steps) {}

  TrainingBatch empty_batch(size_t rows) const override { return {game_->info(), rows}; }

  void stage(std::span<const TrainingBatch> parts, ThreadPool& /*pool*/) override {
    staged_ = &parts.front();  // a module's batch has one part
  }
  void begin_step(double rate_share, ThreadPool& /*pool*/) override {
    report_ = module_->step(*staged_, steps_++, rate_share);
  }
  StepReport end_step() override { return report_; }
  int64_t steps() const override { return steps_; }

  // One value for all positions may be what its author means, so only its losses are judged.
  std::shared_ptr<const Net> sound_net(const Shard& /*learned*/) const override { return nullptr; }

  void save(Checkpoint& checkpoint) const override {
    checkpoint.module = module_->state();
    checkpoint.learner.steps = steps_;
  }

 private:
  std::shared_ptr<RemoteModule> module_;
  std::shared_ptr<const Game> game_;
  int64_t steps_;
  const TrainingBatch* staged_ = nullptr;
  StepReport report_;
};

}  // namespace

std::unique_ptr<Trainee> make_trainee(const TrainConfig& config, const Placement& placement,
                                      const Checkpoint& start) {
  if (placement.module) return std::make_unique<ModuleTrainee>(placement.module, start);
  return std::make_unique<NetTrainee>(config, placement.device, start);
}

}  // namespace stonezero
