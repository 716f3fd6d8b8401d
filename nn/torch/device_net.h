#pragma once

#include <memory>
#include <mutex>

#include "nn/batch_queue.h"
#include "nn/net.h"
#include "nn/torch/device.h"

namespace stonezero {

// A net that LibTorch runs for many searching threads. Lists of features and legal actions go up,
// and those actions' logits come back. A row's answer may round differently in another batch.
class DeviceNet {
 public:
  DeviceNet(const GameInfo& info, Device device);

  // Replaces the weights from the next batch on, for evaluators that are at work too: one net at a
  // time keeps the batches large. The evaluators must end before this does.
  EvaluatorFactory load(const Net& net);

  BatchQueue::Totals totals() const { return queue_.totals(); }

  // Positions a second of the loaded net alone: the batch is already on the device, with no
  // padding, nothing comes back, and the device never waits. Self-play is measured against this.
  double bare_rate(const PositionBatch& batch, double seconds) const;

 private:
  struct Loaded;
  class Runner;
  std::vector<BatchQueue::Runner> runners();
  std::shared_ptr<const Loaded> loaded() const;

  Device device_;
  mutable std::mutex mutex_;  // guards the next
  std::shared_ptr<const Loaded> loaded_;
  BatchQueue queue_;  // last, so that its threads end first
};

}  // namespace stonezero
