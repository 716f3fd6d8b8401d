// The private module stonezero._core. The package's Python code checks users' arguments before it
// calls in here, and is the only source of states, which cross as bytes.
#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "env/game.h"
#include "python/bindings/gil.h"

namespace stonezero::python {

struct GameHandle {
  std::shared_ptr<const Game> game;
  const Game* operator->() const { return game.get(); }
  const Game& operator*() const { return *game; }
};

// States from Python, which holds their bytes end to end. Only their game knows their size.
struct StateBytes {
  std::vector<uint64_t> words;

  StateSpan of(const Game& game) const {
    const size_t stride = game.info().state_words();
    return {words.data(), stride, words.size() / stride};
  }
};

// NumPy lets go of the GIL while it copies, where no thread could be parked (see gil.h). So Python
// passes arrays that need no conversion, and we fill new ones ourselves.
template <class T>
using Array = py::array_t<T, py::array::c_style>;

template <class T>
std::span<const T> view(const Array<T>& array) {
  return {array.data(), static_cast<size_t>(array.size())};
}

template <class T>
Array<T> to_array(std::span<const T> items) {
  Array<T> array(std::ssize(items));
  std::ranges::copy(items, array.mutable_data());
  return array;
}

inline Array<uint8_t> observation_array(const GameInfo& info, size_t rows) {
  return Array<uint8_t>(py::array::ShapeContainer{static_cast<py::ssize_t>(rows),
                                                  py::ssize_t{info.planes}, py::ssize_t{info.ranks},
                                                  py::ssize_t{info.files}});
}

template <class T>
Array<T> matrix(size_t rows, size_t columns) {
  return Array<T>({rows, columns});
}

inline uint8_t* bytes_of(Array<bool>& flags) {
  return reinterpret_cast<uint8_t*>(flags.mutable_data());
}

// Runs `work` without the GIL, and raises its `stop` if a signal handler throws, as Ctrl-C's does;
// that exception is then rethrown. Handlers run only on Python's main thread, so the work gets
// another, unless it is `brief`. Call with the GIL.
void interruptibly(bool brief, const std::function<void(const std::atomic<bool>& stop)>& work);

// For a `load` that may have to compile or survey a game file. Call with the GIL.
template <class Load>
auto loaded_interruptibly(const Load& load, bool brief = false) {
  decltype(load()) loaded;
  interruptibly(brief, [&](const std::atomic<bool>& /*stop*/) { loaded = load(); });
  return loaded;
}

void bind_game(py::module_& module);
void bind_view(py::class_<GameHandle>& type);
void bind_played_game(py::module_& module);
void bind_batch_env(py::module_& module);
void bind_versus(py::module_& module);
void bind_model(py::module_& module);
void bind_bots(py::module_& module);
void bind_function_bot(py::module_& module);
void bind_matches(py::module_& module);
void bind_search(py::module_& module);
void bind_shards(py::module_& module);
void bind_solver(py::module_& module);

}  // namespace stonezero::python

namespace pybind11::detail {

template <>
struct type_caster<stonezero::python::StateBytes> {
  PYBIND11_TYPE_CASTER(stonezero::python::StateBytes, const_name("bytes"));

  bool load(handle source, bool /*convert*/) {
    if (!isinstance<bytes>(source)) return false;
    const auto raw = source.cast<std::string_view>();
    if (raw.size() % sizeof(uint64_t) != 0) return false;
    value.words.resize(raw.size() / sizeof(uint64_t));
    if (!raw.empty()) std::memcpy(value.words.data(), raw.data(), raw.size());
    return true;
  }
};

template <>
struct type_caster<stonezero::States> {
  PYBIND11_TYPE_CASTER(stonezero::States, const_name("bytes"));

  static handle cast(stonezero::StateSpan states, return_value_policy /*policy*/,
                     handle /*parent*/) {
    const size_t size = states.size() * states.stride() * sizeof(uint64_t);
    return bytes(size == 0 ? "" : reinterpret_cast<const char*>(states.data()), size).release();
  }
};

template <>
struct type_caster<stonezero::State> {
  PYBIND11_TYPE_CASTER(stonezero::State, const_name("bytes"));

  bool load(handle source, bool /*convert*/) {
    if (!isinstance<bytes>(source)) return false;
    const auto raw = source.cast<std::string_view>();
    if (raw.empty() || raw.size() % sizeof(uint64_t) != 0) return false;
    value = stonezero::State(raw.size() / sizeof(uint64_t));
    std::memcpy(value.data(), raw.data(), raw.size());
    return true;
  }
  static handle cast(const stonezero::State& state, return_value_policy policy, handle parent) {
    return type_caster<stonezero::States>::cast(only(state), policy, parent);
  }
};

// A view of the argument, for the length of the call.
template <>
struct type_caster<stonezero::StateRef> {
  PYBIND11_TYPE_CASTER(stonezero::StateRef, const_name("bytes"));

  bool load(handle source, bool convert) {
    if (!owner_.load(source, convert)) return false;
    value = static_cast<stonezero::State&>(owner_);
    return true;
  }

 private:
  type_caster<stonezero::State> owner_;
};

}  // namespace pybind11::detail
