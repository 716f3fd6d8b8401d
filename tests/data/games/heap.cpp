// Nim with one heap: take one to three, and the last wins. Its truth is known under every option.
#include <stonezero/game.h>

using namespace stonezero;

struct Heap {
  struct Position {
    int left = 0;
    int taken = 0;    // times in this turn
    int to_swap = 0;  // turns until the pie rule's choice is over
    Player mover = Player::kFirst;
  };

  int heap;
  int takes;  // in a turn
  bool pie;

  explicit Heap(Options& options)
      : heap(options.number("heap", 21, 7, 60)),
        takes(options.number("takes", 1, 1, 2)),
        pie(options.choice("pie", {"off", "on"}) == "on") {}

  Description describe() const {
    return {.name = "heap",
            .files = 3,
            .ranks = 1,
            .counters = {{"left", heap, true}, {"taken", 1, true}, {"to_swap", 2, true}},
            .named_moves = {"swap"}};
  }

  Position initial() const { return {heap, 0, pie ? 2 : 0}; }
  Player player(const Position& p) const { return p.mover; }
  Stone at(const Position& /*p*/, Square /*square*/) const { return {}; }
  void annotate(const Position& p, Board& board) const {
    board.set_counter(0, p.left);
    board.set_counter(1, p.taken);
    board.set_counter(2, p.to_swap);
  }
  Position setup(const Board& board, Player mover) const {
    return {board.counter(0), board.counter(1), board.counter(2), mover};
  }
  Result result(const Position& p) const {
    return p.left > 0 ? Result::kNone : win_for(other(p.mover));
  }

  void moves(const Position& p, MoveList& list) const {
    for (int file = 0; file < 3 && file < p.left; ++file) list.place({file, 0});
    if (p.to_swap == 1 && p.taken == 0) list.named("swap");
  }

  Position play(Position p, Move move) const {
    if (move.is_place()) p.left -= move.to.file + 1;
    if (move.is_place() && p.left > 0 && ++p.taken < takes) return p;
    return {p.left, 0, p.to_swap > 0 ? p.to_swap - 1 : 0, other(p.mover)};
  }
};

STONEZERO_GAME(Heap)
