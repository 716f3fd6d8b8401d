// A game's view and its puzzles, as plain dicts and lists.
#include "agent/puzzles/puzzle.h"
#include "agent/view_json.h"
#include "python/bindings/bindings.h"

namespace stonezero::python {
namespace {

py::object plain(const Json& json) {
  return py::module_::import("json").attr("loads")(json_text(json));
}

py::object puzzle(const GameHandle& game, int number) {
  Json found;
  {
    const WithoutGil unlocked;
    found = puzzle_json(*game, number);
  }
  return plain(found);
}

}  // namespace

void bind_view(py::class_<GameHandle>& type) {
  using Handle = const GameHandle&;
  type.def_property_readonly("board", [](Handle game) { return plain(board_json(*game)); })
      .def("view", [](Handle game, StateRef state) { return plain(view_json(*game, state)); })
      .def("path", [](Handle game, StateRef state,
                      Action action) { return plain(path_json(*game, state, action)); })
      .def("paths", [](Handle game, StateRef state) { return plain(paths_json(*game, state)); })
      .def("puzzle", puzzle);
}

}  // namespace stonezero::python
