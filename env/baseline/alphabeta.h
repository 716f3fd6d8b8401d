// The baseline: iterative deepening, principal-variation search, a hash table, killer and history
// ordering, late-move reductions and quiescence. A template, so that a game's moves are inlined.
#pragma once

#include <algorithm>
#include <array>
#include <cstdlib>
#include <span>
#include <vector>

#include "core/buffer.h"
#include "core/random.h"
#include "core/stopwatch.h"
#include "env/baseline/baseline.h"

namespace stonezero {

// R has a Position, kActions and kMaxLegal, and the functions that `rules_` is asked for below.
template <class R>
class AlphaBeta final : public Baseline {
 public:
  explicit AlphaBeta(const R& rules) : rules_(rules) {}

  void reset(uint64_t seed) override {
    random_ = Random(seed);
    salt_ += kGoldenGamma;  // empties the table without touching it
    history_ = {};
    killers_ = {};
  }

  PrincipalVariation search(const State& state, const Budget& budget) override {
    budget_ = budget;
    clock_ = {};
    nodes_ = 0;
    stopped_ = false;
    schedule_ = {};

    root_ = rules_.open(state);
    const std::span actions(spare_.data(), rules_.legal_actions(root_, spare_.data()));
    random_.shuffle(actions);
    moves_.clear();
    for (const Action action : actions) {
      if (budget.allows(action)) moves_.push_back({action, rules_.heuristic(root_)});
    }

    depth_ = 0;
    while (!stopped_ && depth_ < std::min<int64_t>(budget.depth, kMaxDepth)) {
      search_root(depth_ + 1);
      if (!stopped_) ++depth_;
      if (kWin - std::abs(moves_[0].score) <= depth_) break;  // the end is in full view
    }
    return best_so_far();
  }

 private:
  using Position = R::Position;
  using ActionList = std::array<Action, R::kMaxLegal + kListSlack>;
  enum class Bound : uint8_t { kUpper, kLower, kExact };
  struct Entry {
    uint64_t key;
    int16_t score;
    Action action;
    int8_t depth;
    Bound bound;
  };
  // A ply's moves. A wide game's would overflow a small stack, such as a Mac's threads have.
  struct Lists {
    ActionList actions;
    std::array<int, R::kMaxLegal> ranks;
  };
  struct RootMove {
    Action action;
    int score;  // from its latest search; for any but the first move, an upper bound
  };

  static constexpr int kMaxDepth = 64;
  static constexpr size_t kTableSize = 1 << 18;
  static constexpr Action kNoAction = R::kActions;
  static constexpr int kHistoryLimit = 1 << 14;
  static constexpr int kKillerRank = 2 * kHistoryLimit;
  static constexpr int kTacticalRank = 4 * kHistoryLimit;
  static constexpr int kHashRank = 8 * kHistoryLimit;

  // Leaves the best move first. A depth cut short still counts the moves that it finished.
  void search_root(int depth) {
    int alpha = -kWin;
    for (size_t i = 0; i < moves_.size(); ++i) {
      const int value = try_action(root_, moves_[i].action, depth - 1, 0, i == 0, alpha, kWin, 0);
      if (stopped_) return;
      moves_[i].score = value;
      if (value > alpha) {
        alpha = value;
        std::rotate(moves_.data(), &moves_[i], &moves_[i] + 1);
      }
    }
  }

  // That the first move loses proves nothing until every other is known to lose as well.
  PrincipalVariation best_so_far() const {
    const RootMove& best = moves_[0].score > -kDecided
                               ? moves_[0]
                               : *std::ranges::max_element(moves_, {}, &RootMove::score);
    return {expected_line(root_, best.action, depth_), best.score, depth_, nodes_};
  }

  [[gnu::noinline]] bool out_of_time() {
    const double seconds = clock_.seconds();
    if (on_progress && schedule_.due(seconds)) on_progress(best_so_far());
    return budget_.expired(seconds);
  }

  // The value of an action for its player. All but the first must beat a null window to be
  // searched in full.
  int try_action(const Position& position, Action action, int depth, int reduction, bool first,
                 int alpha, int beta, int ply) {
    const Position next = rules_.play(position, action);
    const bool again = rules_.player(next) == rules_.player(position);
    const auto value_within = [&](int left, int upper) {
      return again ? value(next, left + 1, alpha, upper, ply + 1)  // a chain is one move deep
                   : -value(next, left, -upper, -alpha, ply + 1);
    };
    if (first) return value_within(depth, beta);
    int score = value_within(depth - reduction, alpha + 1);
    if (score > alpha && reduction > 0) score = value_within(depth, alpha + 1);
    return score > alpha && score < beta ? value_within(depth, beta) : score;
  }

  int value(const Position& position, int depth, int alpha, int beta, int ply) {
    ++nodes_;
    if (nodes_ >= budget_.nodes || (nodes_ % 256 == 0 && out_of_time())) stopped_ = true;
    if (const Result result = rules_.result(position); result != Result::kNone) {
      return reward(result, rules_.player(position)) * (kWin - ply);
    }
    if (stopped_ || ply >= kMaxPly) return rules_.heuristic(position);
    return depth <= 0 ? quiesce(position, alpha, beta, ply)
                      : search_node(position, depth, alpha, beta, ply);
  }

