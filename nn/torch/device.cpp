#include "nn/torch/device.h"

#include <ATen/detail/CUDAHooksInterface.h>

#include <cstdlib>

#include "core/error.h"
#include "nn/cpu/cpu_evaluator.h"

namespace stonezero {
namespace {

// Empty if there is a GPU to use.
std::string why_no_cuda() {
  const at::CUDAHooksInterface& cuda = at::detail::getCUDAHooks();
  if (!cuda.hasCUDART()) {
    return "the LibTorch in use was built without CUDA; docs/scaling.md says how to get one with "
           "it";
  }
  if (cuda.hasCUDA()) return "";
  if (const char* visible = std::getenv("CUDA_VISIBLE_DEVICES")) {
    return concat("CUDA finds no GPU, and CUDA_VISIBLE_DEVICES is ", quote(visible));
  }
  return "CUDA finds no GPU; check that nvidia-smi lists one, and that its driver is new enough "
         "for this LibTorch";
}

}  // namespace

std::string Device::text() const {
  return concat(kind == Kind::kCuda ? "the GPU (CUDA, " : "the CPU (LibTorch, ",
                bfloat ? "bf16)" : "float)");
}

Device choose_device(std::string_view name) {
  if (name == "cpu") return {};
  if (name == "libtorch-cpu") return {Device::Kind::kTorchCpu, !wants_floats()};
  const std::string problem = why_no_cuda();
  if (problem.empty()) {
    // GPUs before Ampere have no bf16.
    return {Device::Kind::kCuda,
            !wants_floats() && at::detail::getCUDAHooks().supportsBFloat16ConvolutionWithCuDNNv8()};
  }
  if (name == "auto") return {};
  throw InputError("--device cuda: ", problem);
}

}  // namespace stonezero
