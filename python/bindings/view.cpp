// A game's view, its puzzles and the flow of a played game, in plain dicts and lists.
#include "agent/arena/game_record.h"
#include "agent/played/outlook.h"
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

void bind_played_game(py::module_& module) {
  using Played = const PlayedGame&;
  py::class_<PlayedGame>(module, "PlayedGame")
      .def(py::init(
          [](const GameHandle& game, const State& start) { return PlayedGame(game.game, start); }))
      .def_property_readonly("state", &PlayedGame::state)
      .def_property_readonly("moves", &PlayedGame::moves)
      .def_property_readonly("movers", &PlayedGame::movers)
      .def_property_readonly("result", [](Played game) { return result_name(game.result()); })
      .def_property_readonly("ending", &PlayedGame::ending)
      .def_property_readonly("under_way", &PlayedGame::under_way)
      .def_property_readonly("position", [](Played game) { return plain(game.position()); })
      .def_property_readonly("reason", &PlayedGame::reason)
      .def("is_to_move", &PlayedGame::is_to_move)
      .def("actions", &PlayedGame::actions)
      .def("played", &PlayedGame::played)
      .def("at", &PlayedGame::at)
      .def("undone", &PlayedGame::undone)
      .def("ended",
           [](Played game, std::string_view result, const std::optional<std::string>& ending) {
             return game.ended(parse_result(result, game.game().info().seats).value(), ending);
           })
      .def("lost_by", &PlayedGame::lost_by)
      .def("resigned", &PlayedGame::resigned)
      .def("record", &PlayedGame::record)
      .def("outlook", [](Played game, std::string_view analysis, std::string_view before) {
        return plain(outlook_json(game, Json::parse(analysis), Json::parse(before)));
      });
  module.attr("BY_RULES") = PlayedGame::kByRules;
}

}  // namespace stonezero::python
