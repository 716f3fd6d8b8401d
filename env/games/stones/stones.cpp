// Stones!, a race on an 8x8 board. The rules are in docs/rules.md.
#include "env/bitboard/bitboard_game.h"
#include "env/bitboard/planes.h"
#include "env/games/stones/prospects.h"

namespace stonezero {
namespace stones {
namespace {

using contract::Board;
using contract::Stone;

constexpr int kTempoSteps = 32;
constexpr int kPinned = 1;  // a kind of stone

class Stones {
 public:
  using Position = stones::Position;

  static constexpr std::array<uint8_t, 4> kPlaneLimits = {1, 1, 1, 1};
  static constexpr auto kActionKinds = kTables.kinds;
  static constexpr auto kSites = sites_of<kActions>(kActionKinds, 8);
  static constexpr GameInfo kInfo = {
      .name = "stones",
      .legend = "Small letters are pinned stones.",
      .planes = 4,
      .ranks = 8,
      .files = 8,
      .plane_limits = kPlaneLimits,
      .actions = kActions,
      .action_kinds = kActionKinds.size(),
      .action_sites = kSites,
      .max_legal = 8 * 9,
      .features = (12 * 64) + (2 * (9 + 9)) + (2 * (9 + 9 + 4 + 4 + kTempoSteps)),
      .feature_planes = 12,
      .max_features = 16 + (2 * (16 + 8)) + 14,
      .feature_version = 1,
      .symmetries = 2,
  };

  explicit Stones(contract::Options& options)
      : ends_at_once_(options.choice("end", {"on-turn", "at-once"}) == "at-once") {}

  static contract::Description describe() {
    return {.name = std::string(kInfo.name),
            .title = "Stones!",
            .players = {kPlayers[0], kPlayers[1]},
            .files = kInfo.files,
            .ranks = kInfo.ranks,
            .kinds = {{"stone", "WB"}, {"pinned", "wb", "×"}},
            .repeats = false};
  }

  static Position initial() { return {kNearRank, kFarRank, 0, 0}; }
  static Player player(const Position& p) { return static_cast<Player>(p.side); }

  Result result(const Position& p) const {
    if (can_move(p) && (!ends_at_once_ || can_move(p.turned()))) return Result::kNone;
    const int lead = p.score() - p.turned().score();
    if (lead == 0) return Result::kDraw;
    return win_for(lead > 0 ? player(p) : other(player(p)));
  }

  static int legal_actions(const Position& p, Action* out) { return generate<true>(p, out); }

  static std::array<Bitboard, kTables.kinds.size()> legal_squares(const Position& p) {
    std::array<Bitboard, kTables.kinds.size()> squares{};
    for (const int direction : {0, 1}) {
      Bitboard sliders = p.free();  // those with nothing in their way so far
      Bitboard jumpers = 0;         // those that have just met a stone to jump
      for (int distance = 1; distance <= kFarthest; ++distance) {
        const int way = distance * kSteps[direction];
        squares[kind_of(direction, distance)] = (sliders | jumpers) & (p.empty() >> way);
        jumpers = sliders & (p.jumpable() >> way);
        sliders &= p.empty() >> way;
      }
    }
    for (const int direction : {2, 3}) {
      const int back = -kSteps[direction];
      squares[kind_of(direction, 2)] =
          p.free() & shift(p.jumpable(), back) & shift(p.empty(), 2 * back);
    }
    return squares;
  }

  static Position play(Position p, Action action) {
    const Move& move = kTables.moves[action];
    p.pinned ^= move.over & ~p.empty();
    p.own ^= bit(move.from) | bit(move.to);
    return p.turned();
  }