  int quiesce(const Position& position, int alpha, int beta, int ply) {
    int best = rules_.heuristic(position);
    if (best >= beta) return best;
    ActionList& actions = lists_[ply].actions;
    const int size = rules_.tactical_actions(position, actions.data());
    for (int i = 0; i < size && best < beta; ++i) {
      const Position next = rules_.play(position, actions[i]);
      alpha = std::max(alpha, best);
      best = std::max(best, rules_.player(next) == rules_.player(position)
                                ? value(next, 0, alpha, beta, ply + 1)
                                : -value(next, 0, -beta, -alpha, ply + 1));
    }
    return best;
  }

  int search_node(const Position& position, int depth, int alpha, int beta, int ply) {
    const uint64_t key = rules_.key(position) + salt_;
    Entry& entry = table_[(key - salt_) % kTableSize];
    const bool known = entry.key == key;
    if (known && entry.depth >= depth) {
      const int score = shift_win(entry.score, -ply);
      if (entry.bound == Bound::kExact ||
          (entry.bound == Bound::kLower ? score >= beta : score <= alpha)) {
        return score;
      }
    }

    auto& [actions, ranks] = lists_[ply];
    const int size = rules_.legal_actions(position, actions.data());
    rank_actions(position, std::span(actions.data(), size), known ? entry.action : kNoAction, ply,
                 ranks.data());

    int best = -kWin;
    Action best_action = kNoAction;
    for (int i = 0; i < size && best < beta; ++i) {
      const auto pick = std::max_element(&ranks[i], ranks.data() + size) - ranks.data();
      std::swap(ranks[i], ranks[pick]);
      std::swap(actions[i], actions[pick]);
      const bool late = depth >= 3 && i >= 4 && ranks[i] < kKillerRank;
      const int score = try_action(position, actions[i], depth - 1, late ? 1 : 0, i == 0,
                                   std::max(alpha, best), beta, ply);
      if (stopped_) return 0;
      if (score <= best) continue;
      best = score;
      best_action = actions[i];
      if (best >= beta) remember_cutoff(position, std::span(actions.data(), i + 1), depth, ply);
    }

    Bound bound = best > alpha ? Bound::kExact : Bound::kUpper;
    if (best >= beta) bound = Bound::kLower;
    entry = {key, static_cast<int16_t>(shift_win(best, ply)), best_action,
             static_cast<int8_t>(depth), bound};
    return best;
  }

  void rank_actions(const Position& position, std::span<const Action> actions, Action hashed,
                    int ply, int* ranks) {
    const std::span tactical(spare_.data(), rules_.tactical_actions(position, spare_.data()));
    const auto& history = history_[index(rules_.player(position))];
    for (const Action action : actions) {
      int rank = history[action];
      if (action == killers_[ply][0] || action == killers_[ply][1]) rank += 3 * kHistoryLimit;
      if (std::ranges::find(tactical, action) != tactical.end()) rank = kTacticalRank + (rank / 8);
      *ranks++ = action == hashed ? kHashRank : rank;
    }
  }

  // The last of `tried` refuted the position, and the others did not.
  void remember_cutoff(const Position& position, std::span<const Action> tried, int depth,
                       int ply) {
    if (killers_[ply][0] != tried.back()) killers_[ply] = {tried.back(), killers_[ply][0]};
    const int bonus = std::min(16 * depth * depth, kHistoryLimit / 4);
    for (const Action action : tried) {
      int& history = history_[index(rules_.player(position))][action];
      history += (action == tried.back() ? bonus : -bonus) - (history * bonus / kHistoryLimit);
    }
  }

  // The table counts a win's distance from its own position, the search from the root.
  static int shift_win(int score, int plies) {
    if (std::abs(score) < kDecided) return score;
    return score > 0 ? score + plies : score - plies;
  }

  std::vector<Action> expected_line(Position position, Action first, int length) const {
    std::vector<Action> line = {first};
    while (std::ssize(line) < length) {
      position = rules_.play(position, line.back());
      const Entry& entry = table_[rules_.key(position) % kTableSize];
      if (entry.key != rules_.key(position) + salt_) break;
      line.push_back(entry.action);
    }
    return line;
  }

  R rules_;
  Buffer<Entry> table_{kTableSize};
  Buffer<Lists> lists_{kMaxPly};
  ActionList spare_{};  // for a list that is done with before the search goes deeper
  uint64_t salt_ = 0;
  std::array<std::array<int, R::kActions>, 2> history_{};  // (player, action)
  std::array<std::array<Action, 2>, kMaxPly> killers_{};
  Random random_;
  Budget budget_;
  Stopwatch clock_;
  ReportSchedule schedule_;
  Position root_{};
  std::vector<RootMove> moves_;
  int depth_ = 0;  // the deepest that is finished
  int64_t nodes_ = 0;
  bool stopped_ = false;
};

}  // namespace stonezero
