// Every game is drawn, and whoever took the centre leads. Stored samples depend on its code.
#include <stonezero/game.h>

using namespace stonezero;

struct Centre {
  struct Position {
    Grid<3> stones;
    Player mover = Player::kFirst;
  };

  Description describe() const {
    return {.name = "centre", .players = {"X", "O"}, .files = 3, .ranks = 3};
  }
  Position initial() const { return {}; }
  Stone at(const Position& p, Square square) const { return p.stones[square]; }
  Player player(const Position& p) const { return p.mover; }
  Position setup(const Board& board, Player mover) const { return {Grid<3>::from(board), mover}; }

  Result result(const Position& p) const {
    return p.stones.count(Stone()) == 0 ? Result::kDraw : Result::kNone;
  }

  float margin(const Position& p) const {
    return p.stones.holds({1, 1}, Stone(p.mover)) ? 0.8F : -0.8F;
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

STONEZERO_GAME(Centre)
