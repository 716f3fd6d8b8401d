// Every call into LibTorch that is outside its public interface. Check these at each upgrade.
#pragma once

#include <ATen/Parallel.h>
#include <ATen/detail/CUDAHooksInterface.h>
#include <ATen/ops/_foreach_add.h>
#include <ATen/ops/_fused_adamw.h>
#include <c10/core/impl/VirtualGuardImpl.h>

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
inline c10::Stream new_stream(c10::Device device, int priority) {
  return c10::impl::VirtualGuardImpl(device.type()).getNewStream(device, priority);
}

inline void add_each(at::TensorList sums, at::TensorList terms) { at::_foreach_add_(sums, terms); }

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
