// One game of backgammon, with no cube, in which only the win counts. Each chequer's move is an
// action. The files are six points, the bar, six points and the tray. White's home is on rank 1.
#include <stonezero/game.h>

using namespace stonezero;

struct Backgammon {
  // Each player numbers the points as they travel, from the bar down to the tray.
  static constexpr int kOff = 0;
  static constexpr int kBar = 25;
  using Points = std::uint32_t;  // a bit for each
  enum Counters : std::uint8_t { kHigh, kLow, kLeft, kOpening };

  struct Position {
    std::array<std::array<std::uint8_t, 26>, 2> chequers{};
    std::uint8_t high = 0;  // the dice that are yet to be played; with one, `low` is 0
    std::uint8_t low = 0;
    std::uint8_t left = 0;  // moves in this turn; with none, the dice are to be rolled
    bool opening = false;
    Player mover = Player::kFirst;
  };

  Description describe() const {
    return {.name = "backgammon",
            .players = {"White", "Black"},
            .files = 14,
            .ranks = 2,
            .kinds = {{"chequer"}},
            .counters = {{"high", 6, /*shared=*/true},
                         {"low", 6, /*shared=*/true},
                         {"left", 4, /*shared=*/true},
                         {"opening", 1, /*shared=*/true}},
            .most_moves = 30,
            .rules =
                "Move a chequer toward your home by each die, or four times for a double. You must "
                "play both dice if you can, and else the higher. Two chequers close a point to the "
                "other side. A lone one that is hit goes to the bar, and must come in again before "
                "any other moves. Once all of yours are home, bear them off. The first to bear off "
                "all fifteen wins. Each player rolls one die to start, and the higher plays both.",
            .most_count = 15,
            .look = "backgammon",
            .hidden = {"high", "low", "left", "opening"}};
  }

  Position initial() const {
    Position p = {.opening = true};
    for (auto& own : p.chequers) own[24] = 2, own[13] = 5, own[8] = 3, own[6] = 5;
    return p;
  }

  Player player(const Position& p) const { return p.mover; }

  Stone at(const Position& p, Square square) const {
    for (const Player side : kSides) {
      const int point = point_of(square, side);
      if (p.chequers[index(side)][point] > 0 && square_of(point, side) == square)
        return Stone(side);
    }
    return {};
  }

  void annotate(const Position& p, Board& board) const {
    for (const Player side : kSides) {
      const auto& own = p.chequers[index(side)];
      for (Points left = with(own, 1); left != 0; left &= left - 1) {
        board.set_count(square_of(std::countr_zero(left), side), own[std::countr_zero(left)]);
      }
    }
    board.set_counter(kHigh, p.high);
    board.set_counter(kLow, p.low);
    board.set_counter(kLeft, p.left);
    board.set_counter(kOpening, p.opening ? 1 : 0);
  }

  Position setup(const Board& board, Player mover) const {
    Position p = {.opening = board.counter(kOpening) != 0, .mover = mover};
    for (const Player side : kSides) {
      for (int point = kOff; point <= kBar; ++point) {
        const Square square = square_of(point, side);
        if (board[square] == Stone(side)) p.chequers[index(side)][point] = board.count(square);
      }
    }
    p.high = board.counter(kHigh), p.low = board.counter(kLow), p.left = board.counter(kLeft);
    return p;
  }

  std::string validate(const Position& p) const {
    for (const auto& own : p.chequers) {
      int total = 0;
      for (const int count : own) total += count;
      if (total != 15) return "each side has 15 chequers, counting those that are off";
    }
    const bool rolled = (p.high > 0) == (p.left > 0) && (p.low > 0) == (p.left > 1);
    const bool fits = p.left > 2 ? p.low == p.high : p.low <= p.high;
    return rolled && fits && (p.left == 0 || !p.opening) ? "" : "no roll leaves these dice";
  }

  Result result(const Position& p) const {
    for (const Player side : kSides) {
      if (p.chequers[index(side)][kOff] == 15) return win_for(side);
    }
    return Result::kNone;
  }

