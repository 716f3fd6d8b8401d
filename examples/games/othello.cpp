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
    for (const Player side : {p.mover, other(p.mover)}) {
      if (!placements(p, side).empty()) return Result::kNone;
    }
    const int lead = score(p, Player::kFirst) - score(p, Player::kSecond);
    if (lead == 0) return Result::kDraw;
    return win_for(lead > 0 ? Player::kFirst : Player::kSecond);
  }

  void moves(const Position& p, MoveList& list) const {
    for (const Square square : placements(p, p.mover)) list.place(square);
    if (list.empty()) list.named("pass");
  }

  Position play(Position p, Move move) const {
    if (move.is_place()) {
      for (const Square square : flanked(p, move.to)) p.discs[square] = Stone(p.mover);
      p.discs[move.to] = Stone(p.mover);
    }
    p.mover = other(p.mover);
    return p;
  }

  int score(const Position& p, Player side) const { return p.discs.count(Stone(side)); }
  std::string ending(const Position& /*position*/) const { return "Neither player can move."; }

 private:
  // The empty squares that lie just beyond a line of the opponent's discs from one of the side's.
  static SquareSet<8> placements(const Position& p, Player side) {
    const SquareSet<8> own = p.discs.where(Stone(side));
    const SquareSet<8> opposing = p.discs.where(Stone(other(side)));
    SquareSet<8> beyond;
    for (const Offset way : kEightWays) beyond |= own.slide(way, opposing) + way;
    return beyond.without(own | opposing);
  }

  // The opponent's discs in each line that runs from the square to one of the mover's.
  static SquareSet<8> flanked(const Position& p, Square square) {
    const SquareSet<8> own = p.discs.where(Stone(p.mover));
    const SquareSet<8> opposing = p.discs.where(Stone(other(p.mover)));
    SquareSet<8> discs;
    for (const Offset way : kEightWays) {
      const SquareSet<8> line = SquareSet<8>().add(square).slide(way, opposing);
      if (!((line + way) & own).empty()) discs |= line;
    }
    return discs;
  }
};

STONEZERO_GAME(Othello)
