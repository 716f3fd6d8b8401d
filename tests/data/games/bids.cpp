// Players take turns to add 1 or 2 to a total, or to gamble on 0 or 3. Whoever reaches the goal
// wins, and by passing it shares the win among the others. Alone, a player scores what they have
// not spent. It is small enough for brute force, and never repeats a position.
#include <stonezero/game.h>

using namespace stonezero;

struct Bids {
  static constexpr int kMostTurns = 7;

  struct Position {
    std::uint8_t total = 0;
    std::uint8_t turns = 0;
    bool rolling = false;
    Player mover = Player::kFirst;
  };

  explicit Bids(Options& options)
      : players_(options.number("players", 3, 1, 6)),
        goal_(options.number("goal", 5, 2, 9)),
        dice_(options.choice("dice", {"on", "off"}) == "on") {}

  Description describe() const {
    return {.name = "bids",
            .players = {"Ann", "Bob", "Cy", "Di", "Ed", "Flo"},
            .seats = players_,
            .counters = {{"total", 12, true}, {"turns", kMostTurns, true}, {"rolling", 1, true}},
            .named_moves = {"one", "two", "gamble"}};
  }

  Position initial() const { return {}; }
  Player player(const Position& p) const { return p.mover; }

  void annotate(const Position& p, Board& board) const {
    board.set_counter(0, p.total);
    board.set_counter(1, p.turns);
    board.set_counter(2, p.rolling ? 1 : 0);
  }
  Position setup(const Board& board, Player mover) const {
    const auto counter = [&](int which) { return static_cast<std::uint8_t>(board.counter(which)); };
    return {counter(0), counter(1), counter(2) != 0, mover};
  }

  Result result(const Position& p) const {
    if (p.total < goal_) return p.turns == kMostTurns ? Result::kDraw : Result::kNone;
    Result others = Result::kNone;
    for (int seat = 0; seat < players_; ++seat) {
      if (nth_player(seat) != p.mover) others |= win_for(nth_player(seat));
    }
    return p.total == goal_ || players_ == 1 ? win_for(p.mover) : others;
  }
  int score(const Position& p, Player /*side*/) const {
    return p.total == goal_ ? 10 * (kMostTurns + 1 - p.turns) : -p.total;
  }

  void chances(const Position& p, ChanceList& list) const {
    if (!p.rolling) return;
    list.add(0, 1);
    list.add(1, 0);
    list.add(3, 3);
  }
  void moves(const Position& /*position*/, MoveList& list) const {
    list.named("one");
    list.named("two");
    if (dice_) list.named("gamble");
  }

  Position play(Position p, Move move) const {
    p.rolling = move.is("gamble");
    if (p.rolling) return p;
    p.total += move.is_outcome() ? move.outcome : 1 + static_cast<int>(move.is("two"));
    ++p.turns;
    if (p.total < goal_) p.mover = player_after(p.mover, players_);
    return p;
  }

 private:
  int players_;
  int goal_;
  bool dice_;
};

STONEZERO_GAME(Bids)
