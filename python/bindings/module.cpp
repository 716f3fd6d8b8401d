#include <chrono>
#include <future>

#include "core/os/child.h"
#include "core/os/machine.h"
#include "core/thread_pool.h"
#include "nn/cpu/cpu_evaluator.h"
#include "nn/model.h"
#include "python/bindings/bindings.h"
#include "selfplay/shard_file.h"
#include "train/run_files.h"

namespace stonezero::python {
namespace {

constexpr std::chrono::milliseconds kSignalPeriod{20};

// A message may quote a file's name or bytes, which need not be valid UTF-8.
void set_error(PyObject* type, const std::exception& error) {
  py::set_error(type, py::bytes(error.what()).attr("decode")("utf-8", "backslashreplace"));
}

void translate(std::exception_ptr failure) {
  try {
    if (failure) std::rethrow_exception(std::move(failure));
  } catch (const InputError& error) {
    set_error(PyExc_ValueError, error);
  } catch (const RunError& error) {
    set_error(PyExc_RuntimeError, error);
  }
}

void bind_run_folder_names(py::module_& module) {
  module.attr("RUN_CHECKPOINTS") = kRunCheckpointsName;
  module.attr("RUN_CONFIG") = kRunConfigName;
  module.attr("RUN_HISTORY") = kRunHistoryName;
  module.attr("RUN_METRICS") = kRunMetricsName;
  module.attr("RUN_MODEL") = kRunModelName;
  module.attr("RUN_RATED") = kRunRatedName;
  module.attr("RUN_RATINGS") = kRunRatingsName;
  module.attr("RUN_SHARDS") = kRunShardsName;
}

}  // namespace

void interruptibly(bool brief, const std::function<void(const std::atomic<bool>& stop)>& work) {
  std::atomic<bool> stop = false;
  std::future<void> done;
  {
    const WithoutGil unlocked;
    if (brief) {
      work(stop);
    } else {
      done = std::async(std::launch::async, [&] {
        const StoppableWaits waits(stop);
        work(stop);
      });
      while (!stop && done.wait_for(kSignalPeriod) != std::future_status::ready) {
        const WithGil locked;
        stop = interrupted();
      }
      done.wait();
    }
  }
  // Brief calls may come in a native loop, where nothing else would look.
  if (stop || interrupted()) throw py::error_already_set();
  if (done.valid()) done.get();  // last, since the same Ctrl-C may be what made the work fail
}

}  // namespace stonezero::python

PYBIND11_MODULE(_core, module) {
  using namespace stonezero::python;
  module.attr("__version__") = STONEZERO_VERSION;
  module.attr("MAX_THREADS") = stonezero::kMaxThreads;
  module.def("usable_cores", stonezero::usable_cores);
  module.def("check_cpu_settings", stonezero::check_cpu_settings);
  py::register_local_exception_translator(translate);
  bind_run_folder_names(module);
  bind_game(module);
  bind_played_game(module);
  bind_batch_env(module);
  bind_versus(module);
  bind_model(module);
  bind_bots(module);
  bind_function_bot(module);
  bind_matches(module);
  bind_shards(module);
  bind_search(module);
  bind_solver(module);
}
