// Freestyle Gomoku: five or more in a row wins.
#include <stonezero/game.h>

using namespace stonezero;

struct Gomoku {
  struct Position {
    Grid<19> stones;  // a smaller board uses its near left corner
    Player mover = Player::kFirst;
    Result outcome = Result::kNone;
  };

  int size;

  explicit Gomoku(Options& options) : size(options.number("size", 15, 5, 19)) {}

  Description describe() const {
    return {.name = "gomoku",
            .files = size,
            .ranks = size,
            .rules =
                "Take turns to place a stone. Five or more in a row, along a rank, a file or a "
                "diagonal, wins. A full board is a draw.",
            .repeats = false,
            .look = "crossings"};
  }

  Position initial() const { return {}; }

  Stone at(const Position& p, Square point) const { return p.stones[point]; }
  Player player(const Position& p) const { return p.mover; }
  Position setup(const Board& board, Player mover) const {
    Position p = {Grid<19>::from(board), mover};
    for (const Square point : board.squares()) {
      if (makes_five(p, point)) p.outcome = win_for(p.stones[point].owner());
    }
    return p;
  }

  Result result(const Position& p) const {
    const bool full = p.stones.count(Stone()) == (19 * 19) - (size * size);
    return p.outcome == Result::kNone && full ? Result::kDraw : p.outcome;
  }

  void moves(const Position& p, MoveList& list) const {
    list.place_each(p.stones.where(Stone()) & board_);
  }

  void play(Position& p, Move move) const {
    p.stones[move.to] = Stone(p.mover);
    if (makes_five(p, move.to)) p.outcome = win_for(p.mover);
    p.mover = other(p.mover);
  }

 private:
  static bool makes_five(const Position& p, Square point) {
    const Stone stone = p.stones[point];
    if (stone.empty()) return false;
    const auto run = [&](Offset way) {
      int length = 0;
      while (p.stones.holds(point + (way * (length + 1)), stone)) ++length;
      return length;
    };
    return std::ranges::any_of(kEightWays,
                               [&](Offset way) { return run(way) + run(way * -1) >= 4; });
  }

  SquareSet<19> board_ = SquareSet<19>::of(Squares(size, size));
};

STONEZERO_GAME(Gomoku)
