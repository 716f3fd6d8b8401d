// A race to the far rank, with the mistake that its option names.
#include <stonezero/game.h>

using namespace stonezero;

struct Faulty {
  struct Position {
    Grid<4, 5> stones;
    Player mover;
    std::uint8_t spare;
  };

  std::string fault;
  mutable int plays = 0;

  explicit Faulty(Options& options)
      : fault(options.choice("fault", {"none", "endless", "stuck", "duplicate", "off-board",
                                       "uninitialized", "impure", "symmetry", "crash", "hang",
                                       "off-grid", "hidden", "kind", "name", "size", "solo"})) {}

  Description describe() const {
    Description game = {.name = "faulty", .files = fault == "size" ? 20 : 4, .ranks = 5};
    if (fault == "symmetry") game.symmetries = {Symmetry::kMirrorRanks};
    return game;
  }

  Position initial() const {
    Position p = {{}, Player::kFirst, 0};
    p.stones[{0, 0}] = p.stones[{3, 0}] = Stone(Player::kFirst);
    p.stones[{0, 4}] = p.stones[{3, 4}] = Stone(Player::kSecond);
    return p;
  }

  Stone at(const Position& p, Square square) const {
    return fault == "kind" && square == Square{1, 2} ? Stone(p.mover, 1) : p.stones[square];
  }
  Player player(const Position& p) const { return p.mover; }
  Position setup(const Board& board, Player mover) const {
    return {Grid<4, 5>::from(board), mover, 0};
  }

  Result result(const Position& p) const {
    for (int file = 0; file < 4; ++file) {
      if (p.stones[{file, 4}].belongs_to(Player::kFirst)) return Result::kFirstWins;
      if (p.stones[{file, 0}].belongs_to(Player::kSecond)) return Result::kSecondWins;
    }
    const bool gone = p.stones.count(Stone(p.mover)) == 0;
    return gone && fault != "stuck" ? win_for(other(p.mover)) : Result::kNone;
  }

  void moves(const Position& p, MoveList& list) const {
    const int forward = p.mover == Player::kFirst ? 1 : -1;
    for (const Square from : p.stones.squares()) {
      if (!p.stones[from].belongs_to(p.mover)) continue;
      for (const Offset way : kEightWays) {
        const Square to = from + way;
        if (way.ranks != forward && (fault != "endless" || way.ranks != 0)) continue;
        if (fault == "off-board" && to == Square{4, 2}) list.step(from, to);
        if (fault != "off-grid" && !p.stones.contains(to)) continue;
        if (!p.stones[to].belongs_to(p.mover)) list.step(from, to);
        if (fault == "duplicate" && from == Square{1, 2}) list.step(from, to);
        if (fault == "name" && from == Square{1, 2}) list.named("resign");
      }
    }
  }

  Position play(const Position& p, Move move) const {
    Position next;
    next.stones = p.stones;
    next.mover = other(p.mover);
    if (fault != "uninitialized") next.spare = fault == "hidden" ? p.spare + 1 : 0;
    next.stones[move.from] = Stone();
    next.stones[move.to] = Stone(p.mover);
    if (fault == "impure" && ++plays % 50 == 0) next.mover = p.mover;
    if (fault == "solo") next.mover = p.mover;
    if (move.to != Square{1, 2}) return next;
    if (fault == "crash") *static_cast<volatile int*>(nullptr) = 0;
    for (const volatile bool hang = fault == "hang"; hang;) {
    }
    return next;
  }
};

STONEZERO_GAME(Faulty)
