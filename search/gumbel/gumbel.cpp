#include "search/gumbel/gumbel.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/isa.h"
#include "search/gumbel/best_of.h"

namespace stonezero {
namespace {

// The root's, in every lane.
Sigma root_sigma(Tree& tree, LogitScaling scaling) {
  const Node& root = tree.node(kRoot);
  const float* priors = tree.priors(kRoot);
  Sigma sigma;
  for (int edge = 0; edge < root.children; ++edge) {
    const Node& child = tree.child_node(root, edge);
    sigma.add(all(priors[edge]), all(child.score_for(root.player)),
              all(static_cast<float>(child.visits)));
  }
  sigma.finish(all(root.net_score), all(static_cast<float>(root.visits)), scaling.value_range);
  return sigma;
}

float sigma_of(const Sigma& sigma, const Node& root, const Node& child) {
  return sigma.of(all(child.score_for(root.player)))[0];
}

// The tried root edge with the highest noisy score among those that `eligible` accepts, or -1.
template <class Eligible>
int best_root_edge(Tree& tree, std::span<const float> scores, LogitScaling scaling,
                   const Eligible& eligible) {
  const Node& root = tree.node(kRoot);
  const Sigma sigma = root_sigma(tree, scaling);
  BestOf best;
  for (int edge = 0; edge < root.children; ++edge) {
    const Node& child = tree.child_node(root, edge);
    best.offer(edge, scores[edge] + sigma_of(sigma, root, child), eligible(child));
  }
  return best.index();
}

// The tried root edges that `eligible` accepts, the last first.
template <class Eligible>
void list_edges(const Tree& tree, const Eligible& eligible, std::vector<uint16_t>& out) {
  const Node& root = tree.node(kRoot);
  out.resize(root.children);
  const int last = root.children - 1;
  for (int i = 0; i <= last; ++i) out[i] = eligible(tree.child_node(root, last - i)) ? 1 : 0;
  size_t size = 0;
  for (int i = 0; i <= last; ++i) {
    const uint16_t wanted = out[i];
    out[size] = static_cast<uint16_t>(last - i);
    size += wanted;
  }
  out.resize(size);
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

GumbelSelector::GumbelSelector(int considered, int simulations, bool noise, LogitScaling scaling)
    : noise_(noise), scaling_(scaling), interior_(scaling.value_range) {
  for (int actions = 1; actions <= considered; ++actions) {
    const std::vector<uint16_t> visits = halving_schedule(actions, simulations);
    std::vector<Turn>& turns = schedules_.emplace_back();
    for (auto turn = visits.begin(); turn != visits.end(); ++turn) {
      const auto left = std::upper_bound(turn, visits.end(), *turn) - turn;
      turns.push_back(
          {*turn, static_cast<uint16_t>(left), turns.empty() || turns.back().visits != *turn});
    }
  }
}

void GumbelSelector::begin(size_t index, Tree& tree, Random& random) {
  if (index >= roots_.size()) roots_.resize(index + 1);
  Root& root = roots_[index];
  tree.set_temperature(scaling_.prior_temperature);
  const int edges = tree.node(kRoot).edges;
  const float* priors = tree.priors(kRoot);
  root.scores.resize(edges + kListSlack);
  // log(p) + g, for g = -log(-log(u)). The outer logarithm keeps the order, so it can wait until
  // the few that are considered are known.
  for (int edge = 0; edge < edges; ++edge) {
    root.scores[edge] = priors[edge] / (noise_ ? -std::log(random.uniform()) : 1);
  }
  const int considered = std::min(edges, static_cast<int>(schedules_.size()));
  root.schedule = schedules_[considered - 1];
  tree.rank_by(kRoot, root.scores, considered);
  for (float& score : std::span(root.scores).first(considered)) score = std::log(score);
}

void GumbelSelector::descend(std::span<Tree> trees, std::span<Walk> walks) {
  with_avx2([&] {
    for (Walk& walk : walks) {
      Tree& tree = trees[walk.tree];
      const int edge = root_edge(walk.tree, tree);
      if (edge < tree.node(kRoot).children) walk.node = tree.child(tree.node(kRoot), edge);
    }
  });
  interior_.finish(trees, walks);
}

int GumbelSelector::root_edge(size_t index, Tree& tree) {
  const Node& root = tree.node(kRoot);
  std::vector<float>& scores = roots_[index].scores;
  const Turn turn = roots_[index].schedule[root.visits - 1];
  if (turn.visits == 0) return tree.next_edge(kRoot);
  std::vector<uint16_t>& due = roots_[index].due;
  const auto is_due = [&](const Node& child) { return child.visits == turn.visits; };
  if (turn.opens_round) list_edges(tree, is_due, due);
  if (tree.root_losses() == root.children) {
    // Every action considered is a proven loss, so the schedule gives way to another action.
    const int edge = tree.next_edge(kRoot);
    scores[edge] = std::log(tree.priors(kRoot)[edge]);
    due.clear();
    return edge;
  }
  if (due.empty()) return choose(index, tree);
  // Subtrees do not affect each other, so where all get their turn the order is of no account.
  if (due.size() > turn.left) return best_root_edge(tree, scores, scaling_, is_due);
  const int edge = due.back();
  due.pop_back();
  return edge;
}

int GumbelSelector::choose(size_t index, Tree& tree) const {
  const Node& root = tree.node(kRoot);
  if (root.proven) return tree.best_proven_edge(root);
  const uint32_t most = most_hopeful_visits(tree);
  if (most == 0) return tree.next_edge(kRoot);
  return best_root_edge(tree, roots_[index].scores, scaling_, [&](const Node& child) {
    return child.visits == most && !child.loses_for(root.player);
  });
}

FirstPlayerValue improved_policy(Tree& tree, std::span<float> out, LogitScaling scaling) {
  const Node& root = tree.node(kRoot);
  if (root.proven) {
    std::ranges::fill(out, 0.0F);
    out[tree.best_proven_edge(root)] = 1;
    return root.value;
  }

  const Sigma sigma = root_sigma(tree, scaling);
  const float* priors = tree.priors(kRoot);
  FirstPlayerValue value = root.value;
  float total = 0;
  for (int edge = 0; edge < root.children; ++edge) {
    const Node& child = tree.child_node(root, edge);
    out[edge] = 0;
    if (child.loses_for(root.player)) continue;
    out[edge] = priors[edge] * fast_exp(sigma_of(sigma, root, child));
    total += out[edge];
    value.move_toward(child.value, out[edge] / total);
  }
  const float untried_factor = fast_exp(sigma.of_untried())[0];
  for (int edge = root.children; edge < root.edges; ++edge) {
    out[edge] = priors[edge] * untried_factor;
    total += out[edge];
  }
  for (float& probability : out) probability /= total;
  return value;
}

}  // namespace stonezero
