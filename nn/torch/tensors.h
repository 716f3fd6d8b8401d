// Between our arrays and LibTorch's. Only nn/torch/ includes this.
#pragma once

#include <ATen/Context.h>
#include <torch/types.h>

#include <algorithm>
#include <span>
#include <vector>

#include "core/error.h"
#include "nn/net.h"
#include "nn/torch/device.h"
#include "nn/torch/internals.h"

namespace stonezero {

using torch::Tensor;

inline torch::Device torch_device(Device device) {
  return device.kind == Device::Kind::kCuda ? torch::Device(torch::kCUDA, 0) : torch::kCPU;
}

inline c10::Stream new_stream(Device device) {
  static_cast<void>(torch::empty({1}, torch_device(device)));  // starts the backend
  return torch_internals::new_stream(torch_device(device));
}

// Host memory on its way to or from the device: pinned for a GPU. LibTorch pools pinned memory, and
// reuses a block only when its copies have ended.
inline Tensor staging(at::IntArrayRef sizes, torch::ScalarType type, Device device) {
  return torch::empty(sizes, torch::dtype(type).pinned_memory(device.kind == Device::Kind::kCuda));
}

// Queues the copy on this thread's stream, and does not wait for it.
inline Tensor upload(const Tensor& staged, Device device) {
  return staged.to(torch_device(device), staged.scalar_type(), /*non_blocking=*/true);
}

// On the host, in floats.
inline std::vector<Tensor> tensors_of(const Net& net) {
  std::vector<Tensor> tensors;
  for (const TensorSpec& spec : net.specs()) {
    const Buffer<float>& values = net.tensors[tensors.size()];
    std::ranges::copy(values, tensors.emplace_back(torch::empty(spec.shape)).data_ptr<float>());
  }
  return tensors;
}

// A list of feature or action numbers for each position. What follows a list's end is arbitrary.
struct Lists {
  Tensor indices;  // (rows, width): unsigned 16-bit numbers, which LibTorch takes for int16
  Tensor counts;   // int32 (rows)

  // (rows, width): true past a list's end.
  Tensor unused() const {
    return torch::arange(indices.size(1), counts.options()) >= counts.unsqueeze(1);
  }

  // The indices as int64, with `filler` in the unused places.
  Tensor numbers(const Tensor& unused_places, int64_t filler) const {
    return indices.to(torch::kInt64).bitwise_and_(0xFFFF).masked_fill_(unused_places, filler);
  }

  // Sends the lists to the device, followed by empty ones up to `rows`.
  static Lists pack(std::span<const std::span<const uint16_t>> lists, int64_t rows, Device device) {
    int64_t width = 1;
    for (const auto& list : lists) width = std::max<int64_t>(width, std::ssize(list));
    const Tensor numbers = staging({rows, width}, torch::kInt16, device);
    const Tensor sizes = staging({rows}, torch::kInt32, device);
    auto* number = static_cast<uint16_t*>(numbers.data_ptr());
    auto* size = sizes.data_ptr<int32_t>();
    std::fill_n(size, rows, 0);
    for (const auto& list : lists) {
      std::ranges::copy(list, number);
      number += width;
      *size++ = static_cast<int32_t>(list.size());
    }
    return {upload(numbers, device), upload(sizes, device)};
  }
};

// While any of these lives on a thread.
class FlushedDenormals {
 public:
  FlushedDenormals() {
    if (depth_++ == 0) at::Context::setFlushDenormal(true);
  }
  ~FlushedDenormals() {
    if (--depth_ == 0) at::Context::setFlushDenormal(false);
  }
  FlushedDenormals(const FlushedDenormals&) = delete;
  FlushedDenormals& operator=(const FlushedDenormals&) = delete;

 private:
  static inline thread_local int depth_ = 0;
};

// Runs LibTorch on this thread without helpers, and flushes denormals to zero: the moments of
// rarely used rows decay into them, and they are many times slower. LibTorch's errors become
// RunErrors, without their stack trace.
template <class Work>
auto with_torch(const Work& work) {
  torch_internals::adopt_thread_count();
  const FlushedDenormals flushed;
  try {
    return work();
  } catch (const c10::OutOfMemoryError&) {
    throw RunError("the GPU is out of memory; lower learner.batch_size or selfplay.games");
  } catch (const c10::Error& error) {
    throw RunError(std::string("LibTorch failed: ") + error.what_without_backtrace());
  }
}

}  // namespace stonezero
