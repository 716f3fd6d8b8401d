// Take one or two from a heap, and win by taking the last. Its option makes one hint false.
#include <stonezero/game.h>

using namespace stonezero;

struct Hinted {
  struct Position {
    int heap;
    Player mover;
  };

  std::string fault;

  explicit Hinted(Options& options)
      : fault(options.choice("fault", {"none", "unasked", "win", "scale", "loop"})) {}

  Description describe() const {
    return {.name = "hinted",
            .files = 1,
            .ranks = 1,
            .counters = {{"heap", 20, true}},
            .named_moves = {"one", "two"},
            .value_scale = fault == "scale" ? 2 : 0.25,
            .repeats = false,
            .wins_in_one = fault != "unasked"};
  }
  Position initial() const { return {20, Player::kFirst}; }
  Stone at(const Position& /*p*/, Square /*square*/) const { return {}; }
  Player player(const Position& p) const { return p.mover; }
  void annotate(const Position& p, Board& board) const { board.set_counter(0, p.heap); }
  Position setup(const Board& board, Player mover) const { return {board.counter(0), mover}; }
  Result result(const Position& p) const {
    return p.heap == 0 ? win_for(other(p.mover)) : Result::kNone;
  }

  void moves(const Position& p, MoveList& list) const {
    list.named("one");
    if (p.heap > 1 && !stuck(p)) list.named("two");
  }

  Position play(const Position& p, Move move) const {
    const int taken = move.is("one") ? 1 : 2;
    return {stuck(p) ? p.heap : p.heap - taken, other(p.mover)};
  }

  bool wins_in_one(const Position& p) const { return p.heap <= (fault == "win" ? 3 : 2); }

  bool stuck(const Position& p) const { return fault == "loop" && p.heap == 19; }
};

STONEZERO_GAME(Hinted)
