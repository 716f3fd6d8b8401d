#include "nn/torch/device_function.h"

namespace stonezero {

DeviceFunction::DeviceFunction(Device device, Body body) : device_(device), body_(std::move(body)) {
  if (device.kind == Device::Kind::kCuda && CudaGraph::available()) pool_ = CudaGraph::new_pool();
}

void DeviceFunction::send(const Tensors& staged) {
  if (device_.own_kernels()) {  // no copy is needed, and the sizes vary freely
    current_ = &calls_[{}];
    current_->inputs = staged;
    return;
  }
  std::vector<int64_t> sizes;
  for (const Tensor& input : staged)
    sizes.insert(sizes.end(), input.sizes().begin(), input.sizes().end());
  current_ = &calls_[sizes];
  Tensors& inputs = current_->inputs;
  for (size_t i = 0; i < staged.size(); ++i) {
    if (i == inputs.size()) inputs.push_back(torch::empty_like(staged[i], torch_device(device_)));
    inputs[i].copy_(staged[i], /*non_blocking=*/true);
  }
}

DeviceFunction::Tensors DeviceFunction::run() {
  Call& call = *current_;
  if (!pool_) return body_(call.inputs);
  if (!call.graph) {
    body_(call.inputs);  // cuDNN and cuBLAS make their plans, which cannot be captured
    call.graph.emplace(*pool_, [&] { call.outputs = body_(call.inputs); });
  }
  call.graph->replay();
  return call.outputs;
}

}  // namespace stonezero
