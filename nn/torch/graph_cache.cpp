#include "nn/torch/graph_cache.h"

namespace stonezero {

using torch_internals::CudaGraph;

struct GraphCache::Graph {
  CudaGraph kernels;
  TensorList inputs;
  TensorList outputs;
};

GraphCache::GraphCache(Device device, Function function)
    : device_(device), function_(std::move(function)) {
  if (device.kind == Device::Kind::kCuda && CudaGraph::available()) pool_ = CudaGraph::new_pool();
}

GraphCache::~GraphCache() = default;

GraphCache::TensorList GraphCache::run(const TensorList& inputs) {
  std::vector<int64_t> shapes;
  for (const Tensor& input : inputs) {
    shapes.insert(shapes.end(), input.sizes().begin(), input.sizes().end());
  }
  if (const auto found = graphs_.find(shapes); found != graphs_.end()) {
    last_graph_ = found->second.get();
    for (size_t i = 0; i < inputs.size(); ++i) {
      last_graph_->inputs[i].copy_(inputs[i], /*non_blocking=*/true);
    }
    last_graph_->kernels.replay();
    return last_graph_->outputs;
  }

  // A plain run comes first, in which cuDNN makes its plans.
  last_inputs_.clear();
  for (const Tensor& input : inputs) last_inputs_.push_back(upload(input, device_));
  TensorList outputs = function_(last_inputs_);
  if (pool_) {
    auto graph = std::make_unique<Graph>();
    graph->inputs = last_inputs_;
    graph->kernels.capture(*pool_, [&] { graph->outputs = function_(graph->inputs); });
    last_graph_ = (graphs_[shapes] = std::move(graph)).get();
  }
  return outputs;
}

void GraphCache::repeat() {
  if (last_graph_ != nullptr) {
    last_graph_->kernels.replay();
  } else {
    function_(last_inputs_);
  }
}

}  // namespace stonezero
