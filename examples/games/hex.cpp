// Hex. Black joins the first and last ranks, and White the first and last files.
#include <stonezero/game.h>

using namespace stonezero;

struct Hex {
  struct Position {
    Grid<19> stones{};         // a smaller board uses its near left corner
    SquareSet<19> anchored{};  // the stones that are joined to their owner's first edge
    Player mover = Player::kFirst;
    Result outcome = Result::kNone;
  };

  int size;
  bool swap;

  explicit Hex(Options& options)
      : size(options.number("size", 11, 3, 19)), swap(options.flag("swap")) {}

  Description describe() const {
    return {.name = "hex",
            .players = {"Black", "White"},
            .files = size,
            .ranks = size,
            .cells = Cells::kHexagonal,
            .rules =
                "Take turns to place a stone on an empty cell. Black wins with a chain of stones "
                "from the first rank to the last, and White with one from the first file to the "
                "last." +
                std::string(swap ? " White may begin by picking Black's stone, which swaps it for "
                                   "a white one with its file and rank exchanged."
                                 : "")};
  }

  Position initial() const { return {}; }

  Stone at(const Position& p, Square cell) const { return p.stones[cell]; }
  Player player(const Position& p) const { return p.mover; }
  Result result(const Position& p) const { return p.outcome; }

  Position setup(const Board& board, Player mover) const {
    Position p = {Grid<19>::from(board), {}, mover};
    for (const Square cell : board.squares()) {
      if (!p.stones[cell].empty() && line(p, cell) == 0) anchor(p, cell);
    }
    return p;
  }

  void moves(const Position& p, MoveList& list) const {
    list.place_each(p.stones.where(Stone()) & board_);
    if (swap && p.mover == Player::kSecond && list.size() == (size * size) - 1) {
      list.place_each(p.stones.where(Stone(Player::kFirst)));
    }
  }

  void play(Position& p, Move move) const {
    Square cell = move.to;
    if (!p.stones[cell].empty()) {
      p = {.mover = p.mover};
      cell = {cell.rank, cell.file};
    }
    p.stones[cell] = Stone(p.mover);
    bool joins = line(p, cell) == 0;
    for (const Offset way : kSixWays) {
      joins |= p.anchored.contains(cell + way) && p.stones[cell + way] == Stone(p.mover);
    }
    if (joins) anchor(p, cell);
    p.mover = other(p.mover);
  }

  std::string move_text(const Position& p, Move move) const {
    return p.stones[move.to].empty() ? square_name(move.to) : "swap";
  }

  std::string ending(const Position& p) const {
    return p.outcome == Result::kFirstWins ? "Black has joined the first and last ranks."
                                           : "White has joined the first and last files.";
  }

 private:
  // How far a stone is from its owner's first edge.
  static int line(const Position& p, Square cell) {
    return p.stones[cell].belongs_to(Player::kFirst) ? cell.rank : cell.file;
  }

  // With the rest of its chain.
  void anchor(Position& p, Square cell) const {
    p.anchored.add(cell);
    if (line(p, cell) == size - 1) p.outcome = win_for(p.stones[cell].owner());
    for (const Offset way : kSixWays) {
      const Square next = cell + way;
      if (p.stones.holds(next, p.stones[cell]) && !p.anchored.contains(next)) anchor(p, next);
    }
  }

  SquareSet<19> board_ = SquareSet<19>::of(Squares(size, size));
};

STONEZERO_GAME(Hex)
