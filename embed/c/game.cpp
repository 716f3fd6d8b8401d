#include "embed/c/game.h"

#include <algorithm>
#include <utility>

#include "embed/c/guard.h"
#include "env/registry.h"

using namespace stonezero;
using namespace stonezero::c_api;

int stonezero::c_api::result_code(Result result) {
  constexpr std::array<int, kMostSeats> kWins = {STONEZERO_FIRST_WINS, STONEZERO_SECOND_WINS,
                                                 STONEZERO_THIRD_WINS, STONEZERO_FOURTH_WINS,
                                                 STONEZERO_FIFTH_WINS, STONEZERO_SIXTH_WINS};
  if (result == Result::kNone) return STONEZERO_UNFINISHED;
  if (result == Result::kDraw) return STONEZERO_DRAW;
  if (result == Result::kOver) return STONEZERO_OVER;
  for (int seat = 0; seat < kMostSeats; ++seat) {
    if (result == win_for(nth_player(seat))) return kWins[seat];
  }
  return STONEZERO_SHARED_WIN;
}

stonezero_game* stonezero_game_new(const char* name, const char* rules) {
  return guarded([&] {
    const auto game = make_game(given(name, "name"), parse_rules(rules == nullptr ? "" : rules));
    return new stonezero_game{game, {*game, game->initial_state()}, {}};
  });
}

void stonezero_game_free(stonezero_game* game) { delete game; }

int stonezero_game_set_position(stonezero_game* game, const char* position) {
  return guarded([&] {
    const Game& rules = *given(game, "game")->rules;
    game->now = {rules, position == nullptr ? rules.initial_state() : rules.parse(position)};
    game->earlier.clear();
    return 0;
  });
}

int stonezero_game_play(stonezero_game* game, const char* move) {
  return guarded([&] {
    const Game& rules = *given(game, "game")->rules;
    const Action action = rules.parse_move(game->now.state, given(move, "move"));
    Position next(rules, rules.after(game->now.state, action));
    game->earlier.push_back(game->now.state);
    game->now = std::move(next);
    return 0;
  });
}

int stonezero_game_undo(stonezero_game* game) {
  return guarded([&] {
    if (given(game, "game")->earlier.empty()) throw InputError("there is no move to undo");
    game->now = {*game->rules, game->earlier.back()};
    game->earlier.pop_back();
    return 0;
  });
}

const char* stonezero_game_position(const stonezero_game* game) {
  return guarded([&] { return given(game, "game")->now.text.c_str(); });
}

int stonezero_game_player_count(const stonezero_game* game) {
  return guarded([&] { return given(game, "game")->rules->info().seats; });
}

int stonezero_game_player(const stonezero_game* game) {
  return guarded([&] { return index(given(game, "game")->rules->status(game->now.state).player); });
}

int stonezero_game_result(const stonezero_game* game) {
  return guarded(
      [&] { return result_code(given(game, "game")->rules->status(game->now.state).result); });
}

const double* stonezero_game_payoffs(const stonezero_game* game) {
  return guarded([&] { return given(game, "game")->now.payoffs.data(); });
}

int stonezero_game_move_count(const stonezero_game* game) {
  return guarded([&] { return static_cast<int>(given(game, "game")->now.moves.size()); });
}

const char* stonezero_game_move(const stonezero_game* game, int index) {
  return guarded([&] { return item(given(game, "game")->now.moves, index, "move").c_str(); });
}

int stonezero_game_outcome_due(const stonezero_game* game) {
  return guarded(
      [&] { return given(game, "game")->rules->status(game->now.state).chance ? 1 : 0; });
}

double stonezero_game_probability(const stonezero_game* game, int index) {
  return guarded([&] {
    const Game& rules = *given(game, "game")->rules;
    const Position& now = game->now;
    if (!rules.status(now.state).chance) {
      throw InputError("no outcome of chance is due at position {}", now.text);
    }
    const Action action = rules.parse_move(now.state, item(now.moves, index, "outcome"));
    const std::span<const Outcome> outcomes = rules.outcomes(now.state);
    return std::ranges::find(outcomes, action, &Outcome::action)->probability;
  });
}

int stonezero_game_features(const stonezero_game* game, float* features, size_t size) {
  return guarded([&] {
    const Game& rules = *given(game, "game")->rules;
    const int count = rules.info().features;
    if (features == nullptr) return count;
    if (std::cmp_less(size, count)) {
      throw InputError("there are {} features, and room for {}", count, size);
    }
    rules.check_unfinished(only(game->now.state), "game");
    NumberLists on(rules.info().max_features, 1);
    rules.list_features(only(game->now.state), std::array{0U}, on);
    std::fill_n(features, count, 0.0F);
    for (const auto feature : on[0]) features[feature] = 1;
    return count;
  });
}
