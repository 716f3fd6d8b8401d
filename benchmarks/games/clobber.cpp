// Clobber. A stone takes an opponent's beside it, and whoever cannot do so loses.
#include <stonezero/game.h>

#include <algorithm>

using namespace stonezero;

struct Clobber {
  struct Position {
    Grid<12> stones;  // a smaller board uses its near left corner
    Player mover = Player::kFirst;
  };

  int size;

  explicit Clobber(Options& options) : size(options.number("size", 8, 3, 12)) {}

  Description describe() const {
    return {.name = "clobber",
            .files = size,
            .ranks = size,
            .steps = {kOrthogonal.begin(), kOrthogonal.end()}};
  }

  Position initial() const {
    Position p;
    for (const Square square : Squares(size, size)) {
      const bool dark = (square.file + square.rank) % 2 == 0;
      p.stones[square] = Stone(dark ? Player::kFirst : Player::kSecond);
    }
    return p;
  }

  Stone at(const Position& p, Square square) const { return p.stones[square]; }
  Player player(const Position& p) const { return p.mover; }
  Position setup(const Board& board, Player mover) const { return {Grid<12>::from(board), mover}; }

  Result result(const Position& p) const {
    const bool stuck =
        std::ranges::all_of(kOrthogonal, [&](Offset way) { return targets(p, way).empty(); });
    return stuck ? win_for(other(p.mover)) : Result::kNone;
  }

  void moves(const Position& p, MoveList& list) const {
    for (const Offset way : kOrthogonal) {
      for (const Square to : targets(p, way)) list.step(to - way, to);
    }
  }

  Position play(Position p, Move move) const {
    p.stones[move.to] = p.stones[move.from];
    p.stones[move.from] = Stone();
    p.mover = other(p.mover);
    return p;
  }

 private:
  static SquareSet<12> targets(const Position& p, Offset way) {
    return (p.stones.where(Stone(p.mover)) + way) & p.stones.where(Stone(other(p.mover)));
  }
};

STONEZERO_GAME(Clobber)
