// Fill two ranks. Whoever holds all of the first wins, which random games never see, so they take
// the ranks to be alike.
#include <stonezero/game.h>

using namespace stonezero;

struct Lopsided {
  struct Position {
    Grid<19, 2> stones;
    Player mover = Player::kFirst;
  };

  Description describe() const { return {.name = "lopsided", .files = 19, .ranks = 2}; }
  Position initial() const { return {}; }
  Stone at(const Position& p, Square square) const { return p.stones[square]; }
  Player player(const Position& p) const { return p.mover; }
  Position setup(const Board& board, Player mover) const {
    return {Grid<19, 2>::from(board), mover};
  }
  Result result(const Position& p) const {
    for (const Player side : {Player::kFirst, Player::kSecond}) {
      int held = 0;
      for (int file = 0; file < 19; ++file) held += p.stones[{file, 0}].belongs_to(side) ? 1 : 0;
      if (held == 19) return win_for(side);
    }
    return p.stones.count(Stone()) == 0 ? Result::kDraw : Result::kNone;
  }
  void moves(const Position& p, MoveList& list) const {
    for (const Square square : p.stones.where(Stone())) list.place(square);
  }
  Position play(Position p, Move move) const {
    p.stones[move.to] = Stone(p.mover);
    p.mover = other(p.mover);
    return p;
  }
};

STONEZERO_GAME(Lopsided)
