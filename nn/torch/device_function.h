#pragma once

#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "nn/torch/cuda_graph.h"
#include "nn/torch/tensors.h"

namespace stonezero {

// A function of tensors that is called again and again on one stream. Launching a small net's
// kernels one by one takes longer than a GPU does to run them, so there it becomes a CUDA graph for
// each set of input shapes. The caller must keep those sets few.
class DeviceFunction {
 public:
  using Tensors = std::vector<Tensor>;

  // The body must not wait for the device. It may depend only on its inputs, and on tensors that
  // stay in place.
  using Body = std::function<Tensors(const Tensors& inputs)>;

  DeviceFunction(Device device, Body body);

  // Queues the copy of the next inputs, which are in staging memory.
  void send(const Tensors& staged);

  // Queues the work on the inputs that were sent last. The outputs last until the next call.
  Tensors run();

 private:
  struct Call {
    Tensors inputs;
    Tensors outputs;
    std::optional<CudaGraph> graph;
  };

  Device device_;
  Body body_;
  std::optional<CudaGraph::Pool> pool_;  // if it makes graphs
  // By the inputs' sizes. Graphs end together, since one that ends may free cuBLAS's workspace.
  std::map<std::vector<int64_t>, Call> calls_;
  Call* current_ = nullptr;
};

}  // namespace stonezero
