// LibTorch's at::cuda::CUDAGraph. Its header needs the CUDA toolkit, and a program that links its
// library cannot start with a LibTorch for the CPU, so its functions are looked up by name.
// Check these at each upgrade, as with internals.h.
#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <utility>

namespace stonezero {

// Kernels that are captured once, and then launched in one call. It uses the current stream.
class CudaGraph {
 public:
  // Device memory that graphs share. Only one of them may run at a time.
  using Pool = std::pair<unsigned long long, unsigned long long>;

  static bool available();  // not in LibTorch 2.7, nor without CUDA
  static Pool new_pool();

  // The kernels of `launch` are captured, not run. It must not wait for the device.
  CudaGraph(Pool pool, const std::function<void()>& launch);
  ~CudaGraph();
  CudaGraph(const CudaGraph&) = delete;
  CudaGraph& operator=(const CudaGraph&) = delete;

  void replay();

 private:
  CudaGraph();

  // LibTorch's object, which is under 600 bytes in 2.14.
  alignas(std::max_align_t) std::array<std::byte, 8192> graph_{};
};

}  // namespace stonezero
