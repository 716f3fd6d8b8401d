// Fal Dachai, a game of hops and knight moves on a 7x7 board. The rules are in docs/rules.md.
#include <bit>
#include <cmath>

#include "env/bitboard/bitboard_game.h"
#include "env/bitboard/planes.h"
#include "env/games/fal_dachai/prospects.h"

namespace stonezero {
namespace fal_dachai {
namespace {

using contract::Board;
using contract::Stone;

enum Counter : uint8_t { kHand, kBank, kHome };
constexpr int kChainMark = 0;

constexpr Bitboard kCentre = 0x0000001C1C1C0000;
constexpr int kClockSteps = 13;

class FalDachai {
 public:
  using Position = fal_dachai::Position;

  static constexpr std::array<uint8_t, 11> kPlaneLimits = {1, 1, 1, 8, 8, 3, 8, 8, 3, 255, 255};
  static constexpr auto kActionKinds = kTables.kinds;
  static constexpr auto kSites = sites_of<kActions>(kActionKinds, 7);
  static constexpr GameInfo kInfo = {
      .name = "fal-dachai",
      .planes = 11,
      .ranks = 7,
      .files = 7,
      .plane_limits = kPlaneLimits,
      .actions = kActions,
      .action_kinds = kActionKinds.size(),
      .action_sites = kSites,
      .max_legal = 33 + (16 * 8) + (8 * 8) + 1,  // placements, knight moves, takes, pass
      .features = (11 * 49) + (2 * (9 + 9 + 9 + 3)) + kClockSteps + (2 * ((6 * 4) + 8)),
      .feature_planes = 11,
      .max_features = 16 + 16 + 1 + (2 * (49 + 49 + 8)) + 8 + 1 + 14,
      .feature_version = 1,
      .symmetries = 8,
      .draws_have_margins = true,
  };

