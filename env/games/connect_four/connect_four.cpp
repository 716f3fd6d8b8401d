// Connect Four, the yardstick. The rules are in docs/rules.md.
#include "env/bitboard/bitboard_game.h"
#include "env/bitboard/planes.h"

namespace stonezero {
namespace {

using contract::Board;
using contract::Stone;

// Squares are 8 * rank + file. The eighth file stays empty, so no line wraps around.
constexpr Bitboard kFloor = 0x7F;
constexpr Bitboard kColumn = 0x010101010101;
constexpr Bitboard kBoard = kFloor * kColumn;
constexpr Bitboard kOddRanks = kFloor * 0x000100010001;  // ranks 1, 3 and 5
constexpr std::array<int, 4> kLineSteps = {1, 7, 8, 9};

constexpr bool has_four(Bitboard stones) {
  Bitboard fours = 0;
  for (const int step : kLineSteps) {
    const Bitboard pairs = stones & (stones >> step);
    fours |= pairs & (pairs >> (2 * step));
  }
  return fours != 0;
}

// The empty squares that would complete a line of `stones`.
constexpr Bitboard winning_squares(Bitboard stones, Bitboard occupied) {
  Bitboard squares = 0;
  for (const int step : kLineSteps) {
    const Bitboard two_below = (stones << step) & (stones << (2 * step));
    const Bitboard two_above = (stones >> step) & (stones >> (2 * step));
    squares |= two_below & ((stones << (3 * step)) | (stones >> step));
    squares |= two_above & ((stones >> (3 * step)) | (stones << step));
  }
  return squares & kBoard & ~occupied;
}

// For each set of files, its columns from the centre out.
constexpr auto kColumnLists = [] {
  std::array<std::array<Action, 8>, kFloor + 1> lists{};
  for (Bitboard files = 0; files <= kFloor; ++files) {
    Action* out = lists[files].data();
    for (const Action column : {3, 2, 4, 1, 5, 0, 6}) {
      if (has(files, column)) *out++ = column;
    }
  }
  return lists;
}();

class ConnectFour {
 public:
  struct Position {
    Bitboard own;  // the mover's
    Bitboard enemy;

    Bitboard occupied() const { return own | enemy; }
    Bitboard playable() const { return ((occupied() << 8) | kFloor) & kBoard & ~occupied(); }
    Bitboard own_wins() const { return winning_squares(own, occupied()); }
    Bitboard enemy_wins() const { return winning_squares(enemy, occupied()); }
  };

  static constexpr std::array<uint8_t, 2> kPlaneLimits = {1, 1};
  // A drop counts as played from its column's third square, in the midst of the board.
  static constexpr std::array<Bitboard, 1> kActionKinds = {kFloor << 16};
  static constexpr auto kSites = sites_of<7>(kActionKinds, 7);
  static constexpr GameInfo kInfo = {
      .name = "connect-four",
      .drops = true,
      .planes = 2,
      .ranks = 6,
      .files = 7,
      .plane_limits = kPlaneLimits,
      .actions = 7,
      .action_kinds = 1,
      .action_sites = kSites,
      .max_legal = 7,
      .features = 5 * 42,
      .feature_planes = 5,
      .max_features = (2 * 42) + 7,
      .feature_version = 1,
      .symmetries = 2,
  };

  static contract::Description describe() {
    return {.name = std::string(kInfo.name),
            .title = "Connect Four",
            .players = {"X", "O"},
            .colours = {"red", "yellow"},
            .files = kInfo.files,
            .ranks = kInfo.ranks,
            .rules =
                "Drop a stone into a column, where it falls as far as it can. The first to have "
                "four in a line, across, up or diagonally, wins. A full board is a draw.",
            .repeats = false,
            .wins_in_one = true};
  }

  static Position initial() { return {0, 0}; }
  static Player player(const Position& p) { return static_cast<Player>(count(p.occupied()) % 2); }

  static Result result(const Position& p) {
    if (has_four(p.enemy)) return win_for(other(player(p)));
    if (has_four(p.own)) return win_for(player(p));  // only in a set-up position
    return p.occupied() == kBoard ? Result::kDraw : Result::kNone;
  }

  static int legal_actions(const Position& p, Action* out) { return columns(p.playable(), out); }

  static std::array<Bitboard, 1> legal_squares(const Position& p) {
    return {~p.occupied() >> 24};  // the top rank's empty squares
  }

  static Position play(const Position& p, Action action) {
    return {p.enemy, p.own | (p.playable() & (kColumn << action))};
  }

  static bool wins_in_one(const Position& p) { return (p.own_wins() & p.playable()) != 0; }

