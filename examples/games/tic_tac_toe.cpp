// Tic-tac-toe.
#include <stonezero/game.h>

using namespace stonezero;

struct TicTacToe {
  struct Position {
    Grid<3> marks;
    Player mover = Player::kFirst;
  };

  Description describe() const {
    return {
        .name = "tic-tac-toe",
        .title = "Tic-tac-toe",
        .players = {"X", "O"},
        .colours = {"red", "blue"},
        .files = 3,
        .ranks = 3,
        .kinds = {{.name = "mark", .figure = "cross-or-nought"}},
        .rules = "Take turns to mark a square. Three in a row wins, and a full board is a draw.",
        .repeats = false,
        .look = "lined",
        .ground = "#f4efe2"};
  }

  Position initial() const { return {}; }

  Stone at(const Position& p, Square square) const { return p.marks[square]; }
  Player player(const Position& p) const { return p.mover; }
  Position setup(const Board& board, Player mover) const { return {Grid<3>::from(board), mover}; }

  Result result(const Position& p) const {
    for (const Player side : {other(p.mover), p.mover}) {
      const SquareSet<3> own = p.marks.where(Stone(side));
      for (const Offset way : kEightWays) {
        if (!(own & (own + way) & (own + -way)).empty()) return win_for(side);
      }
    }
    return p.marks.count(Stone()) == 0 ? Result::kDraw : Result::kNone;
  }

  void moves(const Position& p, MoveList& list) const { list.place_each(p.marks.where(Stone())); }

  Position play(Position p, Move move) const {
    p.marks[move.to] = Stone(p.mover);
    p.mover = other(p.mover);
    return p;
  }
};

STONEZERO_GAME(TicTacToe)
