// Tic-tac-toe. Stored samples depend on its rules, so they must not change.
#include <stonezero/game.h>

using namespace stonezero;

struct Tiny {
  struct Position {
    Grid<3> stones;
    Player mover = Player::kFirst;
  };

  Description describe() const {
    return {.name = "tiny", .players = {"X", "O"}, .files = 3, .ranks = 3};
  }
  Position initial() const { return {}; }
  Stone at(const Position& p, Square square) const { return p.stones[square]; }
  Player player(const Position& p) const { return p.mover; }
  Position setup(const Board& board, Player mover) const { return {Grid<3>::from(board), mover}; }

  Result result(const Position& p) const {
    for (const Square middle : p.stones.squares()) {
      const Stone stone = p.stones[middle];
      for (const Offset way : kEightWays) {
        const bool line =
            p.stones.holds(middle + way, stone) && p.stones.holds(middle - way, stone);
        if (line && !stone.empty()) return win_for(stone.owner());
      }
    }
    return p.stones.count(Stone()) == 0 ? Result::kDraw : Result::kNone;
  }

  void moves(const Position& p, MoveList& list) const {
    for (const Square square : p.stones.squares()) {
      if (p.stones[square].empty()) list.place(square);
    }
  }

  Position play(Position p, Move move) const {
    p.stones[move.to] = Stone(p.mover);
    p.mover = other(p.mover);
    return p;
  }
};

STONEZERO_GAME(Tiny)
