#include "search/solver/solver.h"

#include <algorithm>

namespace stonezero {
namespace {

constexpr int64_t kFirstAttempt = 1024;  // positions
constexpr int64_t kHuntersShare = 8;     // one part in so many, for each
constexpr int64_t kPositionsBetweenLooks = 1024;

Bounds bounds_of(Result result) {
  const auto points = static_cast<int8_t>(reward(result, Player::kFirst));
  return {points, points};
}

Result result_of(Bounds bounds) {
  if (!bounds.exact()) return Result::kNone;
  return bounds.low == 0 ? Result::kDraw
                         : win_for(bounds.low > 0 ? Player::kFirst : Player::kSecond);
}

// Between the first player's view and this one's, either way.
Bounds seen_by(Player player, Bounds bounds) {
  if (player == Player::kFirst) return bounds;
  return {static_cast<int8_t>(-bounds.high), static_cast<int8_t>(-bounds.low), bounds.actions};
}

bool secures(Bounds bounds, Player player, Result result) {
  return seen_by(player, bounds).low >= reward(result, player);
}

bool denies(Bounds bounds, Player player, Result result) {
  return seen_by(player, bounds).high < reward(result, player);
}

// The one whose answer tells whether the player gets the result.
int threshold_for(Player player, Result result) {
  return reward(result, Player::kFirst) + (player == Player::kFirst ? 0 : 1);
}

}  // namespace

Solver::Solver(const GameRules& game, int64_t megabytes)
    : game_(&game), table_((megabytes << 20) / 4 * 3), most_line_bytes_((megabytes << 20) / 4) {
  history_.fill(std::vector<int64_t>(game.info().actions));
}

void Solver::allow(const Budget& budget) {
  budget_ = budget;
  clock_ = {};
  last_position_ = positions_ + std::min(budget.nodes, Budget::kUnlimited - positions_);
  limit_ = Limit::kNone;
}

Result Solver::solve(StateRef state) {
  const Bounds bounds = settle(state, 1);
  return result_of(bounds.high < 1 ? settle(state, 0) : bounds);
}

// The actions take turns, so that a hard one does not starve the others.
Solution Solver::solve_each_action(StateRef state) {
  Solution solution = {solve(state), {}, {}};
  if (solution.result == Result::kNone) return solution;
  const Player mover = game_->status(state).player;
  const int threshold = threshold_for(mover, solution.result);
  solution.unproven = game_->legal_actions(state);
  for (int64_t positions = kFirstAttempt; !solution.unproven.empty(); positions *= 2) {
    const bool last = limit_ != Limit::kNone;  // which still reads what is known
    std::erase_if(solution.unproven, [&](Action action) {
      const Bounds bounds = attempt(game_->after(state, action), threshold, positions);
      if (!secures(bounds, mover, solution.result)) return denies(bounds, mover, solution.result);
      solution.best.push_back(action);
      return true;
    });
    if (last) break;
  }
  return solution;
}

std::vector<Action> Solver::line(State state, Result result) {
  std::vector<Action> actions;
  for (Status status; !(status = game_->status(state)).over();) {
    const int haste = reward(result, status.player);
    actions.push_back(std::ranges::min(game_->legal_actions(state), {}, [&](Action action) {
      const Bounds bounds = known(game_->after(state, action));
      return std::pair(!secures(bounds, status.player, result), haste * bounds.actions);
    }));
    state = game_->after(state, actions.back());
  }
  return actions;
}

// A proof holds the mover's way to the result in every position that keeps it, so one is known.
Action Solver::keeping_action(StateRef state, Result result, Random& random) {
  const Player mover = game_->status(state).player;
  std::vector<Action> actions = game_->legal_actions(state);
  random.shuffle(std::span(actions));
  for (const Action action : actions) {
    const Bounds bounds = settle(game_->after(state, action), threshold_for(mover, result));
    if (secures(bounds, mover, result)) return action;
  }
  game_->fail("the solver has lost its proof, as it does where the rules are not pure", state);
}

Bounds Solver::known(StateRef state, Status status) const {
  return status.over() ? bounds_of(status.result) : table_.find(BoundsTable::key_of(state)).bounds;
}

Bounds Solver::settle(StateRef state, int threshold) {
  for (int64_t positions = kFirstAttempt;; positions *= 2) {
    const Bounds bounds = attempt(state, threshold, positions);
    if (Question{threshold}.answered_by(bounds) || limit_ != Limit::kNone) return bounds;
  }
}

// A search to the end would lose itself in a large game that has a quick win, so each side first
// hunts for one by iterative deepening. What an attempt proves, the next one starts from.
Bounds Solver::attempt(StateRef state, int threshold, int64_t positions) {
  const Question question = {threshold};
  const auto open = [&] { return !question.answered_by(known(state)) && !paused(); };
  const Player mover = game_->status(state).player;
  for (const Player hunter : {mover, other(mover)}) {
    pause_at_ = positions_ + (positions / kHuntersShare);
    const Question hunt = {threshold_for(hunter, win_for(hunter)), hunter};
    for (int depth = 1; depth < kLongestLine && open(); ++depth) {
      if (hunt.answered_by(search(state, mover, hunt, depth, 0))) break;
    }
  }
  pause_at_ = positions_ + positions;
  if (open()) {
    search(state, mover, question, kLongestLine, 0);
    if (open()) limit_ = Limit::kLength;
  }
  return known(state);
}

// Of an unfinished game. The bounds are always true, and answer the question unless a line was too
// long or the search has paused.
Bounds Solver::search(StateRef state, Player mover, const Question& question, int depth,
                      size_t ply) {
  if (depth == 0) return {};
  BoundsTable::Entry entry = table_.find(BoundsTable::key_of(state));
  const auto hunter = question.hunter;
  const int hunted = hunter ? entry.no_win_within[index(*hunter)] : 0;
  if (question.answered_by(entry.bounds) || depth <= hunted || paused()) return entry.bounds;

  const int64_t before = positions_;
  Ply& next = expand(state, mover, ply);
  const Bounds stored = seen_by(mover, entry.bounds);
  const int wanted = mover == Player::kFirst ? question.threshold : 1 - question.threshold;
  Bounds own = {-1, -1};  // this and the children's are the mover's
  size_t seen = 0;
  bool lost_track = false;
  const auto add = [&](size_t child, Bounds bounds) {
    bounds = seen_by(mover, bounds);
    own.actions = bounds.low > 0 ? bounds.actions : std::max(own.actions, bounds.actions);
    own.low = std::max(own.low, bounds.low);
    own.high = std::max(own.high, bounds.high);
    ++seen;
    if (own.low >= wanted) history_[index(mover)][next.actions[child]] += positions_ - before;
    // Only a hunter has a use for its other actions once one is left open.
    lost_track = bounds.low < wanted && bounds.high >= wanted && hunter != mover;
  };
  const auto going = [&] { return own.low < wanted && !lost_track; };
  next.open.clear();
  for (size_t i = 0; i < next.actions.size() && going(); ++i) {  // one may settle it with no search
    const Bounds bounds = known(next.states[i], next.statuses[i]);
    if (question.answered_by(bounds)) {
      add(i, bounds);
    } else {
      next.open.push_back(i);
    }
  }
  for (const size_t i : next.open) {
    if (!going()) break;
    add(i, search(next.states[i], next.statuses[i].player, question, depth - 1, ply + 1));
  }
  if (seen < next.actions.size()) own.high = 1;
  own = {std::max(own.low, stored.low), std::min(own.high, stored.high),
         static_cast<uint16_t>(own.actions + 1)};
  entry.bounds = seen_by(mover, own);
  if (hunter && !paused()) entry.no_win_within[index(*hunter)] = static_cast<uint16_t>(depth);
  if (table_.store(entry)) return entry.bounds;
  limit_ = Limit::kMemory;
  return {};  // a parent's proof must not rest on one that is not kept
}

Solver::Ply& Solver::expand(StateRef state, Player mover, size_t ply) {
  if (plies_.size() == ply) plies_.emplace_back();
  Ply& next = plies_[ply];
  next.actions = game_->legal_actions(state);
  const std::vector<int64_t>& history = history_[index(mover)];
  std::ranges::sort(next.actions, {},
                    [&](Action action) { return std::pair(-history[action], action); });
  next.states.clear();
  if (next.actions.size() > next.widest) {  // a vector may hold twice what it needs
    line_bytes_ +=
        2 * std::ssize(state.words()) * 8 * static_cast<int64_t>(next.actions.size() - next.widest);
    next.widest = next.actions.size();
    if (line_bytes_ > most_line_bytes_) limit_ = Limit::kMemory;
  }
  while (next.states.size() < next.actions.size()) next.states.push_back(state);
  game_->play(next.states, next.actions);
  next.statuses.resize(next.actions.size());
  game_->statuses(next.states, next.statuses.data());
  positions_ += std::ssize(next.actions);
  return next;
}

bool Solver::paused() {
  if (limit_ != Limit::kNone) return true;
  if (positions_ >= next_look_) {
    next_look_ = positions_ + kPositionsBetweenLooks;
    if (budget_.expired(clock_.seconds())) limit_ = Limit::kBudget;
  }
  if (positions_ >= last_position_) limit_ = Limit::kBudget;
  return limit_ != Limit::kNone || positions_ >= pause_at_;
}

}  // namespace stonezero
