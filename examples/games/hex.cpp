// Hex, without the swap rule. Black joins the first and last ranks, and White the first and last
// files.
#include <stonezero/game.h>

using namespace stonezero;

struct Hex {
  struct Position {
    Grid<19> stones;  // a smaller board uses its near left corner
    Player mover = Player::kFirst;
    Result outcome = Result::kNone;
  };

  int size;

  explicit Hex(Options& options) : size(options.number("size", 11, 3, 19)) {}

  Description describe() const {
    return {.name = "hex",
            .players = {"Black", "White"},
            .files = size,
            .ranks = size,
            .cells = Cells::kHexagonal,
            .rules =
                "Take turns to place a stone on an empty cell. Black wins with a chain of stones "
                "from the first rank to the last, and White with one from the first file to the "
                "last."};
  }

  Position initial() const { return {}; }

  Stone at(const Position& p, Square cell) const { return p.stones[cell]; }
  Player player(const Position& p) const { return p.mover; }
  Result result(const Position& p) const { return p.outcome; }

  Position setup(const Board& board, Player mover) const {
    Position p = {Grid<19>::from(board), mover};
    for (int along = 0; along < size; ++along) {  // a winning chain touches one of these edges
      for (const Square cell : {Square{along, 0}, Square{0, along}}) {
        if (joins_edges(p, cell)) p.outcome = win_for(p.stones[cell].owner());
      }
    }
    return p;
  }

  void moves(const Position& p, MoveList& list) const {
    for (const Square cell : Squares(size, size)) {
      if (p.stones[cell].empty()) list.place(cell);
    }
  }

  Position play(Position p, Move move) const {
    p.stones[move.to] = Stone(p.mover);
    if (joins_edges(p, move.to)) p.outcome = win_for(p.mover);
    p.mover = other(p.mover);
    return p;
  }

  std::string ending(const Position& p) const {
    return p.outcome == Result::kFirstWins ? "Black has joined the first and last ranks."
                                           : "White has joined the first and last files.";
  }

 private:
  // Whether the chain through a cell touches both of its owner's edges.
  bool joins_edges(const Position& p, Square cell) const {
    if (p.stones[cell].empty()) return false;
    Grid<19> unvisited = p.stones;
    return edges_reached(unvisited, cell, p.stones[cell]) == 0b11;
  }

  // A bit for the first edge, and one for the last.
  int edges_reached(Grid<19>& unvisited, Square cell, Stone stone) const {
    unvisited[cell] = Stone();
    const int line = stone.belongs_to(Player::kFirst) ? cell.rank : cell.file;
    int edges = (line == 0 ? 0b01 : 0) | (line == size - 1 ? 0b10 : 0);
    for (const Offset way : kSixWays) {
      if (unvisited.holds(cell + way, stone)) edges |= edges_reached(unvisited, cell + way, stone);
    }
    return edges;
  }
};

STONEZERO_GAME(Hex)
