#include "env/picture.h"
#include "env/registry.h"
#include "python/bindings/bindings.h"

namespace stonezero::python {
namespace {

using Class = py::class_<GameHandle>;

template <class Field>
void info_field(Class& type, const char* name, Field GameInfo::* field) {
  type.def_property_readonly(name, [field](const GameHandle& game) { return game->info().*field; });
}

template <class Result, class Part, class... Arguments>
auto forward(Result (Part::*function)(Arguments...) const) {
  return [function](const GameHandle& game, Arguments... arguments) {
    return ((*game).*function)(std::move(arguments)...);
  };
}

void bind_facts(Class& type) {
  info_field(type, "name", &GameInfo::name);
  type.def_property_readonly("players",
                             [](const GameHandle& game) { return game->style().players; });
  info_field(type, "seats", &GameInfo::seats);
  info_field(type, "chance", &GameInfo::chance);
  info_field(type, "payoff_unit", &GameInfo::payoff_unit);
  info_field(type, "actions", &GameInfo::actions);
  info_field(type, "state_bytes", &GameInfo::state_bytes);
  info_field(type, "features", &GameInfo::features);
  info_field(type, "symmetries", &GameInfo::symmetries);
  type.def_property_readonly("rules", forward(&Game::rules))
      .def_property_readonly("fingerprint", forward(&Game::fingerprint))
      .def_property_readonly("is_standard", forward(&Game::is_standard))
      .def_property_readonly("edition",
                             [](const GameHandle& game) { return game->edition().text(); })
      .def("edit_since",
           [](const GameHandle& game, std::string_view edition) {
             const Edit edit =
                 Edit::between(Edition::parse(edition), game->edition(), /*same_fingerprint=*/true);
             return std::pair(edit.code, edit.notation);
           })
      .def_property_readonly("code", [](const GameHandle& game) { return game->edition().code; })
      .def_property_readonly("library",
                             [](const GameHandle& game) { return py::bytes(game->library()); })
      .def_property_readonly("source",
                             [](const GameHandle& game) { return py::bytes(game->source()); })
      .def_property_readonly("shape",
                             [](const GameHandle& game) {
                               const GameInfo& info = game->info();
                               return std::tuple(info.planes, info.ranks, info.files);
                             })
      .def_property_readonly("plane_limits", [](const GameHandle& game) {
        return to_array(game->info().plane_limits);
      });
}

void bind_one_state(Class& type) {
  type.def("initial_state", forward(&Game::initial_state))
      .def("parse", forward(&Game::parse))
      .def("text", forward(&Game::text))
      .def("text_with_history", forward(&Game::text_with_history))
      .def("legal_moves", forward(&Game::legal_moves))
      .def("is_legal", forward(&Game::is_legal))
      .def("parse_move", forward(&Game::parse_move))
      .def("move_text", forward(&Game::move_text))
      .def("after", forward(&Game::after))
      .def("picture", [](const GameHandle& game, StateRef state) { return picture(*game, state); })
      .def("player",
           [](const GameHandle& game, StateRef state) { return index(game->status(state).player); })
      .def("result", [](const GameHandle& game,
                        StateRef state) { return result_name(game->status(state).result); })
      .def("list_features",
           [](const GameHandle& game, StateRef state) {
             NumberLists lists(game->info().max_features, 1);
             game->list_features(only(state), std::array{0U}, lists);
             return to_array(lists[0]);
           })
      .def("observe_as", [](const GameHandle& game, StateRef state, int viewer) {
        const GameInfo& info = game->info();
        Array<uint8_t> planes({info.planes, info.ranks, info.files});
        game->observe_as(state, static_cast<Player>(viewer), planes.mutable_data());
        return planes;
      });
}

// Each outcome's text and probability, or none where no outcome is due.
std::vector<std::pair<std::string, double>> chances(const GameHandle& game, StateRef state) {
  std::vector<std::pair<std::string, double>> listed;
  if (!game->status(state).chance) return listed;
  const std::span<const Outcome> due = game->outcomes(state);
  for (const auto [action, probability] : std::vector(due.begin(), due.end())) {
    listed.emplace_back(game->move_text(state, action), probability);
  }
  return listed;
}

void bind_chance_and_payoffs(Class& type) {
  type.def("chances", chances)
      .def("is_due",
           [](const GameHandle& game, StateRef state) { return game->status(state).chance; })
      .def("resolved",
           [](const GameHandle& game, const State& state, uint64_t seed) {
             Random random(seed);
             return game->resolved(state, random);
           })
      .def("payoffs", [](const GameHandle& game, StateRef state) {
        const Payoffs paid = game->payoffs(state);
        return std::vector(paid.begin(), paid.begin() + game->info().seats);
      });
}

void bind_batches(Class& type) {
  type.def("observe",
           [](const GameHandle& game, const StateBytes& raw) {
             const StateSpan states = raw.of(*game);
             auto planes = observation_array(game->info(), states.size());
             game->observe(states, planes.mutable_data());
             return planes;
           })
      .def("legal_masks",
           [](const GameHandle& game, const StateBytes& raw) {
             const StateSpan states = raw.of(*game);
             auto masks = matrix<bool>(states.size(), game->info().actions);
             game->legal_masks(states, bytes_of(masks));
             return masks;
           })
      .def("feature_rows",
           [](const GameHandle& game, const StateBytes& raw, Array<bool> masks) {
             const StateSpan states = raw.of(*game);
             auto rows = matrix<uint8_t>(states.size(), game->info().features);
             game->write_features(states, bytes_of(masks), rows.mutable_data());
             return rows;
           })
      .def("check_unfinished",
           [](const GameHandle& game, const StateBytes& states, std::string_view name) {
             game->check_unfinished(states.of(*game), name);
           })
      .def("check_to_move",
           [](const GameHandle& game, const StateBytes& states, std::string_view name) {
             game->check_to_move(states.of(*game), name);
           });
}

GameHandle loaded(const std::function<std::shared_ptr<const Game>()>& load, bool built_in = false) {
  return {loaded_interruptibly(load, built_in)};
}

}  // namespace

void bind_game(py::module_& module) {
  module.def("game_names", game_names);
  module.def("is_game_file", is_game_file);
  Class type(module, "Game");
  type.def(py::init([](std::string_view name, const RuleOptions& rules) {
    const bool built_in = std::ranges::count(built_in_names(), name) > 0;
    return loaded([&] { return make_game(name, rules); }, built_in);
  }));
  type.def("with_rules", [](const GameHandle& game, const RuleOptions& rules) {
    return loaded([&] { return game->with_rules(rules); }, game->fingerprint().empty());
  });
  module.def("name_game_file",
             [](std::string_view path) { return loaded([&] { return name_game_file(path); }); });
  module.def("find_game", [](const std::string& name, const RuleOptions& rules,
                             const std::string& fingerprint, std::string_view edition) {
    const GameId id = {name, rules, fingerprint, Edition::parse(edition)};
    return loaded([&] { return find_game(id); }, fingerprint.empty());
  });
  bind_view(type);
  bind_facts(type);
  bind_one_state(type);
  bind_chance_and_payoffs(type);
  bind_batches(type);
}

}  // namespace stonezero::python
