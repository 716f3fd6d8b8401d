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

// A GPU starts an urgent stream's kernels before those of the others.
inline c10::Stream new_stream(Device device, bool urgent = false) {
  static_cast<void>(torch::empty({1}, torch_device(device)));  // starts the backend
  return torch_internals::new_stream(torch_device(device), urgent ? -1 : 0);
}

// Host memory on its way to or from the device: pinned for a GPU. LibTorch pools pinned memory, and
// reuses a block only when its copies have ended.
inline Tensor staging(at::IntArrayRef sizes, torch::ScalarType type, Device device) {
  return torch::empty(sizes, torch::dtype(type).pinned_memory(device.kind == Device::Kind::kCuda));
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

  Lists to(Device device) const {
    return {indices.to(torch_device(device)), counts.to(torch_device(device))};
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
