// Othello. A move must flank a line of the opponent's discs, which are then turned over.
#include <stonezero/game.h>

using namespace stonezero;

struct Othello {
  struct Position {
    Grid<8> discs{};
    Player mover = Player::kFirst;
    SquareSet<8> open{};  // where the mover may place one
  };

  Description describe() const {
    return {.name = "othello",
            .players = {"Black", "White"},
            .files = 8,
            .ranks = 8,
            .rules =
                "Place a disc so that it flanks a line of your opponent's discs with another of "
                "yours. Every flanked line is turned over. If you cannot move, you pass. When "
                "neither player can, the one with more discs wins.",
            .look = "lined",
            .ground = "#2f8050"};
  }

  Position initial() const {
    Position p;
    p.discs[{3, 4}] = p.discs[{4, 3}] = Stone(Player::kFirst);
    p.discs[{3, 3}] = p.discs[{4, 4}] = Stone(Player::kSecond);
    p.open = placements(p, p.mover);
    return p;
  }

  Stone at(const Position& p, Square square) const { return p.discs[square]; }
  Player player(const Position& p) const { return p.mover; }
  Position setup(const Board& board, Player mover) const {
    Position p = {Grid<8>::from(board), mover};
    p.open = placements(p, mover);
    return p;
  }

  Result result(const Position& p) const {
    if (!p.open.empty() || !placements(p, other(p.mover)).empty()) return Result::kNone;
    const int lead = score(p, Player::kFirst) - score(p, Player::kSecond);
    if (lead == 0) return Result::kDraw;
    return win_for(lead > 0 ? Player::kFirst : Player::kSecond);
  }

  void moves(const Position& p, MoveList& list) const {
    list.place_each(p.open);
    if (list.empty()) list.named("pass");
  }

  void play(Position& p, Move move) const {
    SquareSet<8> own = p.discs.where(Stone(p.mover));
    const SquareSet<8> opposing = p.discs.where(Stone(other(p.mover)));
    if (move.is_place()) own |= flanked(move.to, own, opposing).add(move.to);
    for (const Square square : own& opposing) p.discs[square] = Stone(p.mover);
    if (move.is_place()) p.discs[move.to] = Stone(p.mover);
    p.mover = other(p.mover);
    p.open = placements(opposing.without(own), own);
  }

  int score(const Position& p, Player side) const { return p.discs.count(Stone(side)); }
  std::string ending(const Position& /*position*/) const { return "Neither player can move."; }

 private:
  // The empty squares that lie just beyond a line of the opponent's discs from one of the side's.
  static SquareSet<8> placements(const Position& p, Player side) {
    return placements(p.discs.where(Stone(side)), p.discs.where(Stone(other(side))));
  }
  static SquareSet<8> placements(SquareSet<8> own, SquareSet<8> opposing) {
    SquareSet<8> beyond;
    for (const Offset way : kEightWays) beyond |= own.slide(way, opposing) + way;
    return beyond.without(own | opposing);
  }

  // The opponent's discs in each line that runs from the square to one of the mover's.
  static SquareSet<8> flanked(Square square, SquareSet<8> own, SquareSet<8> opposing) {
    SquareSet<8> discs;
    for (const Offset way : kEightWays) {
      const SquareSet<8> line = SquareSet<8>().add(square).slide(way, opposing);
      discs |= ((line + way) & own).empty() ? SquareSet<8>() : line;
    }
    return discs;
  }
};

STONEZERO_GAME(Othello)
