#include "search/solver/expectimax.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace stonezero {
namespace {

constexpr double kSettled = 1e-13;
constexpr int kMostSweeps = 100'000;

bool about_equal(double a, double b) {
  return std::abs(a - b) <= 1e-9 * std::max(1.0, std::abs(b));
}

}  // namespace

std::string expectation_name(Result result) {
  return result == Result::kOver ? "expected" : result_name(result);
}

// Dice can bring a position back, so it finds the strongly connected components by Tarjan's
// algorithm, and solves each by value iteration once all that follows it is solved.
Expectation Expectimax::solve(StateRef state) {
  constexpr int kStepsBetweenLooks = 1024;
  table_.assign(kStepsBetweenLooks, kSolved);
  std::vector<Id> line = {add(state)};
  for (int64_t steps = 1; !line.empty(); ++steps) {
    if (limit_ != Solver::Limit::kNone || (steps % kStepsBetweenLooks == 0 && exhausted()))
      return {};
    follow(line);
  }
  if (limit_ != Solver::Limit::kNone) return {};

  const Status status = nodes_[0].status;
  const int seats = game_->info().seats;
  Expectation found = {status.over() ? status.result : Result::kOver, {}, {}};
  std::copy_n(value(0), seats, found.payoffs.begin());
  for (int seat = 0; seats > 1 && seat < seats; ++seat) {
    if (found.payoffs[seat] > 1 - (10 * kSettled)) found.result = win_for(nth_player(seat));
  }
  const int mover = index(status.player);
  for (const Edge& edge : status.chance || status.over() ? std::span<const Edge>() : edges_of(0)) {
    if (about_equal(value(edge.child)[mover], found.payoffs[mover]))
      found.best.push_back(edge.action);
  }
  return found;
}

Expectimax::Id& Expectimax::slot_of(StateRef state) {
  for (size_t place = state_key(state);; ++place) {
    Id& slot = table_[place & (table_.size() - 1)];
    if (slot == kSolved || states_[slot] == state) return slot;
  }
}

// Until it is solved, its value is that of a game that never ends.
Expectimax::Id Expectimax::add(StateRef state) {
  const auto id = static_cast<Id>(nodes_.size());
  if (2 * nodes_.size() >= table_.size()) {
    table_.assign(2 * table_.size(), kSolved);
    for (Id old = 0; old < id; ++old) slot_of(states_[old]) = old;
  }
  slot_of(state) = id;
  states_.push_back(state);
  const Status status = game_->status(state);
  const size_t first = edges_.size();
  if (status.chance) {
    for (const auto [action, probability] : game_->outcomes(state))
      edges_.push_back({probability, 0, action});
  } else {
    for (const Action action : game_->legal_actions(state)) edges_.push_back({0, 0, action});
  }
  nodes_.push_back(
      {static_cast<uint32_t>(first), static_cast<uint16_t>(edges_.size() - first), 0, id, status});
  const int seats = game_->info().seats;
  const Payoffs start =
      status.over() || seats == 1 ? game_->payoffs(state) : shares_of(Result::kDraw, seats);
  values_.insert(values_.end(), start.begin(), start.begin() + seats);
  unsolved_.push_back(id);
  return id;
}

// One step of the depth-first search, at the end of the line.
void Expectimax::follow(std::vector<Id>& line) {
  const Id id = line.back();
  Node& node = nodes_[id];
  if (node.followed > 0) {
    const Id last = edges_[node.first_edge + node.followed - 1].child;
    node.earliest = std::min(node.earliest, nodes_[last].earliest);
    const bool wins = nodes_[last].earliest == kSolved && game_->info().seats > 1 &&
                      value(last)[index(node.status.player)] == 1;
    if (wins && !node.status.chance && id != 0) node.edges = node.followed;
  }
  if (node.followed == node.edges) {
    if (node.earliest == id) settle(id);
    line.pop_back();
    return;
  }
  const size_t edge = node.first_edge + node.followed++;
  const State next = game_->after(states_[id], edges_[edge].action);
  Id child = slot_of(next);
  if (child == kSolved) line.push_back(child = add(next));
  edges_[edge].child = child;
}

// Solves the unsolved nodes from this one on.
void Expectimax::settle(Id first) {
  const auto begin = std::ranges::lower_bound(unsolved_, first);
  const std::span members(begin, unsolved_.end());
  for (int sweep = 1;; ++sweep) {
    double change = 0;
    for (size_t i = members.size(); i-- > 0;) change = std::max(change, update(members[i]));
    if (change <= kSettled) break;
    if (sweep == kMostSweeps) limit_ = Solver::Limit::kLength;
    if (sweep == kMostSweeps || (sweep > 1 && exhausted())) break;
  }
  for (const Id id : members) nodes_[id].earliest = kSolved;
  unsolved_.erase(begin, unsolved_.end());
}

// Returns how far its value has moved, as a share of its size.
double Expectimax::update(Id id) {
  const Status status = nodes_[id].status;
  if (status.over()) return 0;
  const int seats = game_->info().seats;
  const int mover = index(status.player);
  double best = -std::numeric_limits<double>::infinity();
  for (const Edge& edge : edges_of(id)) best = std::max(best, value(edge.child)[mover]);
  Payoffs sums{};
  double total = 0;
  for (const Edge& edge : edges_of(id)) {
    const double* next = value(edge.child);
    // Only other players' payoffs can differ between equal moves.
    const bool chosen = seats > 2 ? about_equal(next[mover], best) : next[mover] == best;
    const double weight = status.chance ? edge.probability : static_cast<double>(chosen);
    for (int seat = 0; seat < seats; ++seat) sums[seat] += weight * next[seat];
    total += weight;
  }
  double change = 0;
  for (int seat = 0; seat < seats; ++seat) {
    const double now = sums[seat] / total;
    change = std::max(
        change, std::abs(now - std::exchange(value(id)[seat], now)) / std::max(1.0, std::abs(now)));
  }
  return change;
}

bool Expectimax::exhausted() {
  const size_t node_bytes = sizeof(Node) + game_->info().state_bytes +
                            (game_->info().seats * sizeof(double)) + (4 * sizeof(Id));
  // A vector may hold twice what it needs.
  if (2 * ((nodes_.size() * node_bytes) + (edges_.size() * sizeof(Edge))) > most_bytes_) {
    limit_ = Solver::Limit::kMemory;
  }
  if (positions() >= budget_.nodes || budget_.expired(clock_.seconds()))
    limit_ = Solver::Limit::kBudget;
  return limit_ != Solver::Limit::kNone;
}

}  // namespace stonezero