  static void list_features(const Position& p, auto& writer) {
    writer.squares(p.own);
    writer.squares(p.enemy);
    writer.squares(p.own_wins(), Usually<3>());
    writer.squares(p.enemy_wins(), Usually<3>());
    writer.squares(p.playable(), Usually<7>());
  }

  static void observe(const Position& p, auto& planes) {
    planes.squares(p.own);
    planes.squares(p.enemy);
  }

  static Position turned(const Position& p) { return {p.enemy, p.own}; }

  static Position transform(const Position& p, int symmetry) {
    return symmetry == 0 ? p : Position{flip_files(p.own) >> 1, flip_files(p.enemy) >> 1};
  }
  static Action transform(Action action, int symmetry) {
    return symmetry == 0 ? action : static_cast<Action>(6 - action);
  }

  // The stones tell who is to move.
  static Position setup(const Board& board, Player /*mover*/) {
    const Position p = {squares_with(board, Stone(Player::kFirst)),
                        squares_with(board, Stone(Player::kSecond))};
    return player(p) == Player::kFirst ? p : turned(p);
  }

  static Stone at(const Position& p, contract::Square square) {
    if (!has(p.occupied(), bit_of(square))) return {};
    return Stone(has(p.own, bit_of(square)) ? player(p) : other(player(p)));
  }

  static std::string validate(const Position& p) {
    if (Bitboard floating = p.occupied() & ~((p.occupied() << 8) | kFloor); floating != 0) {
      return formatted("board: a stone is floating in column {}", (pop_lowest(floating) % 8) + 1);
    }
    if (count(p.enemy) - count(p.own) == index(player(p))) return "";
    const Position first = player(p) == Player::kFirst ? p : turned(p);
    return formatted("side to move: nobody can be to move with {} X and {} O on the board",
                     count(first.own), count(first.enemy));
  }

  static contract::Move move(const Position& p, Action action) {
    const contract::Square landing = {action, count(p.occupied() & (kColumn << action))};
    return {contract::Move::Form::kPlace, landing, landing};
  }
  static std::string move_text(const Position& /*position*/, contract::Move drop) {
    return std::to_string(drop.to.file + 1);
  }
  static std::string ending(const Position& p) {
    if (result(p) == Result::kDraw) return "The board is full.";
    return formatted("{} has four in a line.", result(p) == Result::kFirstWins ? "X" : "O");
  }
  static std::string summary(const Position& p) {
    return formatted("Empty squares: {}.", count(kBoard & ~p.occupied()));
  }

  static Position draw_setup(Random& random) {
    Position p = initial();
    for (int left = random.between(4, 16); left > 0 && result(p) == Result::kNone; --left) {
      std::array<Action, 7 + kListSlack> actions{};
      p = play(p, actions[random.below(legal_actions(p, actions.data()))]);
    }
    return p;
  }

  static float margin(const Position& /*position*/) { return 0; }

  static int heuristic(const Position& p) {
    const Bitboard own_wins = p.own_wins();
    const Bitboard enemy_wins = p.enemy_wins();
    if ((own_wins & p.playable()) != 0) return 1000;
    if (count(enemy_wins & p.playable()) > 1) return -1000;
    // When the board fills up, odd ranks fall to the first player and even ranks to the second.
    const Bitboard own_ranks = player(p) == Player::kFirst ? kOddRanks : ~kOddRanks;
    return worth(p.own, own_wins, own_ranks) - worth(p.enemy, enemy_wins, ~own_ranks);
  }

  // A win at once, or else a forced block.
  static int tactical_actions(const Position& p, Action* out) {
    const Bitboard wins = p.own_wins() & p.playable();
    return columns(wins != 0 ? wins : p.enemy_wins() & p.playable(), out);
  }

 private:
  // The columns that hold one of `squares`.
  static int columns(Bitboard squares, Action* out) {
    for (const int half : {32, 16, 8}) squares |= squares >> half;
    const Bitboard files = squares & kFloor;
    std::memcpy(out, &kColumnLists[files], sizeof kColumnLists[files]);
    return count(files);
  }

  // Threats, and stones by how many lines pass through their region.
  static int worth(Bitboard stones, Bitboard wins, Bitboard favoured_ranks) {
    constexpr Bitboard kMiddleRanks = kFloor * 0x000001010000;
    constexpr Bitboard kInnerRanks = kFloor * 0x000101010100;
    return (30 * count(wins)) + (50 * count(wins & favoured_ranks)) +
           (4 * count(stones & (kColumn * 0x3E))) + (4 * count(stones & (kColumn * 0x1C))) +
           (6 * count(stones & (kColumn * 0x08))) + (4 * count(stones & kInnerRanks)) +
           (3 * count(stones & kMiddleRanks));
  }
};

}  // namespace

GameEntry connect_four_entry() { return game_entry<ConnectFour>(); }

}  // namespace stonezero
