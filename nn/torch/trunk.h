// A family's part of the forward pass, and the operations that the families share.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "nn/torch/tensors.h"

namespace stonezero {

// So low that a softmax gives it nothing.
constexpr float kUnusedLogit = -1e9F;

using Weights = std::vector<Tensor>;  // in the order of NetShape::tensors

// Where a layer's tensors are among the Weights.
struct TorchLayer {
  TorchLayer(std::span<const TensorSpec> specs, std::string_view name)
      : weight(find_tensor(specs, name, "weight")), bias(find_tensor(specs, name, "bias")) {}

  // A trunk's weights are (inputs, outputs), and a head's are (outputs, inputs).
  Tensor dense(const Weights& weights, const Tensor& x) const {
    return torch::addmm(weights[bias], x, weights[weight]);
  }
  Tensor head(const Weights& weights, const Tensor& x) const {
    return torch::linear(x, weights[weight], weights[bias]);
  }

  size_t weight;
  size_t bias;
};

struct TrunkOutput {
  Tensor logits;   // as NetOutput's
  Tensor summary;  // (batch, head inputs): what every head but the policy reads
  Tensor owners =
      {};  // NOLINT(readability-redundant-member-init): (batch, squares), if it learns them
};

// Threads may share it.
class Trunk {
 public:
  virtual ~Trunk() = default;

  // Lays out the weights as `run` takes them.
  virtual void arrange(Weights& /*weights*/) const {}
  virtual TrunkOutput run(const Weights& weights, const Lists& features,
                          const Lists& legal) const = 0;

  // Of the widest matrix that `run` makes for a game's features or actions, with a row a position.
  virtual int64_t dense_columns() const = 0;
};

// (batch, size): 1 in each of a row's columns, and 0 for the rest. Column `size` is a spare.
inline Tensor multi_hot(const Tensor& columns, int64_t size, const torch::TensorOptions& options) {
  return torch::zeros({columns.size(0), (size + 8) / 8 * 8}, options)
      .scatter_(1, columns, 1)
      .narrow(1, 0, size);
}

inline Tensor multi_hot(const Lists& lists, int64_t size, const torch::TensorOptions& options) {
  return multi_hot(lists.numbers(lists.unused(), size), size, options);
}

// The listed columns of (batch, actions) logits, in floats.
inline Tensor pick(const Lists& lists, const Tensor& logits) {
  const Tensor unused = lists.unused();
  return logits.gather(1, lists.numbers(unused, 0))
      .to(torch::kFloat)
      .masked_fill(unused, kUnusedLogit);
}

}  // namespace stonezero
