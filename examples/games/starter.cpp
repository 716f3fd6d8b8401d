// A game for StoneZero: the first to have four in a line wins. Change it into your own.
// docs/game-header.md in StoneZero's documentation describes all that a game file can use.
#include <stonezero/game.h>

using namespace stonezero;

struct Starter {
  static constexpr int kSize = 6;

  // All that can change in a game. Plain values only: no vector, string or pointer.
  struct Position {
    Grid<kSize, kSize> stones;
    Player mover = Player::kFirst;
  };

  Description describe() const {
    return {.name = "starter",
            .players = {"Black", "White"},
            .files = kSize,
            .ranks = kSize,
            .rules = "Take turns to place a stone. The first to have four in a line wins."};
  }

  Position initial() const { return {}; }

  // These three turn a position into a board with a player to move, and back.
  Stone at(const Position& p, Square square) const { return p.stones[square]; }
  Player player(const Position& p) const { return p.mover; }
  Position setup(const Board& board, Player mover) const {
    return {Grid<kSize, kSize>::from(board), mover};
  }

  Result result(const Position& p) const {
    for (const Square square : p.stones.squares()) {
      if (starts_line(p, square)) return win_for(p.stones[square].owner());
    }
    return p.stones.count(Stone()) == 0 ? Result::kDraw : Result::kNone;
  }

  // Asked only while the game goes on. There are also list.step(from, to) and list.named("pass").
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

 private:
  static bool starts_line(const Position& p, Square square) {
    const Stone stone = p.stones[square];
    if (stone.empty()) return false;
    for (const Offset way : {Offset{1, 0}, Offset{0, 1}, Offset{1, 1}, Offset{1, -1}}) {
      int length = 1;
      while (p.stones.holds(square + way * length, stone)) ++length;
      if (length >= 4) return true;
    }
    return false;
  }
};

STONEZERO_GAME(Starter)