  // An outcome is the two faces as digits. In the opening roll, the first is White's.
  void chances(const Position& p, ChanceList& list) const {
    for (int first = 1; p.left == 0 && first <= 6; ++first) {
      for (int second = 1; second < first; ++second) {
        list.add((10 * first) + second, 2);
        if (p.opening) list.add((10 * second) + first, 2);
      }
      if (!p.opening) list.add(11 * first, 1);
    }
  }

  void moves(const Position& p, MoveList& list) const {
    const Side own(p, p.mover);
    Points by_high = own.sources(p.high);
    Points by_low = p.low == p.high ? 0 : own.sources(p.low);
    if (p.left == 2 && p.low != p.high) {
      const Points high_first = own.followed(p, by_high, p.high, p.low);
      const Points low_first = own.followed(p, by_low, p.low, p.high);
      const bool both = (high_first | low_first) != 0;
      by_low = both || by_high != 0 ? low_first : by_low;
      by_high = both ? high_first : by_high;
      by_low &= ~(by_high & ((2U << p.low) - 1));  // either die bears that chequer off
    }
    for (auto [from, die] : {std::pair(by_high, p.high), {by_low, p.low}}) {
      for (; from != 0; from &= from - 1) {
        const int point = std::countr_zero(from);
        list.step(square_of(point, p.mover), square_of(std::max(point - die, kOff), p.mover));
      }
    }
  }

  void play(Position& p, Move move) const {
    if (move.is_outcome()) {
      const int first = move.outcome / 10;
      const int second = move.outcome % 10;
      if (std::exchange(p.opening, false))
        p.mover = first > second ? Player::kFirst : Player::kSecond;
      p.high = std::max(first, second), p.low = std::min(first, second);
      p.left = first == second ? 4 : 2;
    } else {
      const int from = point_of(move.from, p.mover);
      const int to = point_of(move.to, p.mover);
      auto& theirs = p.chequers[index(other(p.mover))];
      --p.chequers[index(p.mover)][from];
      ++p.chequers[index(p.mover)][to];
      if (to != kOff) theirs[kBar] += std::exchange(theirs[kBar - to], 0);
      if (from - to > p.low) p.high = p.low;
      if (--p.left < 2) p.low = 0;
    }
    const Side own(p, p.mover);
    if (p.left > 0 && (own.sources(p.high) | own.sources(p.low)) != 0) return;
    p.high = p.low = p.left = 0;
    p.mover = other(p.mover);
  }

  std::string outcome_text(const Position& /*position*/, int outcome) const {
    return std::to_string(outcome / 10) + "-" + std::to_string(outcome % 10);
  }

  std::string move_text(const Position& p, Move move) const {
    const int from = point_of(move.from, p.mover);
    const int to = point_of(move.to, p.mover);
    return (from == kBar ? "bar" : std::to_string(from)) + "/" +
           (to == kOff ? "off" : std::to_string(to));
  }

  std::string summary(const Position& p) const {
    std::string text = "Pips: White " + std::to_string(pips(p, Player::kFirst)) + ", Black " +
                       std::to_string(pips(p, Player::kSecond)) + ".";
    for (int i = 0; i < p.left; ++i) {
      text += (i == 0 ? "\nTo play: " : ", ") + std::to_string(i == 0 ? p.high : p.low);
    }
    return p.left > 0 ? text + "." : text;
  }

  std::string ending(const Position& /*position*/) const { return "All fifteen are borne off."; }

  // What players count: the race, the shots at each side's blots, home points and primes.
  void features(const Position& p, Features& out) const {
    const Side own(p, p.mover);
    const Side theirs(p, other(p.mover));
    const int own_back = static_cast<int>(std::bit_width(own.held)) - 1;
    const int their_back = static_cast<int>(std::bit_width(theirs.held)) - 1;
    const bool contact = own_back + their_back > kBar;
    const int rolled = p.left == 0 ? 8 : p.high + ((p.left - 1) * p.low);
    const int own_pips = pips(p, p.mover) - rolled + 4;
    const int their_pips = pips(p, other(p.mover));
    const int lead =
        std::clamp(200 * (their_pips - own_pips) / (own_pips + their_pips + 90), -31, 31);
    out.one_of(32 + lead + (contact ? 64 : 0), 128);
    out.one_of(12 + std::clamp((their_pips - own_pips) / 8, -12, 12), 25);
    for (const auto& [side, rival] : {std::pair(&own, &theirs), {&theirs, &own}}) {
      const int home = std::popcount(rival->closed >> 19);
      for (const Points targets : {side->blots, side->blots >> 13 << 13}) {  // all, and the dearest
        out.one_of(contact ? 1 + ((side->rolls_between(side->held, targets) + 1) / 2) : 0, 20);
      }
      out.one_of(contact ? 1 + home + (7 * static_cast<int>(rival->held >> kBar)) : 0, 15);
      out.one_of(contact ? 1 + (side->escapes() / 2) : 0, 20);
    }
  }

