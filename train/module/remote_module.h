#pragma once

#include <map>
#include <memory>
#include <string>

#include "agent/bots/outside_net.h"
#include "nn/training_batch.h"
#include "train/config/settings.h"
#include "train/step_report.h"
#include "train/store/checkpoint.h"

namespace stonezero {

class ModuleLink;

// The caller's torch module. It stays in the caller's process, with its loss and its optimizer.
// Every function waits for that, and may throw CallerLeft.
class RemoteModule {
 public:
  // It has answered about the game's first position by the time this returns.
  RemoteModule(int socket, const TrainConfig& config);
  ~RemoteModule();

  // Short texts for the module, the loss and the optimizer, by which runs are told apart.
  const std::map<std::string, std::string>& settings() const { return settings_; }

  OutsideNet net();                                // whose weights are always the newest
  OutsideNet rival(std::string_view module_file);  // until the next call

  // `rate_share` is of the optimizer's peak rate. Throws a RunError if a loss is not finite.
  StepReport step(const TrainingBatch& batch, int64_t number, double rate_share);

  std::shared_ptr<const ModuleState> state();
  void restore(const ModuleState& state);

 private:
  struct Rows;
  void add_rows(const PositionBatch& batch, std::span<const uint32_t> rows, Rows& out) const;
  void evaluate(std::span<const Request> requests, bool rival);

  std::unique_ptr<ModuleLink> link_;
  std::shared_ptr<const Game> game_;
  bool features_ = false;  // whether it takes them, in place of observations
  std::map<std::string, std::string> settings_;
};

}  // namespace stonezero
