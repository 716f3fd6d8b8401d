// Two stones step to and fro, each on its own rank. No turn is counted, so positions repeat.
#include <stonezero/game.h>

using namespace stonezero;

struct Shuttle {
  static constexpr int kFiles = 5;

  struct Position {
    Grid<kFiles, 2> stones;
    Player mover = Player::kFirst;
  };

  Description describe() const {
    return {.name = "shuttle", .players = {"Black", "White"}, .files = kFiles, .ranks = 2};
  }

  Position initial() const {
    Position p;
    p.stones[Square{0, 0}] = Stone(Player::kFirst);
    p.stones[Square{0, 1}] = Stone(Player::kSecond);
    return p;
  }

  Stone at(const Position& p, Square square) const { return p.stones[square]; }
  Player player(const Position& p) const { return p.mover; }
  Position setup(const Board& board, Player mover) const {
    return {Grid<kFiles, 2>::from(board), mover};
  }

  // It ends only when both agree to meet on the last file.
  Result result(const Position& p) const {
    const bool met = !at(p, {kFiles - 1, 0}).empty() && !at(p, {kFiles - 1, 1}).empty();
    return met ? Result::kDraw : Result::kNone;
  }

  void moves(const Position& p, MoveList& list) const {
    for (const Square square : p.stones.squares()) {
      if (p.stones[square] != Stone(p.mover)) continue;
      for (const Offset way : {Offset{1, 0}, Offset{-1, 0}}) {
        if (p.stones.holds(square + way, Stone())) list.step(square, square + way);
      }
    }
  }

  Position play(Position p, Move move) const {
    p.stones[move.from] = Stone();
    p.stones[move.to] = Stone(p.mover);
    p.mover = other(p.mover);
    return p;
  }
};

STONEZERO_GAME(Shuttle)
