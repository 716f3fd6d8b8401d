// Giving up the GIL and taking it back, in a program that may end at any moment.
//
// Once the interpreter is finalizing, a daemon thread that asks for the GIL is ended with
// pthread_exit, on all but the newest Pythons. That unwinds its stack: a noexcept destructor aborts
// the process, and the others free Python objects without the GIL. So such a thread is parked
// instead, as those do. Use these, and not pybind11's guards or its call operator.
#pragma once

#include <pthread.h>
#include <pybind11/pybind11.h>
#include <unistd.h>

#include <utility>

#include "core/error.h"

namespace py = pybind11;

namespace stonezero::python {

[[noreturn]] inline void park_thread(void* /*unused*/) {
  while (true) pause();
}

// `call` may let go of the GIL, as Python code and NumPy's copies do. It must own nothing and throw
// nothing. Inlined into a noexcept function, the handler could be dropped.
template <class Call>
[[gnu::noinline]] void park_if_ended(const Call& call) {
  pthread_cleanup_push(park_thread, nullptr);
  call();
  pthread_cleanup_pop(0);
}

class WithoutGil {
 public:
  WithoutGil() { release(); }
  ~WithoutGil() { acquire(); }
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;

 private:
  friend class WithGil;

  static void release() { released = PyEval_SaveThread(); }
  static void acquire() {
    park_if_ended([] { PyEval_RestoreThread(std::exchange(released, nullptr)); });
  }

  static inline thread_local PyThreadState* released = nullptr;
};

// Only on a thread that is inside a WithoutGil: native worker threads never enter Python.
class WithGil {
 public:
  WithGil() {
    if (WithoutGil::released == nullptr) throw RunError("a native thread tried to call Python");
    WithoutGil::acquire();
  }
  ~WithGil() { WithoutGil::release(); }
  WithGil(const WithGil&) = delete;
  WithGil& operator=(const WithGil&) = delete;
};

inline py::object call_python(py::handle function, const py::tuple& arguments) {
  PyObject* result = nullptr;
  park_if_ended([&] { result = PyObject_CallObject(function.ptr(), arguments.ptr()); });
  if (result == nullptr) throw py::error_already_set();
  return py::reinterpret_steal<py::object>(result);
}

// Runs the signal handlers. True if one raised an exception, which is then set.
inline bool interrupted() {
  bool raised = false;
  park_if_ended([&] { raised = PyErr_CheckSignals() != 0; });
  return raised;
}

}  // namespace stonezero::python
