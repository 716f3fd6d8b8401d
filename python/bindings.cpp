#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <algorithm>

#include "core/error.h"
#include "env/game_rules.h"
#include "env/registry.h"

namespace py = pybind11;

namespace stonezero {
namespace {

struct PyGame {
  std::shared_ptr<const Game> game;
};

// A state that keeps its game alive.
struct PyState {
  std::shared_ptr<const Game> game;
  State state;

  bool operator==(const PyState& that) const {
    return state == that.state && game->info().name == that.game->info().name &&
           game->rules() == that.game->rules();
  }
};

PyGame new_game(const std::string& name, const std::optional<py::dict>& rules) {
  RuleOptions options;
  for (const auto& [key, value] : rules.value_or(py::dict()))
    options[py::str(key)] = py::str(value);
  return {make_game(name, options)};
}

std::string legal_move_text(const PyState& self, int64_t action) {
  if (std::ranges::count(self.game->legal_actions(self.state), action) == 0) {
    throw InputError("action ", action, " is illegal in position ", self.game->text(self.state));
  }
  return self.game->move_text(self.state, static_cast<Action>(action));
}

void bind_state(py::module_& module) {
  py::class_<PyState>(module, "State", "An immutable position. str() gives its text.")
      .def_property_readonly(
          "player", [](const PyState& self) { return index(self.game->status(self.state).player); },
          "The player to move: 0 for the first, 1 for the second.")
      .def_property_readonly(
          "result",
          [](const PyState& self) { return result_name(self.game->status(self.state).result); },
          "'p1win', 'p2win', 'draw', or 'none' while the game goes on.")
      .def(
          "legal_moves", [](const PyState& self) { return self.game->legal_moves(self.state); },
          "The legal moves, in ASCII order.")
      .def(
          "play",
          [](const PyState& self, const std::string& move) {
            return PyState{self.game,
                           self.game->after(self.state, self.game->parse_move(self.state, move))};
          },
          py::arg("move"), "The state after a move. Raises ValueError if it is illegal.")
      .def(
          "action",
          [](const PyState& self, const std::string& move) {
            return self.game->parse_move(self.state, move);
          },
          py::arg("move"), "A legal move's number in the action space.")
      .def("move", legal_move_text, py::arg("action"), "A legal action's text.")
      .def("__str__", [](const PyState& self) { return self.game->text(self.state); })
      .def("__repr__",
           [](const PyState& self) {
             return concat("<", self.game->info().name, " ", self.game->text(self.state), ">");
           })
      .def("__hash__", [](const PyState& self) { return hash(self.state); })
      .def("__eq__", &PyState::operator==, py::is_operator());
}

void bind_game(py::module_& module) {
  py::class_<PyGame>(module, "Game", "A game under one set of rule options.")
      .def(py::init(&new_game), py::arg("name"), py::arg("rules") = py::none())
      .def_property_readonly("name", [](const PyGame& self) { return self.game->info().name; })
      .def_property_readonly(
          "rules", [](const PyGame& self) { return self.game->rules(); },
          "Every rule option with its value, as text.")
      .def("initial_state",
           [](const PyGame& self) { return PyState{self.game, self.game->initial_state()}; })
      .def(
          "state",
          [](const PyGame& self, const std::string& text) {
            return PyState{self.game, self.game->parse(text)};
          },
          py::arg("text"),
          "The state that a position's text gives. Raises ValueError if it is bad.");
}

}  // namespace
}  // namespace stonezero

PYBIND11_MODULE(_core, module) {
  module.attr("__version__") = STONEZERO_VERSION;
  py::register_local_exception<stonezero::InputError>(module, "InputError", PyExc_ValueError);
  stonezero::bind_state(module);
  stonezero::bind_game(module);
}
