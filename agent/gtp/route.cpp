#include "agent/gtp/route.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "agent/gtp/vertex.h"
#include "env/rules/rule_book.h"

namespace stonezero {
namespace {

constexpr int kMostPositions = 20'000;

std::string play_command(Player player, std::string_view vertex) {
  return formatted("play {} {}", colour_text(player), vertex);
}

abi::Board board_of(const Game& game, StateRef state) {
  abi::Board board;
  game.book().boards(only(state), &board);
  return board;
}

class RouteSearch {
 public:
  RouteSearch(const Game& game, const State& goal)
      : game_(&game), goal_(goal), board_(board_of(game, goal)) {}

  // Adds the commands in reverse.
  bool reaches(const State& state, GtpCommands& commands) {
    if (game_->bare_position(state) == game_->bare_position(goal_)) return true;
    if (std::ssize(seen_) >= kMostPositions || !seen_.insert(game_->text(state)).second)
      return false;
    const Player mover = game_->status(state).player;
    std::vector<Action> actions = game_->legal_actions(state);
    // The mover's own stones first, which is all that a game without captures needs.
    const auto promise = [&](Action action) {
      const abi::Move move = game_->move(state, action);
      if (move.form == abi::kNames) return 1;
      const uint8_t stone = board_.stones[(move.to_rank * board_.files) + move.to_file];
      return stone == 0 ? 0 : 2 + static_cast<int>(stone == stone_code(0, index(mover)));
    };
    std::erase_if(actions, [&](Action action) { return promise(action) == 0; });
    std::ranges::stable_sort(actions, std::greater(), promise);
    for (const Action action : actions) {
      if (!reaches(game_->after(state, action), commands)) continue;
      commands.push_back(play_command(mover, vertex_of(*game_, state, action)));
      return true;
    }
    return false;
  }

 private:
  const Game* game_;
  State goal_;
  abi::Board board_;
  std::set<std::string> seen_;
};

}  // namespace

std::string_view colour_text(Player player) { return player == Player::kFirst ? "black" : "white"; }

std::optional<GtpCommands> moves_between(const Game& game, const State& from, const State& to) {
  GtpCommands commands;
  if (!RouteSearch(game, to).reaches(from, commands)) return std::nullopt;
  std::ranges::reverse(commands);
  return commands;
}

GtpCommands placements(const Game& game, const State& state) {
  abi::Board board = board_of(game, state);
  const Geometry& geometry = game.book().geometry();
  const uint8_t own = stone_code(0, index(game.status(state).player));
  std::vector<int> order(geometry.squares());
  std::iota(order.begin(), order.end(), 0);

  const auto& marks = game.book().description().marks;
  const auto mark = std::ranges::find(marks, "ko") - marks.begin();
  const auto ko = std::ranges::find_if(order, [&](int square) {
    return mark < std::ssize(marks) && (board.marks[square] >> mark & 1) != 0;
  });
  if (ko != order.end()) {
    board.stones[*ko] = own;
    const contract::Square taken = geometry.square(*ko);
    const auto is_taker = [&](contract::Square square) {
      return geometry.is_cell(square) &&
             std::ranges::all_of(contract::kOrthogonal, [&](contract::Offset way) {
               return !geometry.is_cell(square + way) ||
                      board.stones[geometry.number(square + way)] == own;
             });
    };
    for (const contract::Offset way : contract::kOrthogonal) {
      if (is_taker(taken + way))
        std::iter_swap(std::ranges::find(order, geometry.number(taken + way)), order.end() - 1);
    }
  }
  GtpCommands commands;
  for (const int square : order) {
    if (board.stones[square] == 0) continue;
    const Player owner =
        board.stones[square] == stone_code(0, 0) ? Player::kFirst : Player::kSecond;
    commands.push_back(
        play_command(owner, vertex_text(game, square % board.files, square / board.files)));
  }
  return commands;
}

}  // namespace stonezero
