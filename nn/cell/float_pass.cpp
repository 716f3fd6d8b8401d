#include "nn/cell/float_pass.h"

#include "nn/cell/spec.h"

namespace stonezero {

cell::Tensors cell_tensors(std::span<const TensorSpec> specs,
                           const std::function<float*(size_t)>& data) {
  const auto weight = [&](std::string_view layer) {
    return data(find_tensor(specs, layer, "weight"));
  };
  const auto bias = [&](std::string_view layer) { return data(find_tensor(specs, layer, "bias")); };
  return {weight(CellSpec::kStem),   bias(CellSpec::kStem),      weight(CellSpec::kInputs),
          weight(CellSpec::kGather), weight(CellSpec::kMix),     bias(CellSpec::kMix),
          weight(CellSpec::kPool),   weight(CellSpec::kSummary), bias(CellSpec::kSummary),
          weight(CellSpec::kOwners), bias(CellSpec::kOwners),    weight(kPolicyHead),
          bias(kPolicyHead)};
}

CellFloatPass::CellFloatPass(const NetShape& shape, bool keeps_layers) : board_(shape) {
  const cell::Grid grid = board_.grid();
  const size_t c = grid.channels;
  const size_t blocks = keeps_layers ? grid.blocks : 0;
  board_size_ = grid.places * c;
  boards_ = Buffer<float>((blocks + 1) * board_size_);
  gathered_ = Buffer<float>(blocks * grid.tiled_squares * c);
  groups_ = Buffer<float>(keeps_layers ? (blocks + 2) * grid.group_rows * c : 0);
  means_ = Buffer<float>(blocks * c);
  pooled_ = Buffer<float>(2 * c);
}

cell::Activations CellFloatPass::activations() {
  return {boards_.data(), gathered_.data(), groups_.data(), means_.data(), pooled_.data()};
}

}  // namespace stonezero
