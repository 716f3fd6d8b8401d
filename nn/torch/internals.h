// Every call into LibTorch that is outside its public interface. Check these at each upgrade.
#pragma once

#include <ATen/Parallel.h>
#include <ATen/detail/CUDAHooksInterface.h>
#include <ATen/ops/_foreach_add.h>
#include <ATen/ops/_foreach_copy.h>
#include <ATen/ops/_fused_adamw.h>
#include <c10/core/impl/VirtualGuardImpl.h>
#include <dlfcn.h>

#include <array>
#include <cstddef>
#include <mutex>
#include <utility>
#include <vector>

namespace stonezero::torch_internals {

inline bool built_with_cuda() { return at::detail::getCUDAHooks().hasCUDART(); }
inline bool cuda_lists_a_gpu() { return at::detail::getCUDAHooks().hasCUDA(); }
inline bool cuda_has_bfloat() {
  return at::detail::getCUDAHooks().supportsBFloat16ConvolutionWithCuDNNv8();
}

// Makes this thread heed at::set_num_threads.
inline void adopt_thread_count() { at::internal::lazy_init_num_threads(); }

// Through the generic interface, so that no CUDA header is needed.
inline c10::Stream current_stream(c10::Device device) {
  return c10::impl::VirtualGuardImpl(device.type()).getStream(device);
}
inline c10::Stream new_stream(c10::Device device) {
  return c10::impl::VirtualGuardImpl(device.type()).getNewStream(device);
}

inline void add_each(at::TensorList sums, at::TensorList terms) { at::_foreach_add_(sums, terms); }
inline void copy_each(at::TensorList to, at::TensorList from) { at::_foreach_copy_(to, from); }

// at::cuda::CUDAGraph, found by name as the program runs. Its header needs the CUDA toolkit, and
// linking to it would tie the program to a LibTorch with CUDA.
class CudaGraph {
 public:
  // Graphs that never run at the same time can share their scratch memory.
  using Pool = std::pair<unsigned long long, unsigned long long>;

  // False with a LibTorch whose names differ, such as 2.7.
  static bool available() { return calls().complete; }
  static Pool new_pool() { return calls().new_pool(); }

  CudaGraph() { calls().construct(object_.data(), /*keep_graph=*/false); }
  ~CudaGraph() {
    const std::scoped_lock lock(one_at_a_time());
    calls().destroy(object_.data());
  }
  CudaGraph(const CudaGraph&) = delete;
  CudaGraph& operator=(const CudaGraph&) = delete;

  // Records what `work` sends to the current stream, and runs none of it.
  template <class Work>
  void capture(Pool pool, const Work& work) {
    constexpr int kThreadLocal = 1;  // cudaStreamCaptureMode: other threads go on as usual
    const std::scoped_lock lock(one_at_a_time());
    calls().begin(object_.data(), pool, kThreadLocal);
    try {
      work();
    } catch (...) {
      calls().end(object_.data());
      throw;
    }
    calls().end(object_.data());
  }

  void replay() { calls().replay(object_.data()); }

 private:
  struct Calls {
    template <class Function>
    Function* find(const char* name) {
      void* address = dlsym(RTLD_DEFAULT, name);
      complete = complete && address != nullptr;
      return reinterpret_cast<Function*>(address);
    }

    bool complete = true;
    Pool (*new_pool)() = find<Pool()>("_ZN2at4cuda17graph_pool_handleEv");
    void (*construct)(void*, bool) = find<void(void*, bool)>("_ZN2at4cuda9CUDAGraphC1Eb");
    void (*destroy)(void*) = find<void(void*)>("_ZN2at4cuda9CUDAGraphD1Ev");
    void (*begin)(void*, Pool, int) = find<void(void*, Pool, int)>(
        "_ZN2at4cuda9CUDAGraph13capture_beginESt4pairIyyE21cudaStreamCaptureMode");
    void (*end)(void*) = find<void(void*)>("_ZN2at4cuda9CUDAGraph11capture_endEv");
    void (*replay)(void*) = find<void(void*)>("_ZN2at4cuda9CUDAGraph6replayEv");
  };

  static const Calls& calls() {
    static const Calls found;
    return found;
  }

  // Graphs register with the one random generator, which has no lock for that.
  static std::mutex& one_at_a_time() {
    static std::mutex mutex;
    return mutex;
  }

  alignas(std::max_align_t) std::array<std::byte, 1 << 14> object_{};  // it takes a few hundred
};

struct AdamW {
  double learning_rate;
  double beta1;
  double beta2;
  double weight_decay;
  double epsilon;
};

// One kernel for all tensors. `steps` is a scalar that counts this step too. Nothing changes
// if the scalar `skip` is 1.
inline void fused_adamw(at::TensorList parameters, at::TensorList gradients,
                        at::TensorList first_moments, at::TensorList second_moments,
                        const at::Tensor& steps, const at::Tensor& skip, const AdamW& rule) {
  at::_fused_adamw_(parameters, gradients, first_moments, second_moments, {},
                    std::vector(parameters.size(), steps), rule.learning_rate, rule.beta1,
                    rule.beta2, rule.weight_decay, rule.epsilon, /*amsgrad=*/false,
                    /*maximize=*/false, /*grad_scale=*/{}, skip);
}

}  // namespace stonezero::torch_internals
