#include "nn/torch/cuda_graph.h"

#include <c10/util/Exception.h>
#include <dlfcn.h>

#include <mutex>
#include <shared_mutex>

namespace stonezero {
namespace {

// A member function takes its object first. A mangled name changes with the function's parameters.
struct GraphFunctions {
  template <class Function>
  void find(Function*& function, const char* name) {
    function = reinterpret_cast<Function*>(dlsym(RTLD_DEFAULT, name));
    found = found && function != nullptr;
  }

  GraphFunctions() {
    find(new_pool, "_ZN2at4cuda17graph_pool_handleEv");
    find(construct, "_ZN2at4cuda9CUDAGraphC1Eb");
    find(destroy, "_ZN2at4cuda9CUDAGraphD1Ev");
    find(begin, "_ZN2at4cuda9CUDAGraph13capture_beginESt4pairIyyE21cudaStreamCaptureMode");
    find(end, "_ZN2at4cuda9CUDAGraph11capture_endEv");
    find(replay, "_ZN2at4cuda9CUDAGraph6replayEv");
  }

  bool found = true;
  CudaGraph::Pool (*new_pool)() = nullptr;
  void (*construct)(void* graph, bool keep_graph) = nullptr;
  void (*destroy)(void* graph) = nullptr;
  void (*begin)(void* graph, CudaGraph::Pool pool, int mode) = nullptr;
  void (*end)(void* graph) = nullptr;
  void (*replay)(void* graph) = nullptr;
};

const GraphFunctions& graph_functions() {
  static const GraphFunctions functions;
  return functions;
}

// All graphs share the state of LibTorch's random generator, which only a replay leaves unchanged.
std::shared_mutex generator_mutex;

// cudaStreamCaptureModeThreadLocal: other threads may go on with their own streams.
constexpr int kCaptureThisThread = 1;

}  // namespace

bool CudaGraph::available() { return graph_functions().found; }

CudaGraph::Pool CudaGraph::new_pool() { return graph_functions().new_pool(); }

CudaGraph::CudaGraph() { graph_functions().construct(graph_.data(), /*keep_graph=*/false); }

CudaGraph::CudaGraph(Pool pool, const std::function<void()>& launch) : CudaGraph() {
  const std::scoped_lock lock(generator_mutex);
  graph_functions().begin(graph_.data(), pool, kCaptureThisThread);
  try {
    launch();
  } catch (...) {
    try {
      graph_functions().end(graph_.data());  // or the stream would stay unusable
    } catch (const c10::Error&) {  // NOLINT(bugprone-empty-catch): the first has the cause
    }
    throw;
  }
  graph_functions().end(graph_.data());
}

CudaGraph::~CudaGraph() {
  const std::scoped_lock lock(generator_mutex);
  graph_functions().destroy(graph_.data());
}

void CudaGraph::replay() {
  const std::shared_lock lock(generator_mutex);
  graph_functions().replay(graph_.data());
}

}  // namespace stonezero
