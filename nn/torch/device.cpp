#include "nn/torch/device.h"

#include <cstdlib>

#include "nn/cpu/cpu_evaluator.h"
#include "nn/torch/tensors.h"

namespace stonezero {

std::string Device::text() const {
  return std::string(kind == Kind::kCuda ? "the GPU (CUDA, " : "the CPU (LibTorch, ") +
         (bfloat ? "bf16)" : "float)");
}

std::string TorchBackend::why_no_gpu() const {
  if (!torch_internals::built_with_cuda()) {
    return "the LibTorch in use was built without CUDA; docs/scaling.md says how to get one with "
           "it";
  }
  if (torch_internals::cuda_lists_a_gpu()) return "";
  if (const char* visible = std::getenv("CUDA_VISIBLE_DEVICES")) {
    return "CUDA finds no GPU, and CUDA_VISIBLE_DEVICES is " + quote(visible);
  }
  return "CUDA finds no GPU; check that nvidia-smi lists one, and that its driver is new enough "
         "for this LibTorch";
}

// A driver lists GPUs that are full, or too old for LibTorch's kernels. Only running some tells.
Device TorchBackend::start(Device::Kind kind) const {
  return with_torch([&] {
    const bool cuda = kind == Device::Kind::kCuda;
    // GPUs before Ampere have no bf16. Left to itself, cuDNN rounds floats to TF32.
    const Device device = {kind, !wants_floats() && (!cuda || torch_internals::cuda_has_bfloat())};
    if (wants_floats()) at::globalContext().setAllowTF32CuDNN(false);

    const auto options =
        torch::dtype(device.bfloat ? torch::kBFloat16 : torch::kFloat).device(torch_device(device));
    const Tensor sums =
        at::conv2d(torch::ones({8, 8, 3, 3}, options), torch::ones({8, 8, 3, 3}, options));
    const Tensor product = at::mm(sums.flatten(1), torch::ones({8, 8}, options));
    if (product.min().item<float>() != 8 * 72) throw RunError("a trial kernel gave a wrong sum");
    return device;
  });
}

}  // namespace stonezero
