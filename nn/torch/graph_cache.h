#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "nn/torch/tensors.h"

namespace stonezero {

// Runs one function of tensors on a device, and on the current stream, which must always be the
// same and not the default one. On a GPU it keeps a CUDA graph for each shape of the inputs, so
// that hundreds of small kernels cost one launch. It belongs to one thread at a time.
class GraphCache {
 public:
  using TensorList = std::vector<Tensor>;
  // It may not wait for the device, or change anything but its outputs. Other tensors that it reads
  // must stay where they are.
  using Function = std::function<TensorList(const TensorList&)>;

  GraphCache(Device device, Function function);
  ~GraphCache();
  GraphCache(const GraphCache&) = delete;
  GraphCache& operator=(const GraphCache&) = delete;

  // The inputs are staged on the host. The outputs are on the device, and last until the next call.
  TensorList run(const TensorList& inputs);

  // The last call's work again, with its inputs still on the device.
  void repeat();

 private:
  struct Graph;

  Device device_;
  Function function_;
  std::optional<torch_internals::CudaGraph::Pool> pool_;  // empty without graphs
  std::map<std::vector<int64_t>, std::unique_ptr<Graph>> graphs_;
  Graph* last_graph_ = nullptr;
  TensorList last_inputs_;
};

}  // namespace stonezero
