#pragma once

#include <algorithm>
#include <bit>
#include <functional>
#include <span>

#include "nn/torch/tensors.h"

namespace stonezero {

// Packs one kind of list into staging memory, batch after batch. On a device each shape costs a
// graph, so there the width is a power of two that never shrinks.
class ListPacker {
 public:
  explicit ListPacker(Device device) : device_(device) {}

  // The list that `list_of` gives for each item, followed by empty ones up to `rows`.
  template <class Items, class ListOf>
  Lists pack(const Items& items, const ListOf& list_of, int64_t rows) {
    size_t longest = 1;
    for (const auto& item : items) longest = std::max(longest, std::invoke(list_of, item).size());
    width_ = device_.own_kernels() ? longest : std::max(width_, std::bit_ceil(longest));
    Lists packed = {staging({rows, static_cast<int64_t>(width_)}, torch::kInt16, device_),
                    staging({rows}, torch::kInt32, device_)};
    auto* number = static_cast<uint16_t*>(packed.indices.data_ptr());
    auto* count = packed.counts.data_ptr<int32_t>();
    std::fill_n(count, rows, 0);
    for (const auto& item : items) {
      const std::span<const uint16_t> list = std::invoke(list_of, item);
      std::ranges::copy(list, number);
      number += width_;
      *count++ = static_cast<int32_t>(list.size());
    }
    return packed;
  }

 private:
  Device device_;
  size_t width_ = 8;
};

}  // namespace stonezero
