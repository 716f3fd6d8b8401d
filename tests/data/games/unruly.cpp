// The worst case for a search: thousands of moves, a position of 7 KB, and turns of three actions.
// A stone leaps up to three squares any way. With `endless=yes` the game never ends, and the first
// player never hands over the turn.
#include <stonezero/game.h>

using namespace stonezero;

struct Unruly {
  static constexpr const char* kPass = "a-pass-with-a-long-name";

  struct Position {
    Grid<19> stones;
    Player mover = Player::kFirst;
    int acted = 0;
    std::array<char, 7000> ballast{};
  };

  bool endless;
  int size;
  std::vector<Offset> leaps;

  explicit Unruly(Options& options)
      : endless(options.choice("endless", {"no", "yes"}) == "yes"), size(endless ? 3 : 19) {
    for (const Square end : Squares(endless ? 0 : 7, endless ? 0 : 7)) {
      if (end != Square{3, 3}) leaps.push_back({end.file - 3, end.rank - 3});
    }
  }

  Description describe() const {
    return {.name = "unruly",
            .players = {"Northerners", "Southerners"},
            .colours = {"#20a020", "#101010"},
            .files = size,
            .ranks = size,
            .counters = {{"acted", 2, true}},
            .steps = leaps,
            .named_moves = {kPass, "undo"},
            .turn_limit = endless ? 0 : 4,
            .symmetries = {Symmetry::kNone}};
  }

  Position initial() const {
    Position p;
    for (const Square square : Squares(size, size)) {
      const int place = (square.file + (2 * square.rank)) % 6;
      if (place < 2) p.stones[square] = Stone(place == 0 ? Player::kFirst : Player::kSecond);
    }
    return p;
  }

  Stone at(const Position& p, Square square) const { return p.stones[square]; }
  Player player(const Position& p) const { return p.mover; }
  Result result(const Position& /*p*/) const { return Result::kNone; }
  void annotate(const Position& p, Board& board) const { board.set_counter(0, p.acted); }
  Position setup(const Board& board, Player mover) const {
    return {Grid<19>::from(board), mover, board.counter(0)};
  }

  void moves(const Position& p, MoveList& list) const {
    for (const Square from : Squares(size, size)) {
      if (!p.stones[from].belongs_to(p.mover)) continue;
      for (const Offset leap : leaps) {
        if (p.stones.holds(from + leap, Stone())) list.step(from, from + leap);
      }
    }
    list.named(kPass);
    list.named("undo");
  }

  Position play(Position p, Move move) const {
    if (move.is_step()) std::swap(p.stones[move.from], p.stones[move.to]);
    p.acted = (p.acted + 1) % 3;
    if (p.acted == 0 && !endless) p.mover = other(p.mover);
    return p;
  }
};

STONEZERO_GAME(Unruly)
