// A game's view, its puzzles and the flow of a played game, in plain dicts and lists.
#include "agent/arena/game_record.h"
#include "agent/played/outlook.h"
#include "agent/puzzles/puzzle.h"
#include "agent/view_json.h"
#include "env/rules/rule_book.h"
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

// The rule options for each number of players that one option can set. No game is surveyed.
std::map<int, RuleOptions> seatings(const GameHandle& handle) {
  const Game& game = *handle;
  std::map<int, RuleOptions> found = {{game.info().seats, game.rules()}};
  for (const auto& [name, value] : game.rules()) {
    if (value != std::to_string(game.info().seats)) continue;
    for (int seats = 1; seats <= kMostSeats; ++seats) {
      RuleOptions rules = game.rules();
      rules[name] = std::to_string(seats);
      try {
        if (RuleBook(game.book().table(), rules).description().seats == seats)
          found.emplace(seats, rules);
      } catch (const Error&) {
        continue;  // it is out of the option's range
      }
    }
  }
  return found;
}

}  // namespace

void bind_view(py::class_<GameHandle>& type) {
  using Handle = const GameHandle&;
  type.def_property_readonly("board", [](Handle game) { return plain(board_json(*game)); })
      .def("view", [](Handle game, StateRef state) { return plain(view_json(*game, state)); })
      .def("path", [](Handle game, StateRef state,
                      Action action) { return plain(path_json(*game, state, action)); })
      .def("paths", [](Handle game, StateRef state) { return plain(paths_json(*game, state)); })
      .def("seatings", seatings)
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
      .def_property_readonly("outcomes", [](Played game) { return plain(game.outcomes()); })
      .def_property_readonly("result", [](Played game) { return result_name(game.result()); })
      .def_property_readonly("ending", &PlayedGame::ending)
      .def_property_readonly("under_way", &PlayedGame::under_way)
      .def_property_readonly("position", [](Played game) { return plain(game.position()); })
      .def_property_readonly("positions", [](Played game) { return plain(game.positions()); })
      .def_property_readonly("reason", &PlayedGame::reason)
      .def("is_to_move", &PlayedGame::is_to_move)
      .def("actions", &PlayedGame::actions)
      .def("played", &PlayedGame::played)
      .def("rolled", &PlayedGame::rolled)
      .def("at", &PlayedGame::at)
      .def("undone", &PlayedGame::undone)
      .def("ended",
           [](Played game, std::string_view result, const std::optional<std::string>& ending) {
             const auto parsed = parse_result(result, game.game().info().seats);
             if (!parsed) throw InputError("this game has no result {}", result);
             return game.ended(*parsed, ending);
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
