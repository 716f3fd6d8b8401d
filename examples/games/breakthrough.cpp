// Breakthrough. A pawn steps forward, takes on a diagonal, and wins on the last rank.
#include <stonezero/game.h>

using namespace stonezero;

struct Breakthrough {
  struct Position {
    Grid<12> pawns;  // a smaller board uses its near left corner
    Player mover = Player::kFirst;
  };

  int size;

  explicit Breakthrough(Options& options) : size(options.number("size", 8, 5, 12)) {}

  Description describe() const {
    return {.name = "breakthrough",
            .players = {"White", "Black"},
            .files = size,
            .ranks = size,
            .kinds = {{.name = "pawn", .letters = "Pp", .figure = "pawn"}},
            .steps = {{-1, 1}, {0, 1}, {1, 1}, {-1, -1}, {0, -1}, {1, -1}},
            .rules =
                "A pawn steps one square forward, straight or diagonally, and takes only "
                "diagonally. The first to reach the far rank wins, as does taking every pawn.",
            .repeats = false,
            .ground = "#b58863"};
  }

  Position initial() const {
    Position p;
    for (const Square square : Squares(size, 2)) {
      p.pawns[square] = Stone(Player::kFirst);
      p.pawns[square + Offset{0, size - 2}] = Stone(Player::kSecond);
    }
    return p;
  }

  Stone at(const Position& p, Square square) const { return p.pawns[square]; }
  Player player(const Position& p) const { return p.mover; }
  Position setup(const Board& board, Player mover) const { return {Grid<12>::from(board), mover}; }

  Result result(const Position& p) const {
    for (int file = 0; file < size; ++file) {
      if (p.pawns[{file, size - 1}].belongs_to(Player::kFirst)) return Result::kFirstWins;
      if (p.pawns[{file, 0}].belongs_to(Player::kSecond)) return Result::kSecondWins;
    }
    return p.pawns.count(Stone(p.mover)) == 0 ? win_for(other(p.mover)) : Result::kNone;
  }

  void moves(const Position& p, MoveList& list) const {
    const int forward = p.mover == Player::kFirst ? 1 : -1;
    for (const Square from : p.pawns.where(Stone(p.mover))) {
      for (const int aside : {-1, 0, 1}) {
        const Square to = from + Offset{aside, forward};
        if (!Squares(size, size).contains(to) || p.pawns[to] == p.pawns[from]) continue;
        if (aside != 0 || p.pawns[to].empty()) list.step(from, to);
      }
    }
  }

  Position play(Position p, Move move) const {
    p.pawns[move.to] = p.pawns[move.from];
    p.pawns[move.from] = Stone();
    p.mover = other(p.mover);
    return p;
  }
};

STONEZERO_GAME(Breakthrough)