  explicit FalDachai(contract::Options& options)
      : moves_any_(options.choice("move", {"own", "any"}) == "any"),
        directions_(options.choice("take", {"any", "orthogonal"}) == "any" ? 8 : 4),
        may_stop_(options.choice("chain", {"optional", "forced"}) == "optional"),
        // An observation holds it in two bytes.
        turn_limit_(options.number("turn_limit", 200, 1, 65'535)),
        home_to_win_(options.number("home", 3, 1, 3)),
        stones_(kStonesPlaced + options.number("hand", 3, 0, 3)) {}

  contract::Description describe() const {
    return {.name = std::string(kInfo.name),
            .title = "Fal Dachai",
            .players = {kPlayers[0], kPlayers[1]},
            .files = kInfo.files,
            .ranks = kInfo.ranks,
            .counters = {{"hand", kMostStones}, {"bank", kMostStones}, {"home", kMostStones}},
            .marks = {"chain"},
            .named_moves = {"stop", "pass"},
            .turn_limit = turn_limit_,
            .value_scale = 0.25};
  }

  Position initial() const {
    constexpr Bitboard kRow = 0x3E;
    const Reserve reserve = {static_cast<uint8_t>(stones_ - kStonesPlaced), 0, 0};
    return {{kRow << 8, kRow << 40}, {reserve, reserve}, 0, kNoSquare, 0};
  }
  static Player player(const Position& p) { return static_cast<Player>(p.side); }

  Result result(const Position& p) const {
    if (p.reserves[0].home == home_to_win_) return Result::kFirstWins;
    if (p.reserves[1].home == home_to_win_) return Result::kSecondWins;
    if (p.occupied() == 0) return Result::kDraw;
    if (p.stones[0] == 0) return Result::kSecondWins;
    if (p.stones[1] == 0) return Result::kFirstWins;
    if (turns_left(p) == 0) return Result::kDraw;
    return can_act(p) ? Result::kNone : win_for(other(player(p)));
  }

  int legal_actions(const Position& p, Action* out) const {
    int size = tactical_actions(p, out);
    if (p.in_chain()) {
      if (may_stop_) out[size++] = kStop;
      return size;
    }
    const Bitboard empty = kBoard & ~p.occupied();
    for (Bitboard movers = knights(p); movers != 0;) {
      const Square& square = kTables.squares[pop_lowest(movers)];
      for (int i = 0; i < 8; ++i) {
        out[size] = square.knight_moves[i];
        size += has(empty, square.knight_targets[i]) ? 1 : 0;
      }
    }
    if (p.reserves[p.side].hand > 0) {
      for (Bitboard rest = empty; rest != 0;) out[size++] = placement(pop_lowest(rest));
    }
    if (p.reserves[p.side].bank > 0) out[size++] = kPass;
    return size;
  }

  Kinds legal_squares(const Position& p) const {
    const auto all_if = [](bool condition) { return 0 - static_cast<Bitboard>(condition); };
    const Bitboard unchained = all_if(!p.in_chain());
    const Bitboard empty = ~p.occupied();
    Kinds squares = {empty & unchained & all_if(p.reserves[p.side].hand > 0)};
    for (int direction = 0; direction < 8; ++direction) {
      squares[kFirstKnightKind + direction] =
          knights(p) & unchained & shift(empty, -kKnightSteps[direction]);
      const int back = -kTakeSteps[direction];
      squares[kFirstTakeKind + direction] = takers(p) & all_if(direction < directions_) &
                                            shift(p.enemy() & ~shift(p.occupied(), back), back);
    }
    squares[kStopKind] = ~unchained & all_if(may_stop_);
    squares[kPassKind] = unchained & all_if(p.reserves[p.side].bank > 0);
    return squares;
  }

  Position play(Position p, Action action) const {
    const Move& move = kTables.moves[action];
    Reserve& reserve = p.reserves[p.side];
    if (action < kFirstKnightMove) {
      p.stones[p.side] |= bit(move.to);
      --reserve.hand;
    } else if (action < kFirstTake) {
      p.stones[has(p.stones[0], move.from) ? 0 : 1] ^= bit(move.from) | bit(move.to);
    } else if (action < kStop) {
      const Bitboard landed = bit(move.to) & kBoard;
      p.stones[p.side] ^= bit(move.from) | landed;
      p.stones[p.side ^ 1] ^= bit(move.taken);
      ++p.reserves[p.side ^ 1].bank;
      if (landed == 0) ++reserve.home;
      p.chain = move.to;
      if (exposed(p, landed, p.enemy()) != 0) return p;
    } else if (action == kPass) {
      reserve.hand += reserve.bank;
      reserve.bank = 0;
    }
    p.chain = kNoSquare;
    p.side ^= 1;
    ++p.turns;
    return p;
  }

  void list_features(const Position& p, auto& writer) const {
    writer.squares(p.own(), Usually<8>());
    writer.squares(p.enemy(), Usually<8>());
    writer.squares(bit(p.chain), Usually<1>());
    writer.squares(exposed(p, p.enemy(), p.own()), Usually<3>());
    writer.squares(exposed(p, takers(p), p.enemy()), Usually<3>());
    std::array<Prospects, 2> all{};
    for (int i = 0; i < 2; ++i) {
      all[i] = prospects(p, p.side ^ i, directions_);
      writer.squares(all[i].attacks, Usually<4>());
      writer.squares(all[i].forks, Usually<2>());
      writer.squares(all[i].trapped, Usually<2>());
    }
    for (const int side : {int{p.side}, p.side ^ 1}) {
      writer.one_of(count(p.stones[side]), 9);
      writer.one_of(p.reserves[side].hand, 9);
      writer.one_of(p.reserves[side].bank, 9);
      writer.one_of(p.reserves[side].home, 3);
    }
    // Half-octaves of the turns left: exact near the end, where it matters. The last step is
    // for 64 and more, so that short training games teach all that long ones need.
    const uint64_t left = turns_left(p);
    writer.one_of(static_cast<int>(std::bit_width(left * left)) - 1, kClockSteps);
    for (int i = 0; i < 2; ++i) {
      for (const Bitboard board : {all[i].prey, all[i].ways_home, all[i].attacks, all[i].forks,
                                   all[i].trapped, p.stones[p.side ^ i] & ~kInterior}) {
        writer.one_of(count(board), 4);
      }
      writer.one_of(count(all[i].havens) / 2, 8);
    }
  }

  void observe(const Position& p, auto& planes) const {
    for (const Bitboard board : {p.own(), p.enemy(), bit(p.chain)}) planes.squares(board);
    const Reserve& own = p.reserves[p.side];
    const Reserve& enemy = p.reserves[p.side ^ 1];
    for (const uint8_t value :
         {own.hand, own.bank, own.home, enemy.hand, enemy.bank, enemy.home,
          static_cast<uint8_t>(turns_left(p) % 256), static_cast<uint8_t>(turns_left(p) / 256)}) {
      planes.fill(value);
    }
  }

  static Position turned(Position p) {
    p.side ^= 1;
    return p;
  }

  static Position transform(Position p, int symmetry) {
    for (Bitboard& board : p.stones) {
      Bitboard image = 0;
      while (board != 0) image |= bit(transform_square(pop_lowest(board), symmetry));
      board = image;
    }
    p.chain = transform_square(p.chain, symmetry);
    return p;
  }

  static Action transform(Action action, int symmetry) {
    if (action >= kStop) return action;
    const Move& move = kTables.moves[action];
    const Move image = {transform_square(move.from, symmetry), transform_square(move.to, symmetry),
                        transform_square(move.taken, symmetry)};
    return static_cast<Action>(std::ranges::find(kTables.moves, image) - kTables.moves.begin());
  }

  static Position setup(const Board& board, Player mover) {
    Position p = {{}, {}, static_cast<uint8_t>(mover), kNoSquare, 0};
    for (const Player side : {Player::kFirst, Player::kSecond}) {
      const auto count_of = [&](Counter which) {
        return static_cast<uint8_t>(board.counter(which, side));
      };
      p.stones[index(side)] = squares_with(board, Stone(side));
      p.reserves[index(side)] = {count_of(kHand), count_of(kBank), count_of(kHome)};
    }
    if (const auto chain = board.marked_square(kChainMark)) p.chain = bit_of(*chain);
    p.turns = board.data().turns;
    return p;
  }

  static Stone at(const Position& p, contract::Square square) {
    if (!has(p.occupied(), bit_of(square))) return {};
    return Stone(has(p.stones[0], bit_of(square)) ? Player::kFirst : Player::kSecond);
  }

  static void annotate(const Position& p, Board& board) {
    for (int seat = 0; seat < 2; ++seat) {
      const Player side = nth_player(seat);
      const Reserve& reserve = p.reserves[seat];
      board.set_counter(kHand, side, reserve.hand);
      board.set_counter(kBank, side, reserve.bank);
      board.set_counter(kHome, side, reserve.home);
    }
    if (p.in_chain()) board.mark(kChainMark, square_of(p.chain));
    board.data().turns = static_cast<int>(p.turns);
  }

  std::string validate(const Position& p) const {
    for (const int side : {0, 1}) {
      const Reserve& r = p.reserves[side];
      const std::string field = formatted("{}'s hand,bank,home", kPlayers[side]);
      const int total = count(p.stones[side]) + r.hand + r.bank + r.home;
      if (r.home > home_to_win_) {
        return formatted("{}: more than {} {} home", field, winning_stones(),
                         home_to_win_ == 1 ? "is" : "are");
      }
      if (total == stones_) continue;
      return formatted("{}: with {} on the board the stones add up to {}, not {}", field,
                       count(p.stones[side]), total, stones_);
    }
    if (p.reserves[0].home == home_to_win_ && p.reserves[1].home == home_to_win_) {
      return formatted("home: both players have {} home", winning_stones());
    }
    if (!p.in_chain() || exposed(p, bit(p.chain) & p.own(), p.enemy()) != 0) return "";
    return formatted(
        "chain square: '{}' must be '-' or hold a stone of the mover's with a take to make",
        square_name(square_of(p.chain)));
  }

  // A take is a step onto the stone that is taken, since the landing square may be off the board.
  static contract::Move move(const Position& /*position*/, Action action) {
    using Form = contract::Move::Form;
    const Move& way = kTables.moves[action];
    if (action >= kStop) return {.form = Form::kNamed, .name = action == kStop ? "stop" : "pass"};
    if (action < kFirstKnightMove) return {Form::kPlace, square_of(way.to), square_of(way.to)};
    return {Form::kStep, square_of(way.from), square_of(action < kFirstTake ? way.to : way.taken)};
  }

  static std::string move_text(const Position& /*position*/, contract::Move chosen) {
    if (chosen.is_place()) return "@" + square_name(chosen.to);
    if (!chosen.is_step()) return std::string(chosen.name);
    return square_name(chosen.from) + (is_take(chosen) ? "x" : "") + square_name(chosen.to);
  }

  static contract::Path path(const Position& /*position*/, contract::Move chosen) {
    if (chosen.is_place()) return {.from_hand = true, .to = chosen.to};
    if (!chosen.is_step()) return {};
    if (!is_take(chosen)) return {.from = chosen.from, .to = chosen.to};
    return {.from = chosen.from, .over = chosen.to, .to = chosen.to + (chosen.to - chosen.from)};
  }

  std::string ending(const Position& p) const {
    if (result(p) == Result::kDraw) {
      return p.occupied() == 0 ? "The board is empty." : "The turn limit was reached.";
    }
    const int winner = result(p) == Result::kFirstWins ? 0 : 1;
    if (p.reserves[winner].home == home_to_win_) {
      return formatted("{} has {} home.", kPlayers[winner], winning_stones());
    }
    return formatted("{} has no {}.", kPlayers[winner ^ 1],
                     p.stones[winner ^ 1] == 0 ? "stone on the board" : "legal move");
  }

  std::string summary(const Position& p) const {
    std::string text;
    for (const int side : {0, 1}) {
      const Reserve& r = p.reserves[side];
      text +=
          formatted("{}: hand {}, bank {}, home {}.\n", kPlayers[side], +r.hand, +r.bank, +r.home);
    }
    text += formatted("Turns left: {}.", turns_left(p));
    return p.in_chain() ? formatted("{}\n{} may take again.", text, square_name(square_of(p.chain)))
                        : text;
  }

  // Careful games from the start seldom reach takes and edges, so these begin among them.
  Position draw_setup(Random& random) const {
    Position p = {{}, {}, static_cast<uint8_t>(random.below(2)), kNoSquare, 0};
    for (const int side : {0, 1}) {
      const int home = random.below(home_to_win_);
      const int placed = random.between(2, stones_ - home);
      const int bank = random.between(0, stones_ - home - placed);
      const Bitboard area = random.below(2) == 0 ? kBoard : kInterior;
      p.stones[side] = random_squares(area & ~p.occupied(), placed, random);
      p.reserves[side] = {static_cast<uint8_t>(stones_ - home - placed - bank),
                          static_cast<uint8_t>(bank), static_cast<uint8_t>(home)};
    }
    p.turns = std::max(0, turn_limit_ - random.between(10, 70));
    return p;
  }

  static float margin(const Position& p) {
    // Banked stones come back and homes are for good. The scale keeps any lead well short of a win.
    const int homes = p.reserves[p.side].home - p.reserves[p.side ^ 1].home;
    const auto lead =
        static_cast<float>(material(p, p.side) - material(p, p.side ^ 1) + (200 * homes));
    return lead / (std::abs(lead) + 1200);
  }

  static int heuristic(const Position& p) {
    const auto worth = [&](int side) {
      // A stone on the edge offers the opponent a way home, and the last stones must not fall.
      constexpr std::array<int, kMostStones + 1> kScarcity = {0, 150, 50, 15};
      const Bitboard stones = p.stones[side];
      return material(p, side) - (25 * count(stones & ~kInterior)) + (4 * count(stones & kCentre)) -
             kScarcity[count(stones)];
    };
    return worth(p.side) - worth(p.side ^ 1);
  }

  // Every take.
  int tactical_actions(const Position& p, Action* out) const {
    int size = 0;
    for (int direction = 0; direction < directions_; ++direction) {
      for (Bitboard victims = p.victims(takers(p), p.enemy(), direction); victims != 0;) {
        out[size++] = kTables.squares[pop_lowest(victims) - kTakeSteps[direction]].takes[direction];
      }
    }
    return size;
  }

 private:
  static constexpr std::array kPlayers = {"Red", "White"};

  static bool is_take(contract::Move step) {
    return std::ranges::count(contract::kEightWays, step.to - step.from) > 0;
  }

  const char* winning_stones() const {
    return std::array{"one stone", "two stones", "three stones"}[home_to_win_ - 1];
  }

  static int material(const Position& p, int side) {
    const Reserve& r = p.reserves[side];
    return (100 * count(p.stones[side])) + (75 * r.hand) + (35 * r.bank) + (300 * r.home);
  }

  static Bitboard takers(const Position& p) { return p.in_chain() ? bit(p.chain) : p.own(); }
  Bitboard knights(const Position& p) const { return moves_any_ ? p.occupied() : p.own(); }
  uint64_t turns_left(const Position& p) const { return turn_limit_ - p.turns; }

  // Those of `prey` that one of `hunters` can take.
  Bitboard exposed(const Position& p, Bitboard hunters, Bitboard prey) const {
    Bitboard found = 0;
    for (int direction = 0; direction < 8; ++direction) {  // a fixed count, so that it unrolls
      if (direction < directions_) found |= p.victims(hunters, prey, direction);
    }
    return found;
  }

  bool can_act(const Position& p) const {
    if (p.reserves[p.side].hand + p.reserves[p.side].bank > 0) return true;
    for (Bitboard movers = knights(p); movers != 0;) {
      for (const int target : kTables.squares[pop_lowest(movers)].knight_targets) {
        if (has(kBoard & ~p.occupied(), target)) return true;
      }
    }
    return exposed(p, p.own(), p.enemy()) != 0;
  }

  bool moves_any_;
  int directions_;  // how many of kTakeSteps a take may use
  bool may_stop_;
  int turn_limit_;
  int home_to_win_;
  int stones_;  // of each colour
};

}  // namespace
}  // namespace fal_dachai

GameEntry fal_dachai_entry() { return game_entry<fal_dachai::FalDachai>(); }

}  // namespace stonezero
