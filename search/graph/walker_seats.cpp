// A Walker's steps in a game that is no duel: each mover maximizes their own share.
#include <algorithm>
#include <cmath>
#include <limits>

#include "search/graph/walker.h"

namespace stonezero {

// PUCT, among the moves whose values are not yet exact. While an exact one is better than the most
// visited of those, it is kept ahead of it in visits, by which moves are weighed and chosen.
Walker::Choice Walker::select_move(const Graph::Node& node, int children) const {
  if (children == 0) return {0, -1};
  if (node.chance()) return select_outcome(node, children);
  Graph::Link* links = graph_->links(node);
  const float* priors = graph_->priors(node);
  const float exploration = exploration_ * std::sqrt(static_cast<float>(node.visits.get()));
  const auto score_of = [&](Graph::Id id) {
    return graph_->seat_value(id).of(node.player) / span_;
  };
  constexpr float kNone = std::numeric_limits<float>::lowest();
  std::pair<float, int> best = {kNone, -1};  // these two have the edge last
  std::pair<float, int> exact = best;
  std::pair<uint32_t, float> most_visited = {0, kNone};
  float tried_prior = 0;
  for (int edge = 0; edge < children; ++edge) {
    const Result proven = graph_->node(links[edge].child).proven.get();
    if (proven == win_for(node.player)) return {edge, edge};  // proven through another parent
    const float score = score_of(links[edge].child);
    const uint32_t visits = links[edge].visits.get();
    tried_prior += priors[edge];
    if (proven != Result::kNone) {
      exact = std::max(exact, {score, edge});
      continue;
    }
    best = std::max(best,
                    {score + (exploration * priors[edge] / static_cast<float>(1 + visits)), edge});
    most_visited = std::max(most_visited, {visits, score});
  }
  if (exact.first > most_visited.second) {
    Shared<uint32_t>& visits = links[exact.second].visits;
    visits.set(std::max(visits.get(), most_visited.first + 2));
  }
  if (children == node.edges) return {std::max(best.second, 0), best.second};
  const float guess = score_of(graph_->id_of(node)) - (fpu_reduction_ * std::sqrt(tried_prior));
  return {guess + (exploration * priors[children]) > best.first ? children : best.second,
          best.second};
}

// The outcome whose visits fall furthest short of its probability. The untried ones count as one.
Walker::Choice Walker::select_outcome(const Graph::Node& node, int children) const {
  const Graph::Link* links = graph_->links(node);
  const float* chances = graph_->priors(node);
  const float per_visit = 1 / static_cast<float>(node.visits.get());
  int best = -1;
  float best_shortfall = std::numeric_limits<float>::lowest();
  float untried = 1;
  for (int edge = 0; edge < children; ++edge) {
    untried -= chances[edge];
    if (graph_->node(links[edge].child).proven.get() != Result::kNone) continue;
    const float shortfall =
        chances[edge] - (per_visit * static_cast<float>(links[edge].visits.get()));
    if (shortfall > best_shortfall) best = edge;
    best_shortfall = std::max(best_shortfall, shortfall);
  }
  if (children < node.edges && untried > best_shortfall) return {children, best};
  return {std::max(best, 0), best};
}

// Of the position in `batch_`. Its outcomes are drawn into an order, so that those which are tried
// first are a fair sample. The position seeds that, and the referee's dice have no part in it.
Graph::Id Walker::add_among_seats(uint64_t key, uint32_t ply) {
  const StateRef state = state_[0];
  const Status status = batch_.statuses[0];
  const SeatValue value = status.over() ? SeatValue::at_end(*game_, state, status.result)
                                        : SeatValue::from(*game_, state, status.player, answer_, 0);
  if (status.chance) {
    Random random(key);
    drawn_.clear();
    for (const Outcome& each : game_->outcomes(state)) {
      drawn_.emplace_back(-std::log(random.uniform()) / static_cast<float>(each.probability), each);
    }
    std::ranges::sort(drawn_, {}, [](const auto& each) { return each.first; });
    batch_.actions.counts[0] = static_cast<uint16_t>(drawn_.size());
    for (size_t i = 0; i < drawn_.size(); ++i) {
      batch_.actions.numbers[i] = drawn_[i].second.action;
      answer_.logits(0)[i] = static_cast<float>(drawn_[i].second.probability);
    }
  }
  return graph_->add({state, key, ply, status, batch_.actions[0], answer_.logits(0), {}, &value});
}

// A move counts by the square of its visits, since those that were only explored would otherwise
// hide the small differences that dice leave.
void Walker::back_up_among_seats() {
  for (size_t depth = path_.size(); depth-- > 0;) {
    const Graph::Node& node = *path_[depth].node;
    const Graph::Id id = graph_->id_of(node);
    const std::span links(graph_->links(node), node.children.get());
    Backup backup({node.player, Result::kNone, node.chance()}, graph_->net_seat_value(id));
    float most = 1;
    for (const Graph::Link& link : links)
      most = std::max(most, static_cast<float>(link.visits.get()));
    int distance = 0;
    for (size_t edge = 0; edge < links.size(); ++edge) {
      const Graph::Node& child = graph_->node(links[edge].child);
      const Result proven = child.proven.get();  // before the value, which is then exact
      const auto visits = static_cast<float>(links[edge].visits.get());
      backup.add(graph_->seat_value(links[edge].child), proven,
                 node.chance() ? graph_->priors(node)[edge] : visits * visits / most);
      distance = std::max<int>(distance, child.distance.get());
    }
    const Result proven = backup.proven(links.size() == node.edges);
    if (proven == Result::kNone) {
      graph_->set_mean(id, backup.mean());
    } else if (node.proven.get() == Result::kNone) {
      graph_->prove(id, proven, backup.exact(), distance + 1);
    }
  }
}

}  // namespace stonezero
