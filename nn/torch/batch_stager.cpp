#include "nn/torch/batch_stager.h"

#include <algorithm>

namespace stonezero {

BatchStager::BatchStager(const Forward& forward, Device device)
    : forward_(&forward), device_(device), feature_packer_(device), action_packer_(device) {}

std::vector<BatchStager::Slice> BatchStager::stage(std::span<const TrainingBatch> parts,
                                                   double weight, ThreadPool& pool) {
  features_.resize(parts.size(), {0, 0});
  pool.run(static_cast<int>(parts.size()), [&](int part) {
    const PositionBatch& positions = parts[part].positions;
    if (features_[part].counts.size() < positions.size) {
      features_[part] = NumberLists(forward_->shape().info.max_features, positions.size);
    }
    positions.list_features(positions.all_rows(), features_[part]);
  });
  std::vector<Row> rows;
  for (size_t part = 0; part < parts.size(); ++part) {
    for (uint32_t row = 0; row < parts[part].positions.size; ++row) {
      rows.push_back({&parts[part], row, features_[part][row]});
    }
  }
  std::vector<Slice> slices;
  const size_t most = forward_->most_rows();
  for (size_t first = 0; first < rows.size(); first += most) {
    const auto some = std::span(rows).subspan(first, std::min(most, rows.size() - first));
    const double share = static_cast<double>(some.size()) / static_cast<double>(rows.size());
    slices.push_back(slice_of(some, weight * share));
  }
  return slices;
}

BatchStager::Slice BatchStager::slice_of(std::span<const Row> rows, double share) {
  const NetShape& shape = forward_->shape();
  const auto actions = [](const Row& row) { return row.part->positions.actions[row.number]; };
  const Lists on = feature_packer_.pack(rows, &Row::features, std::ssize(rows));
  const Lists legal = action_packer_.pack(rows, actions, std::ssize(rows));

  // (rows, width), of which `write(part, number, out)` writes a row.
  const auto targets = [&](int64_t width, const auto& write) {
    Tensor all = staging({std::ssize(rows), width}, torch::kFloat, device_);
    auto* out = all.data_ptr<float>();
    for (const Row& row : rows) write(*row.part, row.number, std::exchange(out, out + width));
    return all;
  };
  // As wide as the logits, so the cost follows the rows' own legal actions.
  const int64_t width = legal.indices.size(1);
  const auto policy = [&](const TrainingBatch& part, uint32_t row, float* out) {
    const NumberLists& lists = part.positions.actions;
    std::fill(std::copy_n(&part.policies[row * lists.stride], lists.counts[row], out), out + width,
              0.0F);
  };
  const auto value = [](const TrainingBatch& part, uint32_t row, float* out) {
    part.value_targets(row, out);
  };
  const auto ending = [](const TrainingBatch& part, uint32_t row, float* out) {
    TrainingBatch::outcome_targets(part.results[row], out);
  };
  const int64_t squares = shape.squares();
  const auto owners = [&](const TrainingBatch& part, uint32_t row, float* out) {
    std::copy_n(&part.owners[row * squares], squares, out);
  };
  const int outputs = value_outputs(shape.info);
  const Tensor none = torch::empty({0});
  return {on.indices,
          on.counts,
          legal.indices,
          legal.counts,
          staging({}, torch::kFloat, device_).fill_(share),
          targets(width, policy),
          targets(outputs, value),
          shape.has_chances_head() ? targets(outputs, ending) : none,
          shape.spec->learns_owners() ? targets(squares, owners) : none};
}

}  // namespace stonezero
