#pragma once

#include <span>
#include <vector>

#include "core/thread_pool.h"
#include "nn/torch/forward.h"
#include "nn/torch/list_packer.h"
#include "nn/training_batch.h"

namespace stonezero {

// Turns a training batch into tensors in staging memory.
class BatchStager {
 public:
  // The places in a Slice. kShare is a scalar: the slice's weight in the loss. The last two are
  // empty for a net that does not learn them.
  enum Input : uint8_t {
    kFeatures,
    kFeatureCounts,
    kLegal,
    kLegalCounts,
    kShare,
    kPolicies,
    kValues,
    kEndings,
    kOwners
  };
  using Slice = std::vector<Tensor>;

  // `forward` must outlive this.
  BatchStager(const Forward& forward, Device device);

  // The parts as one batch, with shares that add up to `weight`. Only a large game's has more than
  // one slice.
  std::vector<Slice> stage(std::span<const TrainingBatch> parts, double weight, ThreadPool& pool);

 private:
  struct Row {
    const TrainingBatch* part;
    uint32_t number;  // in that
    std::span<const Feature> features;
  };

  Slice slice_of(std::span<const Row> rows, double share);

  const Forward* forward_;
  Device device_;
  std::vector<NumberLists> features_;  // by part
  ListPacker feature_packer_;
  ListPacker action_packer_;
};

}  // namespace stonezero