  static void list_features(const Position& p, auto& writer) {
    for (const Bitboard board : kinds(p)) writer.squares(board, Usually<8>());
    const std::array<Position, 2> sides = {p, p.turned()};
    std::array<Prospects, 2> all{};
    for (int i = 0; i < 2; ++i) {
      all[i] = prospects(sides[i]);
      for (const Bitboard board : {all[i].pins, all[i].frees, all[i].scorers, all[i].stuck}) {
        writer.squares(i == 0 ? board : flip_ranks(board), Usually<3>());
      }
    }
    for (const Position& side : sides) {
      writer.one_of(side.score(), 9);
      writer.one_of(count(side.free() & ~kFarRank), 9);
    }
    for (int i = 0; i < 2; ++i) {
      writer.one_of(count(all[i].scorers), 9);
      writer.one_of(count(all[i].stuck), 9);
      writer.one_of(count(all[i].pins), 4);
      writer.one_of(count(all[i].frees), 4);
      writer.one_of(ranks_to_go(sides[i].free() & ~all[i].stuck), kTempoSteps);
    }
  }

  static void observe(const Position& p, auto& planes) {
    for (const Bitboard board : kinds(p)) planes.squares(board);
  }

  static Position turned(const Position& p) { return p.turned(); }

  static Position transform(const Position& p, int symmetry) {
    if (symmetry == 0) return p;
    return {flip_files(p.own), flip_files(p.enemy), flip_files(p.pinned), p.side};
  }

  static Action transform(Action action, int symmetry) {
    const Move& move = kTables.moves[action];
    const int mirror = 7 * symmetry;
    // NOLINTNEXTLINE(readability-qualified-auto): only some libraries make it a pointer
    const auto image = std::ranges::find_if(kTables.moves, [&](const Move& each) {
      return each.from == (move.from ^ mirror) && each.to == (move.to ^ mirror);
    });
    return static_cast<Action>(image - kTables.moves.begin());
  }

  static Position setup(const Board& board, Player mover) {
    const auto stones = [&](Player owner, int kind) {
      return squares_with(board, Stone(owner, kind));
    };
    const Bitboard white_pinned = stones(Player::kFirst, kPinned);
    const Bitboard black_pinned = stones(Player::kSecond, kPinned);
    const Position p = {stones(Player::kFirst, 0) | white_pinned,
                        stones(Player::kSecond, 0) | black_pinned, white_pinned | black_pinned, 0};
    return mover == Player::kFirst ? p : p.turned();
  }

  static Stone at(const Position& p, contract::Square square) {
    const int place = bit_of(square) ^ flip(p);
    if (has(p.empty(), place)) return {};
    return Stone(has(p.own, place) ? player(p) : other(player(p)),
                 has(p.pinned, place) ? kPinned : 0);
  }

  static std::string validate(const Position& p) {
    for (const int side : {0, 1}) {
      const int stones = count(side == index(player(p)) ? p.own : p.enemy);
      if (stones <= 8) continue;
      return formatted("board: too many stones: {} has {}, and 8 is the most", kPlayers[side],
                       stones);
    }
    return "";
  }

  static contract::Move move(const Position& p, Action action) {
    const Move& way = kTables.moves[action];
    return {contract::Move::Form::kStep, square_of(way.from ^ flip(p)),
            square_of(way.to ^ flip(p))};
  }

  static contract::Path path(const Position& p, contract::Move step) {
    const auto [files, ranks] = step.to - step.from;
    const auto last =
        step.to - contract::Offset{std::clamp(files, -1, 1), std::clamp(ranks, -1, 1)};
    const bool jumps = last != step.from && !at(p, last).empty();
    return {.from = step.from, .over = jumps ? std::optional(last) : std::nullopt, .to = step.to};
  }

  static int score(const Position& p, Player whose) {
    return whose == player(p) ? p.score() : p.turned().score();
  }

  std::string ending(const Position& p) const {
    const auto [low, high] = std::ranges::minmax({p.score(), p.turned().score()});
    return formatted("{} has no move left, and the score is {} to {}.",
                     ends_at_once_ ? "One side" : kPlayers[p.side], high, low);
  }

