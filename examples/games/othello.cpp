// Othello. A move must flank a line of the opponent's discs, which are then turned over.
#include <stonezero/game.h>

using namespace stonezero;

struct Othello {
  struct Position {
    Grid<8> discs;
    Player mover = Player::kFirst;
  };

  Description describe() const {
    return {.name = "othello",
            .players = {"Black", "White"},
            .files = 8,
            .ranks = 8,
            .rules =
                "Place a disc so that it flanks a line of your opponent's discs with another of "
                "yours. Every flanked line is turned over. If you cannot move, you pass. When "
                "neither player can, the one with more discs wins."};
  }

  Position initial() const {
    Position p;
    p.discs[{3, 4}] = p.discs[{4, 3}] = Stone(Player::kFirst);
    p.discs[{3, 3}] = p.discs[{4, 4}] = Stone(Player::kSecond);
    return p;
  }

  Stone at(const Position& p, Square square) const { return p.discs[square]; }
  Player player(const Position& p) const { return p.mover; }
  Position setup(const Board& board, Player mover) const { return {Grid<8>::from(board), mover}; }

  Result result(const Position& p) const {
    if (can_move(p, p.mover) || can_move(p, other(p.mover))) return Result::kNone;
    const int lead = score(p, Player::kFirst) - score(p, Player::kSecond);
    if (lead == 0) return Result::kDraw;
    return win_for(lead > 0 ? Player::kFirst : Player::kSecond);
  }

  void moves(const Position& p, MoveList& list) const {
    for (const Square square : p.discs.squares()) {
      if (can_place(p, p.mover, square)) list.place(square);
    }
    if (list.empty()) list.named("pass");
  }

  Position play(Position p, Move move) const {
    if (move.is_place()) {
      for (const Offset way : kEightWays) {
        for (int distance = flanked(p, p.mover, move.to, way); distance > 0; --distance) {
          p.discs[move.to + way * distance] = Stone(p.mover);
        }
      }
      p.discs[move.to] = Stone(p.mover);
    }
    p.mover = other(p.mover);
    return p;
  }

  int score(const Position& p, Player side) const { return p.discs.count(Stone(side)); }
  std::string ending(const Position& /*position*/) const { return "Neither player can move."; }

 private:
  // How many discs one placed on the square would turn over in this direction.
  static int flanked(const Position& p, Player side, Square square, Offset way) {
    int length = 0;
    while (p.discs.holds(square += way, Stone(other(side)))) ++length;
    return length > 0 && p.discs.holds(square, Stone(side)) ? length : 0;
  }

  static bool can_place(const Position& p, Player side, Square square) {
    const auto flanks = [&](Offset way) { return flanked(p, side, square, way) > 0; };
    return p.discs[square].empty() && std::ranges::any_of(kEightWays, flanks);
  }

  static bool can_move(const Position& p, Player side) {
    return std::ranges::any_of(p.discs.squares(),
                               [&](Square square) { return can_place(p, side, square); });
  }
};

STONEZERO_GAME(Othello)
