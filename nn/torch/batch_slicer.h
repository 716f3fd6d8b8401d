#pragma once

#include <span>
#include <vector>

#include "nn/torch/forward.h"

namespace stonezero {

// Sends a batch's features and legal actions to the device in slices. Only a large game's has more
// than one.
class BatchSlicer {
 public:
  BatchSlicer(const Forward& forward, Device device)
      : most_rows_(forward.most_rows()),
        max_features_(forward.shape().info.max_features),
        device_(device) {}

  // Calls work(rows, their features, their legal actions).
  template <class Work>
  void for_each(const PositionBatch& batch, const Work& work) {
    const std::vector<uint32_t> all = batch.all_rows();
    const size_t most = std::min(most_rows_, all.size());
    if (features_.counts.size() < most) features_ = NumberLists(max_features_, most);
    for (size_t first = 0; first < all.size(); first += most) {
      const auto rows = std::span(all).subspan(first, std::min(most, all.size() - first));
      batch.list_features(rows, features_);
      std::vector<std::span<const uint16_t>> on(rows.size());
      std::vector<std::span<const uint16_t>> legal(rows.size());
      for (size_t i = 0; i < rows.size(); ++i) {
        on[i] = features_[i];
        legal[i] = batch.actions[rows[i]];
      }
      work(rows, Lists::pack(on, std::ssize(rows), device_),
           Lists::pack(legal, std::ssize(rows), device_));
    }
  }

 private:
  size_t most_rows_;
  int max_features_;
  Device device_;
  NumberLists features_{0, 0};
};

}  // namespace stonezero
