// A little of all that a game file can have. A turn is two actions: a pawn steps forward and may
// take, a king steps any way, a pawn or a wall is placed from hand, or the turn is ended with
// `pass`. The stone that has just acted must rest. Whoever takes three stones wins.
#include <stonezero/game.h>

using namespace stonezero;

struct Assorted {
  enum Kinds : std::uint8_t { kPawn, kKing, kWall };
  enum Counters : std::uint8_t { kHand, kTaken, kActed };
  static constexpr Square kHole = {2, 3};
  static constexpr Square kNowhere = {-1, -1};

  // It has padding after `mover`.
  struct Position {
    Grid<5, 7> stones;
    Player mover = Player::kFirst;
    bool acted = false;
    std::array<int, 2> hand = {3, 3};
    std::array<int, 2> taken = {0, 0};
    Square resting = kNowhere;
  };

  int turns;
  bool must_promote;

  explicit Assorted(Options& options)
      : turns(options.number("turns", 40, 1, 1000)),
        must_promote(options.choice("promotion", {"optional", "forced"}) == "forced") {}

  Description describe() const {
    return {.name = "assorted",
            .title = "Assorted <b>&</b>",
            .players = {"Blue", "Gold"},
            .files = 5,
            .ranks = 7,
            .holes = {kHole},
            .kinds = {{"pawn", "Pp"}, {"king", "Kk"}, {"wall", "X"}},
            .counters = {{"hand", 3}, {"taken", 3}, {"acted", 1, true}},
            .marks = {"resting"},
            .turn_limit = turns,
            .rules = "Take three stones. <script>alert(1)</script>"};
  }

  Position initial() const {
    Position p;
    for (int file = 0; file < 5; ++file) {
      p.stones[{file, 1}] = Stone(Player::kFirst);
      p.stones[{file, 5}] = Stone(Player::kSecond);
    }
    return p;
  }

  Stone at(const Position& p, Square square) const { return p.stones[square]; }
  Player player(const Position& p) const { return p.mover; }

  void annotate(const Position& p, Board& board) const {
    for (const Player side : {Player::kFirst, Player::kSecond}) {
      board.set_counter(kHand, side, p.hand[index(side)]);
      board.set_counter(kTaken, side, p.taken[index(side)]);
    }
    board.set_counter(kActed, p.acted ? 1 : 0);
    if (p.resting != kNowhere) board.mark(0, p.resting);
  }

  Position setup(const Board& board, Player mover) const {
    Position p = {Grid<5, 7>::from(board), mover, board.counter(kActed) == 1};
    for (const Player side : {Player::kFirst, Player::kSecond}) {
      p.hand[index(side)] = board.counter(kHand, side);
      p.taken[index(side)] = board.counter(kTaken, side);
    }
    p.resting = board.marked_square(0).value_or(kNowhere);
    return p;
  }

  Result result(const Position& p) const {
    if (p.taken[0] == 3) return Result::kFirstWins;
    return p.taken[1] == 3 ? Result::kSecondWins : Result::kNone;
  }

  void moves(const Position& p, MoveList& list) const {
    const int forward = p.mover == Player::kFirst ? 1 : -1;
    const int near_rank = p.mover == Player::kFirst ? 0 : 6;
    for (const Square from : p.stones.squares()) {
      if (p.stones[from].empty() && from.rank == near_rank && p.hand[index(p.mover)] > 0) {
        list.place(from, kPawn);
        list.place(from, kWall);
      }
      if (!p.stones[from].belongs_to(p.mover) || from == p.resting) continue;
      const bool pawn = p.stones[from].kind() == kPawn;
      for (const Offset way : kEightWays) {
        const Square to = from + way;
        if (!p.stones.contains(to) || to == kHole || (pawn && way.ranks != forward)) continue;
        if (!p.stones[to].empty() && !p.stones[to].belongs_to(other(p.mover))) continue;
        const bool promotes = pawn && to.rank == 6 - near_rank;
        if (promotes) list.step(from, to, kKing);
        if (!promotes || !must_promote) list.step(from, to);
      }
    }
    list.named("pass");
  }

  Position play(Position p, Move move) const {
    if (move.is_place()) {
      p.stones[move.to] = move.kind == kWall ? Stone::neutral(kWall) : Stone(p.mover);
      --p.hand[index(p.mover)];
    } else if (move.is_step()) {
      if (!p.stones[move.to].empty()) ++p.taken[index(p.mover)];
      p.stones[move.to] = move.kind == kKing ? Stone(p.mover, kKing) : p.stones[move.from];
      p.stones[move.from] = Stone();
    }
    p.acted = !p.acted && !move.is("pass");
    p.resting = p.acted ? move.to : kNowhere;
    if (!p.acted) p.mover = other(p.mover);
    return p;
  }

  int heuristic(const Position& p) const {
    return 100 * (p.taken[index(p.mover)] - p.taken[index(other(p.mover))]);
  }
  float margin(const Position& p) const { return static_cast<float>(heuristic(p)) / 400; }

  Position random_setup(Random& random) const {
    Position p = initial();
    p.hand = {random.between(0, 3), random.between(0, 3)};
    return p;
  }

  void features(const Position& p, Features& inputs) const {
    inputs.squares([&](Square square) { return p.stones[square].kind() == kKing; });
    inputs.one_of(p.stones.count(Stone(p.mover)), 6);
  }
};

STONEZERO_GAME(Assorted)
