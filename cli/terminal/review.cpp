#include "cli/terminal/review.h"

#include <iostream>

#include "agent/bots/analysis_json.h"
#include "cli/json.h"
#include "cli/terminal/analysis.h"
#include "cli/terminal/display.h"

namespace stonezero {
namespace {

// The table of moves. Its rows are printed as they are worked out, so the widths come first.
class MoveTable {
 public:
  explicit MoveTable(const StoredRecord& stored) : game_(stored.game.get()) {
    for (const std::string_view player : game_->info().player_names()) {
      player_width_ = std::max(player_width_, player.size() + 1);
    }
    State state = stored.record.start;
    for (const Action played : stored.record.actions) {
      for (const Action action : game_->legal_actions(state)) {
        move_width_ = std::max(move_width_, game_->move_text(state, action).size() + 1);
      }
      state = game_->after(state, played);
    }
  }

  void print_titles() const {
    print_row("ply", "player", "move", "bot's", "outlook before the move");
  }

  void print_move(const State& state, size_t ply, Action played, const Analysis& analysis) const {
    std::string choice =
        analysis.best() == played ? "same" : game_->move_text(state, analysis.best());
    if (game_->status(state).chance) choice = "chance";
    print_row(std::to_string(ply), game_->info().players[index(game_->status(state).player)],
              game_->move_text(state, played), choice, verdict_text(*game_, state, analysis));
  }

 private:
  void print_row(std::string_view ply, std::string_view player, std::string_view move,
                 std::string_view choice, std::string_view outlook) const {
    std::cout << formatted("{:>6}  {:{}}{:{}}{:{}}{}\n", ply, player, player_width_, move,
                           move_width_, choice, move_width_, outlook)
              << std::flush;
  }

  const Game* game_;
  size_t player_width_ = 8;
  size_t move_width_ = 8;
};

void print_heading(const StoredRecord& stored, int number) {
  const GameInfo& info = stored.game->info();
  std::vector<std::string> names;
  names.reserve(info.seats);
  for (int seat = 0; seat < info.seats; ++seat) {
    names.push_back(formatted("{}: {}", info.players[seat], quote(stored.record.players[seat])));
  }
  std::cout << "Game " << number << " of " << stored.games_in_file << ". " << join(names, ", ")
            << ".\n\n"
            << board_picture(*stored.game, stored.game->view(stored.record.start)) << '\n';
}

}  // namespace

void review(const StoredRecord& stored, int number, const Bot& bot, const Budget& budget,
            bool json) {
  const Game& game = *stored.game;
  const GameRecord& record = stored.record;
  const auto agent = bot.make_agent();
  const MoveTable table(stored);
  if (!json) {
    print_heading(stored, number);
    table.print_titles();
  }

  Json positions = Json::array();
  State state = record.start;
  for (size_t ply = 0; ply < record.actions.size(); ++ply) {
    const Action played = record.actions[ply];
    agent->new_game(ply);  // each position gets a search of its own
    const Analysis analysis = analysis_of(game, *agent, state, budget);
    if (json) {
      positions.push_back(analysis_json(game, state, analysis));
      positions.back()["played"] = game.move_text(state, played);
    } else {
      table.print_move(state, ply, played, analysis);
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
            << board_picture(game, game.view(state)) << "\nResult: "
            << (record.result == Result::kNone ? "unfinished"
                                               : result_text(game, record.result, state))
            << (record.forfeit.empty() ? "" : " by forfeit: " + quote(record.forfeit))
            << (record.ending.empty() ? "" : " by " + quote(record.ending)) << ".\n";
}

}  // namespace stonezero
