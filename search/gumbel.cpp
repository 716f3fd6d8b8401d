#include "search/gumbel.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "search/fast_exp.h"

namespace stonezero {
namespace {

constexpr float kValueScale = 0.1F;
constexpr float kVisitOffset = 50;
constexpr float kSmallestRange = 1e-8F;
constexpr float kLowest = std::numeric_limits<float>::lowest();

// The paper's sigma of completed values, less a constant that makes its largest value 0.
class Sigma {
 public:
  Sigma(Tree& tree, NodeId id) {
    const Node& node = tree.node(id);
    const float* priors = tree.priors(id);
    float weighted = 0;
    float low = 1;
    uint32_t most_visits = 0;
    for (int edge = 0; edge < node.children; ++edge) {
      const Node& child = tree.child_node(node, edge);
      const float score = child.score_for(node.player);
      tried_prior_ += priors[edge];
      weighted += priors[edge] * score;
      low = std::min(low, score);
      high_ = std::max(high_, score);
      most_visits = std::max(most_visits, child.visits);
    }
    const auto visits = static_cast<float>(node.visits - 1);
    mixed_ = node.net_score;
    if (node.children > 0) mixed_ = (mixed_ + (visits * weighted / tried_prior_)) / (1 + visits);
    // As in mctx, whose illegal actions carry it, the mixed value always counts toward the range.
    high_ = std::max(high_, mixed_);
    const float range = std::max(high_ - std::min(low, mixed_), kSmallestRange);
    scale_ = kValueScale * (kVisitOffset + static_cast<float>(most_visits)) / range;
  }

  float of(float score) const { return scale_ * (score - high_); }
  float of_untried() const { return of(mixed_); }
  float untried_prior() const { return 1 - tried_prior_; }