 private:
  static constexpr std::array kSides = {Player::kFirst, Player::kSecond};

  static Points with(const std::array<std::uint8_t, 26>& chequers, int least) {
    Points points = 0;
    for (int point = kOff; point <= kBar; ++point)
      points |= Points{chequers[point] >= least} << point;
    return points;
  }

  // The points as one player sees them.
  struct Side {
    Side(const Position& p, Player side) : held(with(p.chequers[index(side)], 1) & ~1U) {
      const auto& theirs = p.chequers[index(other(side))];
      for (int point = 1; point < kBar; ++point) {
        closed |= Points{theirs[kBar - point] > 1} << point;
        blots |= Points{theirs[kBar - point] == 1} << point;
      }
    }

    // Where a chequer can move from by this die. 0 is no die.
    Points sources(int die) const {
      if (die == 0) return 0;
      const Points from = held >> kBar != 0 ? 1U << kBar : held;
      const Points inside = from & ~(closed << die) & ~((2U << die) - 1);
      if (held >> 7 != 0) return inside;
      return inside | (held >> die != 0 ? held & 1U << die : std::bit_floor(held));
    }

    // Those of `from` that leave the other die playable, or no chequer to play it with.
    Points followed(const Position& p, Points from, int die, int other_die) const {
      Points kept = 0;
      for (; from != 0; from &= from - 1) {
        const int point = std::countr_zero(from);
        Side next = *this;
        if (p.chequers[index(p.mover)][point] == 1) next.held ^= 1U << point;
        if (point > die) next.held |= 1U << (point - die);
        if (next.held == 0 || next.sources(other_die) != 0) kept |= 1U << point;
      }
      return kept;
    }

    // Of the 36 rolls, those that take a chequer from one of these points to one of the others.
    int rolls_between(Points from, Points to) const {
      const auto on = [&](Points points, int die) { return points >> die & ~closed; };
      int rolls = 0;
      for (int a = 1; to != 0 && a <= 6; ++a) {
        const Points once = on(from, a);
        const Points twice = on(once, a);
        rolls += ((once | twice | on(twice, a) | on(on(twice, a), a)) & to) != 0 ? 1 : 0;
        for (int b = 1; b < a; ++b) {
          rolls += ((once | on(from, b) | on(once, b) | on(on(from, b), a)) & to) != 0 ? 2 : 0;
        }
      }
      return rolls;
    }

    // The rolls that take the last chequer past all the closed points just ahead of it.
    int escapes() const {
      const Points last = std::bit_floor(held);
      const Points wall = closed & (last - 1) & ~((last >> 9) - (last >> 9 != 0 ? 1 : 0));
      return wall == 0 ? 36 : rolls_between(last, (1U << std::countr_zero(wall)) - 1);
    }

    Points held;
    Points closed = 0;
    Points blots = 0;  // the other side's
  };

  static int pips(const Position& p, Player side) {
    int total = 0;
    for (int point = 1; point <= kBar; ++point) total += point * p.chequers[index(side)][point];
    return total;
  }

  static constexpr Square square_of(int point, Player side) {
    if (point == kBar) return {6, index(other(side))};
    const int near = point <= 12 ? point : kBar - point;
    return {near > 6 ? 12 - near : 13 - near, index(point <= 12 ? side : other(side))};
  }

  // Either bar or tray counts as the side's own.
  static constexpr int point_of(Square square, Player side) {
    if (square.file == 6) return kBar;
    const int near = square.file < 6 ? 12 - square.file : std::max(13 - square.file, kOff);
    return square.rank == index(side) || near == kOff ? near : kBar - near;
  }
};

STONEZERO_GAME(Backgammon)
