// Connect Four: the yardstick, and the worked example of docs/adding-a-game.md.
#include "env/bitboard/game_adapter.h"
#include "env/bitboard/planes.h"
#include "env/notation.h"

namespace stonezero {
namespace {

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
      .title = "Connect Four",
      .players = {"X", "O"},
      .file_labels = "1234567",
      .legend = "",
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
  static constexpr std::array<RuleSpec, 0> kOptions = {};

  explicit ConnectFour(const RuleOptions& /*options*/) {}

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

  static void features(const Position& p, auto& writer) {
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

  static Position parse(std::string_view text) {
    const auto fields = position_fields(text, {"board", "side to move"});
    const auto boards = parse_board(fields[0], "XO", kInfo);
    const int side = index(parse_side(fields[1], kSides));
    const Position p = {boards[side], boards[side ^ 1]};
    if (Bitboard floating = p.occupied() & ~((p.occupied() << 8) | kFloor); floating != 0) {
      throw InputError("board: a stone is floating in column {}", (pop_lowest(floating) % 8) + 1);
    }
    if (count(boards[0]) - count(boards[1]) != side) {
      throw InputError("side to move: {} cannot be to move with {} X and {} O on the board",
                       kInfo.players[side], count(boards[0]), count(boards[1]));
    }
    return p;
  }

  static std::string text(const Position& p) {
    const int side = index(player(p));
    return formatted("{} {}",
                     board_text(std::array{p.own, p.enemy}, side == 0 ? "XO" : "OX", kInfo),
                     kSides[side]);
  }
  static std::string move_text(const Position& /*position*/, Action action) {
    return {kInfo.file_labels[action]};
  }
  static std::string summary(const Position& p) {
    return formatted("Empty squares: {}.", count(kBoard & ~p.occupied()));
  }

  static Position random_setup(Random& random) {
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
  static constexpr std::string_view kSides = "xo";

  // The columns that hold one of `squares`, from the centre out.
  static int columns(Bitboard squares, Action* out) {
    int size = 0;
    for (const int column : {3, 2, 4, 1, 5, 0, 6}) {
      out[size] = static_cast<Action>(column);
      size += (squares & (kColumn << column)) != 0 ? 1 : 0;
    }
    return size;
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