 private:
  float tried_prior_ = 0;
  float high_ = -1;
  float mixed_ = 0;
  float scale_ = 0;
};

// Below the root: the edge whose share of the visits falls furthest short of the improved policy.
// Untried edges share one sigma, so only the best of them is a candidate. Proven losses are not.
int interior_edge(Tree& tree, NodeId id) {
  const Node& node = tree.node(id);
  if (node.children == 0) return tree.next_edge(id);

  const Sigma sigma(tree, id);
  const float* priors = tree.priors(id);
  const auto weight = [&](int edge) {
    return priors[edge] * fast_exp(sigma.of(tree.child_node(node, edge).score_for(node.player)));
  };

  int best = -1;
  float best_shortfall = kLowest;  // times `total`
  float total = 0;
  if (node.children < node.edges) {
    best = tree.next_edge(id);
    const float factor = fast_exp(sigma.of_untried());
    best_shortfall = priors[best] * factor;
    total = std::max(sigma.untried_prior(), priors[best]) * factor;
  }
  for (int edge = 0; edge < node.children; ++edge) total += weight(edge);

  const float per_visit = total / static_cast<float>(node.visits);
  for (int edge = 0; edge < node.children; ++edge) {
    const Node& child = tree.child_node(node, edge);
    const float shortfall = weight(edge) - (per_visit * static_cast<float>(child.visits));
    if (shortfall > best_shortfall && !child.loses_for(node.player)) {
      best = edge;
      best_shortfall = shortfall;
    }
  }
  return best;
}

// The tried root edge with the highest noisy score among those that `eligible` accepts, or -1.
template <class Eligible>
int best_root_edge(Tree& tree, std::span<const float> scores, const Eligible& eligible) {
  const Node& root = tree.node(kRoot);
  const Sigma sigma(tree, kRoot);
  int best = -1;
  float best_score = kLowest;
  for (int edge = 0; edge < root.children; ++edge) {
    const Node& child = tree.child_node(root, edge);
    if (!eligible(child)) continue;
    const float score = scores[edge] + sigma.of(child.score_for(root.player));
    if (score > best_score) {
      best = edge;
      best_score = score;
    }
  }
  return best;
}

// The most visits of any root child that is not a proven loss; 0 if there is none.
uint32_t most_hopeful_visits(const Tree& tree) {
  const Node& root = tree.node(kRoot);
  uint32_t most = 0;
  for (int edge = 0; edge < root.children; ++edge) {
    const Node& child = tree.child_node(root, edge);
    if (!child.loses_for(root.player)) most = std::max(most, child.visits);
  }
  return most;
}

}  // namespace

std::vector<uint16_t> halving_schedule(int actions, int simulations) {
  const int phases = std::max(1, static_cast<int>(std::bit_width(actions - 1U)));
  std::vector<uint16_t> schedule;
  uint16_t visits = 0;
  for (int left = actions; std::ssize(schedule) < simulations;) {
    for (int round = std::max(1, simulations / (phases * left)); round > 0; --round) {
      schedule.insert(schedule.end(), left, visits++);
    }
    left = std::min(actions, std::max(2, left / 2));
  }
  schedule.resize(simulations);
  return schedule;
}

GumbelPlan::GumbelPlan(int considered, int simulations, bool with_noise) : noise(with_noise) {
  for (int actions = 1; actions <= considered; ++actions) {
    schedules.push_back(halving_schedule(actions, simulations));
  }
}

void GumbelSelector::begin(Tree& tree, Random& random) {
  const int edges = tree.node(kRoot).edges;
  const float* priors = tree.priors(kRoot);
  scores_.resize(edges);
  // log(p) + g, for g = -log(-log(u)), in two logarithms.
  for (int edge = 0; edge < edges; ++edge) {
    scores_[edge] = std::log(priors[edge] / (plan_->noise ? -std::log(random.uniform()) : 1));
  }
  const int considered = std::min(edges, static_cast<int>(plan_->schedules.size()));
  schedule_ = plan_->schedules[considered - 1];
  tree.rank_by(kRoot, scores_, considered);
}

NodeId GumbelSelector::descend(Tree& tree) {
  NodeId id = kRoot;
  for (int edge = root_edge(tree); edge < tree.node(id).children; edge = interior_edge(tree, id)) {
    id = tree.child(tree.node(id), edge);
    if (tree.node(id).proven) break;
  }
  return id;
}

int GumbelSelector::root_edge(Tree& tree) {
  const Node& root = tree.node(kRoot);
  const uint32_t wanted = schedule_[root.visits - 1];
  if (wanted == 0) return tree.next_edge(kRoot);
  if (most_hopeful_visits(tree) == 0) {
    // Every action considered is a proven loss, so the schedule gives way to another action.
    const int edge = tree.next_edge(kRoot);
    scores_[edge] = std::log(tree.priors(kRoot)[edge]);
    return edge;
  }
  const int due =
      best_root_edge(tree, scores_, [&](const Node& child) { return child.visits == wanted; });
  return due >= 0 ? due : choose(tree);
}

int GumbelSelector::choose(Tree& tree) const {
  const Node& root = tree.node(kRoot);
  if (root.proven) return tree.best_proven_edge(root);
  const uint32_t most = most_hopeful_visits(tree);
  if (most == 0) return tree.next_edge(kRoot);
  return best_root_edge(tree, scores_, [&](const Node& child) {
    return child.visits == most && !child.loses_for(root.player);
  });
}

FirstPlayerValue improved_policy(Tree& tree, std::span<float> out) {
  const Node& root = tree.node(kRoot);
  if (root.proven) {
    std::ranges::fill(out, 0.0F);
    out[tree.best_proven_edge(root)] = 1;
    return root.value;
  }

  const Sigma sigma(tree, kRoot);
  const float* priors = tree.priors(kRoot);
  FirstPlayerValue value = root.value;
  float total = 0;
  for (int edge = 0; edge < root.children; ++edge) {
    const Node& child = tree.child_node(root, edge);
    out[edge] = 0;
    if (child.loses_for(root.player)) continue;
    out[edge] = priors[edge] * fast_exp(sigma.of(child.score_for(root.player)));
    total += out[edge];
    value.move_toward(child.value, out[edge] / total);
  }
  const float untried_factor = fast_exp(sigma.of_untried());
  for (int edge = root.children; edge < root.edges; ++edge) {
    out[edge] = priors[edge] * untried_factor;
    total += out[edge];
  }
  for (float& probability : out) probability /= total;
  return value;
}

}  // namespace stonezero
