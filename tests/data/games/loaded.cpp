// Each player in turn takes a roll, and the first to 12 wins, with the mistake that its option
// names.
#include <stonezero/game.h>

using namespace stonezero;

struct Loaded {
  struct Position {
    std::array<std::uint8_t, 3> totals{};
    bool rolling = false;
    Player mover = Player::kFirst;
  };

  std::string fault;

  explicit Loaded(Options& options)
      : fault(options.choice("fault", {"none", "rand", "twice", "weight", "number", "seat",
                                       "winner", "skipped", "forgotten", "text", "nameless"})) {}

  Description describe() const {
    return {.name = "loaded",
            .players = {"Ann", "Bob", "Cy"},
            .seats = fault == "nameless" ? 4 : 0,
            .counters = {{"total", 17}, {"rolling", 1, true}},
            .named_moves = {"roll"}};
  }

  Position initial() const { return {}; }
  Player player(const Position& p) const { return p.mover; }

  void annotate(const Position& p, Board& board) const {
    for (int seat = 0; seat < 3; ++seat) board.set_counter(0, nth_player(seat), p.totals[seat]);
    board.set_counter(1, p.rolling && fault != "forgotten" ? 1 : 0);
  }
  Position setup(const Board& board, Player mover) const {
    Position p = {{}, board.counter(1) != 0, mover};
    for (int seat = 0; seat < 3; ++seat) p.totals[seat] = board.counter(0, nth_player(seat));
    return p;
  }

  Result result(const Position& p) const {
    for (int seat = 0; seat < 3; ++seat) {
      if (p.totals[seat] >= 12) return win_for(nth_player(fault == "winner" ? seat + 1 : seat));
    }
    return Result::kNone;
  }

  void chances(const Position& p, ChanceList& list) const {
    for (int face = 1; p.rolling && face <= 6; ++face) {
      list.add(fault == "twice" ? std::max(face, 2) : face, fault == "weight" ? face - 2 : 1);
    }
    if (p.rolling && fault == "number") list.add(-1);
  }
  std::string outcome_text(const Position& /*position*/, int outcome) const {
    return std::to_string(fault == "text" ? outcome / 2 : outcome);
  }
  void moves(const Position& /*position*/, MoveList& list) const { list.named("roll"); }

  Position play(Position p, Move move) const {
    p.rolling = !move.is_outcome() && fault != "rand";
    if (p.rolling) return p;
    // NOLINTNEXTLINE(cert-msc30-c,cert-msc50-cpp,concurrency-mt-unsafe,misc-predictable-rand)
    p.totals[index(p.mover)] += fault == "rand" ? 1 + (std::rand() % 6) : move.outcome;
    p.mover = fault == "skipped" ? other(p.mover) : player_after(p.mover, fault == "seat" ? 4 : 3);
    return p;
  }
};

STONEZERO_GAME(Loaded)
