// Pente. Five in a row wins, and so does taking five pairs, each between two of one's own stones.
#include <stonezero/game.h>

#include <algorithm>

using namespace stonezero;

struct Pente {
  struct Position {
    Grid<19> stones;  // a smaller board uses its near left corner
    Player mover = Player::kFirst;
    Result outcome = Result::kNone;
    std::array<std::uint8_t, 2> pairs{};
  };

  int size;

  explicit Pente(Options& options) : size(options.number("size", 13, 5, 19)) {}

  Description describe() const {
    return {.name = "pente", .files = size, .ranks = size, .counters = {{"pairs", 5}}};
  }

  Position initial() const { return {}; }

  Stone at(const Position& p, Square point) const { return p.stones[point]; }
  Player player(const Position& p) const { return p.mover; }

  void annotate(const Position& p, Board& board) const {
    for (const Player side : {Player::kFirst, Player::kSecond})
      board.set_counter(0, side, p.pairs[index(side)]);
  }

  Position setup(const Board& board, Player mover) const {
    Position p = {Grid<19>::from(board), mover};
    for (const Player side : {Player::kFirst, Player::kSecond})
      p.pairs[index(side)] = static_cast<std::uint8_t>(board.counter(0, side));
    for (const Square point : board.squares()) {
      if (wins(p, point)) p.outcome = win_for(p.stones[point].owner());
    }
    return p;
  }

  Result result(const Position& p) const {
    const bool full = p.stones.count(Stone()) == (19 * 19) - (size * size);
    return p.outcome == Result::kNone && full ? Result::kDraw : p.outcome;
  }

  void moves(const Position& p, MoveList& list) const {
    for (const Square point : Squares(size, size)) {
      if (p.stones[point].empty()) list.place(point);
    }
  }

  Position play(Position p, Move move) const {
    const Stone own = p.stones[move.to] = Stone(p.mover);
    const Stone theirs(other(p.mover));
    std::uint8_t& pairs = p.pairs[index(p.mover)];
    for (const Offset way : kEightWays) {
      if (p.stones.holds(move.to + way, theirs) && p.stones.holds(move.to + (way * 2), theirs) &&
          p.stones.holds(move.to + (way * 3), own)) {
        p.stones[move.to + way] = p.stones[move.to + (way * 2)] = Stone();
        if (pairs < 5) ++pairs;
      }
    }
    if (wins(p, move.to)) p.outcome = win_for(p.mover);
    p.mover = other(p.mover);
    return p;
  }

 private:
  static bool wins(const Position& p, Square point) {
    const Stone stone = p.stones[point];
    if (stone.empty()) return false;
    const auto run = [&](Offset way) {
      int length = 0;
      while (p.stones.holds(point + (way * (length + 1)), stone)) ++length;
      return length;
    };
    return p.pairs[index(stone.owner())] == 5 ||
           std::ranges::any_of(kEightWays, [&](Offset way) { return run(way) + run(-way) >= 4; });
  }
};

STONEZERO_GAME(Pente)
