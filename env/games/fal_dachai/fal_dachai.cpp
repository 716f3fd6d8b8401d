// Fal Dachai, a game of hops and knight moves on a 7x7 board. The rules are in docs/rules.md.
#include <bit>
#include <cmath>

#include "env/bitboard/game_adapter.h"
#include "env/bitboard/planes.h"
#include "env/games/fal_dachai/prospects.h"
#include "env/notation.h"

namespace stonezero {
namespace fal_dachai {
namespace {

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
      .title = "Fal Dachai",
      .players = {"Red", "White"},
      .file_labels = "abcdefg",
      .legend = "",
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
      .value_scale = 0.25F,
      .draws_have_margins = true,
  };
  static constexpr std::array kOptions = {
      RuleSpec{"move", "own", "own any"},
      RuleSpec{"take", "any", "any orthogonal"},
      RuleSpec{"chain", "optional", "optional forced"},
      RuleSpec{"turn_limit", "200", "", 1, 65'535},  // an observation holds it in two bytes
  };

  explicit FalDachai(const RuleOptions& options)
      : moves_any_(options.at("move") == "any"),
        directions_(options.at("take") == "any" ? 8 : 4),
        may_stop_(options.at("chain") == "optional"),
        turn_limit_(std::stoi(options.at("turn_limit"))) {}

  static Position initial() {
    constexpr Bitboard kRow = 0x3E;
    return {{kRow << 8, kRow << 40}, {{{3, 0, 0}, {3, 0, 0}}}, 0, kNoSquare, 0};
  }
  static Player player(const Position& p) { return static_cast<Player>(p.side); }

  Result result(const Position& p) const {
    if (p.reserves[0].home == kHomeToWin) return Result::kFirstWins;
    if (p.reserves[1].home == kHomeToWin) return Result::kSecondWins;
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

  void features(const Position& p, auto& writer) const {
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

  Position parse(std::string_view text) const {
    const auto fields =
        position_fields(text, {"board", "side to move", "Red's hand,bank,home",
                               "White's hand,bank,home", "chain square", "turn count"});
    const auto boards = parse_board(fields[0], kLetters, kInfo);
    Position p = {{boards[0], boards[1]}, {}, 0, kNoSquare, 0};
    p.side = static_cast<uint8_t>(parse_side(fields[1], kSides));
    for (const int side : {0, 1}) {
      p.reserves[side] = parse_reserve(fields[2 + side], kInfo.players[side], count(boards[side]));
    }
    if (p.reserves[0].home == kHomeToWin && p.reserves[1].home == kHomeToWin) {
      throw InputError("home: both players have three stones home");
    }
    if (fields[4] != "-") {
      p.chain = static_cast<uint8_t>(parse_square(fields[4], kInfo).value_or(kNoSquare));
      if (exposed(p, bit(p.chain) & p.own(), p.enemy()) == 0) {
        throw InputError(
            "chain square: {} must be '-' or hold a stone of the mover's with a take to make",
            quote(fields[4]));
      }
    }
    const auto turns = parse_integer(fields[5]);
    if (!turns || *turns < 0 || *turns > turn_limit_) {
      throw InputError("turn count: expected a number from 0 to turn_limit ({}), found {}",
                       turn_limit_, quote(fields[5]));
    }
    p.turns = *turns;
    return p;
  }

  static std::string text(const Position& p) {
    std::string text = formatted("{} {}", board_text(p.stones, kLetters, kInfo), kSides[p.side]);
    for (const Reserve& r : p.reserves) text += formatted(" {},{},{}", +r.hand, +r.bank, +r.home);
    return formatted("{} {} {}", text, p.in_chain() ? square_name(p.chain) : "-", p.turns);
  }

  static std::string move_text(const Position& /*position*/, Action action) {
    const Move& move = kTables.moves[action];
    if (action < kFirstKnightMove) return formatted("@{}", square_name(move.to));
    if (action < kFirstTake) return square_name(move.from) + square_name(move.to);
    if (action < kStop) return square_name(move.from) + "x" + square_name(move.taken);
    return action == kStop ? "stop" : "pass";
  }

  std::string summary(const Position& p) const {
    std::string text;
    for (const int side : {0, 1}) {
      const Reserve& r = p.reserves[side];
      text += formatted("{}: hand {}, bank {}, home {}. ", kInfo.players[side], +r.hand, +r.bank,
                        +r.home);
    }
    text += formatted("Turns left: {}.", turns_left(p));
    return p.in_chain() ? formatted("{} {} may take again.", text, square_name(p.chain)) : text;
  }

  // Careful games from the start seldom reach takes and edges, so these begin among them.
  Position random_setup(Random& random) const {
    Position p = {{}, {}, static_cast<uint8_t>(random.below(2)), kNoSquare, 0};
    for (const int side : {0, 1}) {
      const int home = random.below(kHomeToWin);
      const int placed = random.between(2, kStones - home);
      const int bank = random.between(0, kStones - home - placed);
      const Bitboard area = random.below(2) == 0 ? kBoard : kInterior;
      p.stones[side] = random_squares(area & ~p.occupied(), placed, random);
      p.reserves[side] = {static_cast<uint8_t>(kStones - home - placed - bank),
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
      constexpr std::array<int, kStones + 1> kScarcity = {0, 150, 50, 15};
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
  static constexpr std::string_view kLetters = "RW";
  static constexpr std::string_view kSides = "rw";

  static Reserve parse_reserve(std::string_view text, std::string_view colour, int on_board) {
    const std::string field = formatted("{}'s hand,bank,home: ", colour);
    std::vector<uint8_t> counts;
    const auto parts = split(text, ',');
    for (const std::string_view part : parts) {
      const auto number = parse_integer(part);
      if (parts.size() != 3 || !number || *number < 0 || *number > kStones) {
        throw InputError("{}expected three counts from 0 to 8, found {}", field, quote(text));
      }
      counts.push_back(static_cast<uint8_t>(*number));
    }
    if (counts[2] > kHomeToWin) throw InputError("{}more than three stones are home", field);
    const int total = on_board + counts[0] + counts[1] + counts[2];
    if (total != kStones) {
      throw InputError("{}with {} on the board the stones add up to {}, not 8", field, on_board,
                       total);
    }
    return {counts[0], counts[1], counts[2]};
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
};

}  // namespace
}  // namespace fal_dachai

GameEntry fal_dachai_entry() { return game_entry<fal_dachai::FalDachai>(); }

}  // namespace stonezero
