#include "cli/review.h"

#include <iostream>

#include "agent/bots/analysis_json.h"
#include "cli/display.h"
#include "cli/inputs.h"
#include "cli/json.h"
#include "core/log.h"

namespace stonezero {
namespace {

constexpr int64_t kReviewMilliseconds = 100;

void print_heading(const StoredRecord& stored, int number) {
  const GameInfo& info = stored.game->info();
  std::cout << "Game " << number << " of " << stored.games_in_file << ". " << info.players[0]
            << ": " << quote(stored.record.players[0]) << ", " << info.players[1] << ": "
            << quote(stored.record.players[1]) << ".\n\n"
            << board_picture(*stored.game, stored.record.start)
            << "\n   ply  player  move    bot's   outlook before the move\n";
}

void print_move(const Game& game, const State& state, size_t ply, Action played,
                const Analysis& analysis) {
  std::cout << formatted(
                   "{:6}  {:8}{:8}{:8}{}\n", ply,
                   game.info().players[index(game.status(state).player)],
                   game.move_text(state, played),
                   analysis.best() == played ? "same" : game.move_text(state, analysis.best()),
                   verdict_text(game, state, analysis))
            << std::flush;
}

}  // namespace

StoredRecord chosen_record(const Game& game, const Options& options) {
  const std::string path = options.record.value_or("");
  StoredRecord stored = load_record(path, options.number);
  if (!stored.damage.empty()) warn(path + ": " + stored.damage);
  if (stored.game->info().name != game.info().name) {
    throw InputError("{}: this game is {}, not {}", path, stored.game->info().name,
                     game.info().name);
  }
  if (!options.rules.empty() && stored.game->rules() != game.rules()) {
    throw InputError("{}: this game has the rules {}; leave out --rule", path,
                     rules_text(stored.game->rules()));
  }
  return stored;
}

State state_after(const StoredRecord& stored, int ply) {
  const std::vector<Action>& actions = stored.record.actions;
  if (ply > std::ssize(actions)) {
    throw InputError("--ply must be from 0 to {} in this game, not {}", actions.size(), ply);
  }
  State state = stored.record.start;
  for (int done = 0; done < ply; ++done) state = stored.game->after(state, actions[done]);
  return state;
}

void review(const StoredRecord& stored, const Options& options) {
  const Game& game = *stored.game;
  const GameRecord& record = stored.record;
  const auto agent = chosen_bot(stored.game, options).make_agent();
  if (!options.json) print_heading(stored, options.number);

  Json positions = Json::array();
  State state = record.start;
  for (size_t ply = 0; ply < record.actions.size(); ++ply) {
    const Action played = record.actions[ply];
    agent->new_game(ply);  // each position gets a search of its own
    const Analysis analysis = agent->think(state, chosen_budget(options, kReviewMilliseconds));
    if (options.json) {
      positions.push_back(analysis_json(game, state, analysis));
      positions.back()["played"] = game.move_text(state, played);
    } else {
      print_move(game, state, ply, played, analysis);
    }
    state = game.after(state, played);
  }

  if (options.json) {
    print_json({{"game", game.info().name},
                {"rules", game.rules()},
                {"players", record.players},
                {"result", result_name(record.result)},
                {"forfeit", record.forfeit.empty() ? Json() : Json(record.forfeit)},
                {"ending", record.ending.empty() ? Json() : Json(record.ending)},
                {"final_position", game.text(state)},
                {"positions", positions}});
    return;
  }
  std::cout << '\n'
            << board_picture(game, state) << "\nResult: "
            << (record.result == Result::kNone ? "unfinished" : result_text(game, record.result))
            << (record.forfeit.empty() ? "" : " by forfeit: " + quote(record.forfeit))
            << (record.ending.empty() ? "" : " by " + quote(record.ending)) << ".\n";
}

}  // namespace stonezero
