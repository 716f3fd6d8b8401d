// Pig, a game of one die and no board, for two to six players.
#include <stonezero/game.h>

using namespace stonezero;

struct Pig {
  static constexpr int kMostPasses = 40;  // in a row; without a limit, a game need never end
  enum Counters : std::uint8_t { kBanked, kAtStake, kRolling, kPasses };

  struct Position {
    std::array<std::int16_t, 6> banked{};
    std::int16_t at_stake = 0;
    std::uint8_t passes = 0;
    bool rolling = false;  // the die is in the air
    Player mover = Player::kFirst;
  };

  explicit Pig(Options& options)
      : players_(options.number("players", 2, 2, 6)), goal_(options.number("goal", 100, 1, 1000)) {}

  Description describe() const {
    return {.name = "pig",
            .players = {"Red", "Blue", "Green", "Yellow", "Purple", "Orange"},
            .seats = players_,
            .counters = {{"banked", goal_ + 5},
                         {"at-stake", goal_ + 5, /*shared=*/true},
                         {"rolling", 1, /*shared=*/true},
                         {"passes", kMostPasses, /*shared=*/true}},
            .named_moves = {"roll", "hold"},
            .most_moves = 6,
            .rules =
                "Roll the die as often as you dare, and add each roll to your stake. A 1 loses "
                "the stake and ends your turn. Hold to bank it. The first to bank " +
                std::to_string(goal_) + " wins.",
            .hidden = {"rolling", "passes"}};
  }

  Position initial() const { return {}; }
  Player player(const Position& p) const { return p.mover; }

  void annotate(const Position& p, Board& board) const {
    for (int seat = 0; seat < std::min(players_, 6); ++seat) {
      board.set_counter(kBanked, nth_player(seat), p.banked[seat]);
    }
    board.set_counter(kAtStake, p.at_stake);
    board.set_counter(kRolling, p.rolling ? 1 : 0);
    board.set_counter(kPasses, p.passes);
  }

  Position setup(const Board& board, Player mover) const {
    Position p = {.mover = mover};
    for (int seat = 0; seat < players_; ++seat) {
      p.banked[seat] = static_cast<std::int16_t>(board.counter(kBanked, nth_player(seat)));
    }
    p.at_stake = static_cast<std::int16_t>(board.counter(kAtStake));
    p.rolling = board.counter(kRolling) != 0;
    p.passes = static_cast<std::uint8_t>(board.counter(kPasses));
    return p;
  }

  std::string validate(const Position& p) const {
    const int most = p.rolling ? goal_ - 1 : goal_ + 5;
    return total(p) > most ? "no player rolls once they have enough" : "";
  }

  Result result(const Position& p) const {
    for (int seat = 0; seat < players_; ++seat) {
      if (p.banked[seat] >= goal_) return win_for(nth_player(seat));
    }
    return p.passes == kMostPasses ? Result::kDraw : Result::kNone;
  }

  void chances(const Position& p, ChanceList& list) const {
    for (int face = 1; p.rolling && face <= 6; ++face) list.add(face);
  }

  void moves(const Position& p, MoveList& list) const {
    if (total(p) < goal_) list.named("roll");
    list.named("hold");
  }

  Position play(Position p, Move move) const {
    p.rolling = move.is("roll");
    p.passes = move.is("hold") && p.at_stake == 0 ? p.passes + 1 : 0;
    if (p.rolling) return p;
    if (move.is_outcome() && move.outcome > 1) {
      p.at_stake = static_cast<std::int16_t>(p.at_stake + move.outcome);
      return p;
    }
    if (move.is("hold")) p.banked[index(p.mover)] = static_cast<std::int16_t>(total(p));
    p.at_stake = 0;
    p.mover = player_after(p.mover, players_);
    return p;
  }

 private:
  static int total(const Position& p) { return p.banked[index(p.mover)] + p.at_stake; }

  int players_;
  int goal_;
};

STONEZERO_GAME(Pig)
