#include "cli/review.h"

#include <iostream>

#include "agent/bots/analysis_json.h"
#include "cli/display.h"
#include "cli/json.h"

namespace stonezero {
namespace {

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

void review(const StoredRecord& stored, int number, const Bot& bot, const Budget& budget,
            bool json) {
  const Game& game = *stored.game;
  const GameRecord& record = stored.record;
  const auto agent = bot.make_agent();
  if (!json) print_heading(stored, number);

  Json positions = Json::array();
  State state = record.start;
  for (size_t ply = 0; ply < record.actions.size(); ++ply) {
    const Action played = record.actions[ply];
    agent->new_game(ply);  // each position gets a search of its own
    const Analysis analysis = agent->think(state, budget);
    if (json) {
      positions.push_back(analysis_json(game, state, analysis));
      positions.back()["played"] = game.move_text(state, played);
    } else {
      print_move(game, state, ply, played, analysis);
    }
    state = game.after(state, played);
  }

  if (json) {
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