  static Position draw_setup(Random& random) {
    Position p = {random_squares(~kFarRank, 8, random), 0, 0, random.next() & 1};
    p.enemy = random_squares(~kNearRank & ~p.own, 8, random);
    p.pinned = random_squares(p.own | p.enemy, random.between(0, 4), random);
    return p;
  }

  static float margin(const Position& p) {
    return static_cast<float>(p.score() - p.turned().score()) / 9;
  }

  static int heuristic(const Position& p) { return worth(p) - worth(p.turned()); }

  // Every jump: each pins an opponent or frees an ally.
  static int tactical_actions(const Position& p, Action* out) { return generate<false>(p, out); }

 private:
  static constexpr std::array kPlayers = {"White", "Black"};

  // Turns a square of the mover's board into the real one, and back.
  static int flip(const Position& p) { return p.side == 0 ? 0 : 56; }

  static std::array<Bitboard, 4> kinds(const Position& p) {
    return {p.free(), p.own & p.pinned, p.enemy & ~p.pinned, p.enemy & p.pinned};
  }

  static bool can_move(const Position& p) {
    Bitboard targets = step(p.free(), 0) | step(p.free(), 1);
    if ((targets & p.empty()) != 0) return true;
    for (int direction = 0; direction < 4; ++direction) {
      targets |= step(step(p.free(), direction) & p.jumpable(), direction);
    }
    return (targets & p.empty()) != 0;
  }

  // Without branches: every candidate is written, and the count passes over the legal ones.
  template <bool WithSlides>
  static int generate(const Position& p, Action* out) {
    const Bitboard empty = p.empty();
    std::array<Bitboard, 4> hurdles{};  // by direction: stones to jump, with room behind them
    for (int direction = 0; direction < 4; ++direction) {
      hurdles[direction] = shift(step(p.jumpable(), direction) & empty, -kSteps[direction]);
    }
    int size = 0;
    for (Bitboard movers = p.free(); movers != 0;) {
      const int from = pop_lowest(movers);
      const Square& square = kTables.squares[from];
      for (const int direction : {0, 1}) {
        const Bitboard blockers = square.diagonals[direction] & ~empty;
        const Bitboard nearest = blockers & (0 - blockers);
        const int slides = count(square.diagonals[direction] & (nearest - 1));
        const Action* actions = square.diagonal_actions[direction].data();
        if constexpr (WithSlides) {
          std::memcpy(out + size, actions, kListSlack * sizeof(Action));
          size += slides;
        }
        out[size] = actions[slides + 1];
        size += (nearest & hurdles[direction]) != 0 ? 1 : 0;
      }
      for (const int direction : {2, 3}) {
        out[size] = square.side_jumps[direction - 2];
        size += (step(bit(from), direction) & hurdles[direction]) != 0 ? 1 : 0;
      }
    }
    return size;
  }

  // What the stones of the side going up are worth. The weights were tuned by matches: a runner
  // is worth less as it advances, since it has fewer moves and jumps left.
  static int worth(const Position& p) {
    const Bitboard runners = p.free() & ~kFarRank;
    Bitboard reach = 0;  // squares that a runner can slide to
    for (const int direction : {0, 1}) {
      Bitboard front = runners;
      for (int distance = 1; distance < 8; ++distance) {
        front = step(front, direction) & p.empty();
        reach |= front;
      }
    }
    const int advance = count(runners & 0xFF00FF00FF00FF00) +
                        (2 * count(runners & 0xFFFF0000FFFF0000)) +
                        (4 * count(runners & 0xFFFFFFFF00000000));
    return (100 * count(runners)) - (10 * advance) + (180 * p.score()) + count(reach) +
           (45 * count(reach & kFarRank)) + (20 * count(p.own & p.pinned & kFarRank));
  }

  bool ends_at_once_;
};

}  // namespace
}  // namespace stones

GameEntry stones_entry() { return game_entry<stones::Stones>(); }

}  // namespace stonezero
