// Stacks, counts, walls and a forbidden repetition of steps. A stone steps onto a neighbour, and
// leaves a tally where it was. A stack of three wins for its top. A wall only marks the first step.
#include <stonezero/game.h>

using namespace stonezero;

struct Towers {
  struct Position {
    std::array<Grid<3, 2>, 3> levels{};  // from the top down
    Grid<3, 2, std::uint8_t> tallies{};
    SquareSet<3, 2> walls{};
    Player mover = Player::kFirst;
  };

  int history;
  std::string fault;

  explicit Towers(Options& options)
      : history(options.number("history", 64, 0, 2000)),
        fault(options.choice("fault", {"none", "irreversible", "stays", "count", "tall", "look"})) {
  }

  Description describe() const {
    return {.name = "towers",
            .files = 3,
            .ranks = 2,
            .marks = {"wall"},
            .steps = offsets(kOrthogonal),
            .turn_limit = 40,
            .stones_stay = fault == "stays",
            .repetition = "forbidden",
            .history = history,
            .most_count = fault == "count" ? 1 : 3,
            .tallest_stack = fault == "tall" ? 2 : 3,
            .look = fault == "look" ? "striped" : "lined",
            .walls = {{"wall", {0, 1}}}};
  }

  Position initial() const {
    Position p;
    p.levels[0][{0, 0}] = p.levels[0][{0, 1}] = Stone(Player::kFirst);
    p.levels[0][{2, 0}] = p.levels[0][{2, 1}] = Stone(Player::kSecond);
    return p;
  }

  Stone at(const Position& p, Square square) const { return p.levels[0][square]; }
  Player player(const Position& p) const { return p.mover; }

  void annotate(const Position& p, Board& board) const {
    for (const Square square : board.squares()) {
      board.set_count(square, p.tallies[square]);
      if (p.walls.contains(square)) board.mark(0, square);
      for (const int depth : {1, 2}) {
        if (!p.levels[depth][square].empty()) board.add_under(square, p.levels[depth][square]);
      }
    }
  }

  Position setup(const Board& board, Player mover) const {
    Position p = {.levels = {Grid<3, 2>::from(board)}, .mover = mover};
    for (const Square square : board.squares()) {
      p.tallies[square] = board.count(square);
      if (board.marked(0, square)) p.walls.add(square);
      for (const int depth : {1, 2}) p.levels[depth][square] = board.under(square, depth);
    }
    return p;
  }

  Result result(const Position& p) const {
    for (const Square square : Squares(3, 2)) {
      if (!p.levels[2][square].empty()) return win_for(p.levels[0][square].owner());
    }
    return p.levels[0].count(Stone(p.mover)) == 0 ? win_for(other(p.mover)) : Result::kNone;
  }

  void moves(const Position& p, MoveList& list) const {
    for (const Square from : p.levels[0].where(Stone(p.mover))) {
      if (fault == "stays") list.place(from);
      for (const Offset way : kOrthogonal) {
        if (Grid<3, 2>::contains(from + way)) list.step(from, from + way);
      }
    }
  }

  Position play(Position p, Move move) const {
    p.mover = other(p.mover);
    if (move.is_place()) return p;
    for (const int depth : {2, 1}) p.levels[depth][move.to] = p.levels[depth - 1][move.to];
    p.levels[0][move.to] = p.levels[0][move.from];
    for (const int depth : {0, 1}) p.levels[depth][move.from] = p.levels[depth + 1][move.from];
    p.tallies[move.from] = std::min(p.tallies[move.from] + 1, 3);
    if (p.walls.empty()) p.walls.add(move.from);
    return p;
  }

  Position identity(const Position& p) const { return {.levels = p.levels, .mover = p.mover}; }
  bool irreversible(const Position& /*position*/, Move /*move*/) const {
    return fault == "irreversible";
  }
};

STONEZERO_GAME(Towers)
