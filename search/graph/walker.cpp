#include "search/graph/walker.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <thread>
#include <utility>

#include "search/graph/choice.h"

namespace stonezero {
namespace {

using Node = Graph::Node;

constexpr std::array<uint32_t, 1> kOnlyRow = {0};

// Returns the new count. A lone thread needs no atomic addition, which is several times slower.
uint32_t count_visit(Shared<uint32_t>& visits, bool alone) {
  if (!alone) return visits.add(1) + 1;
  visits.set(visits.get() + 1);
  return visits.get();
}

// Values, each times its weight, and the weights: one register, so that a term is one addition.
enum Lane : uint8_t { kScore, kDraw, kWeight };
Floats weighted(FirstPlayerValue value, float weight) {
  return Floats{value.score, value.draw, 1, 0} * weight;
}

// Holds a node's `growing`, if no other thread does.
class Growing {
 public:
  explicit Growing(Node& node) : node_(&node), held_(!node.growing.exchange(true)) {}
  ~Growing() {
    if (held_) node_->growing.set(false);
  }
  Growing(const Growing&) = delete;
  Growing& operator=(const Growing&) = delete;

  bool held() const { return held_; }

 private:
  Node* node_;
  bool held_;
};

}  // namespace

Walker::Walker(const GameEncoding& game, Graph& graph, std::unique_ptr<Evaluator> evaluator,
               const SearchSettings& settings)
    : game_(&game),
      graph_(&graph),
      evaluator_(std::move(evaluator)),
      exploration_(static_cast<float>(settings.exploration) * game.info().value_scale),
      fpu_reduction_(static_cast<float>(settings.fpu_reduction) * game.info().value_scale),
      temperature_(static_cast<float>(settings.policy_temperature)),
      ply_step_(game.info().repeats ? 1 : 0),
      duel_(game.info().is_duel()),
      seen_(game.info().max_legal),
      batch_(game.info(), 1),
      answer_(batch_) {}

void Walker::start(StateRef root, std::span<const Action> among) {
  graph_->clear();
  state_.assign(only(root));
  bool is_new = false;
  Node& node = graph_->node(find_or_add(0, is_new));
  if (!among.empty()) graph_->narrow(node, among);
  graph_->open(node, temperature_);
}

void Walker::simulate(bool alone, bool widen) {
  path_.clear();
  const size_t longest_line = game_->info().longest_game();
  Graph::Id id = graph_->root();
  if (!duel_) span_ = value_span(*game_, graph_->state(id), graph_->seat_value(id));
  for (bool is_new = false; !is_new && graph_->node(id).proven.get() == Result::kNone;) {
    Node& node = graph_->node(id);
    const int children = node.children.get();
    Step step = {{}, &node, 1};
    Choice choice = duel_ ? select(node, children, step) : select_move(node, children);
    if (std::exchange(widen, false)) choice.edge = children;
    if (choice.edge == children) {
      const Growing growing(node);
      if (growing.held() && node.children.get() == children) {
        id = grow(id, is_new);
      } else if (choice.fallback >= 0) {
        choice.edge = choice.fallback;
      } else {
        std::this_thread::yield();
        continue;
      }
    }
    if (choice.edge < children) {
      Graph::Link& link = graph_->links(node)[choice.edge];
      step.others -= seen_[choice.edge];
      step.visits = static_cast<float>(count_visit(link.visits, alone));
      id = link.child;
    }
    count_visit(node.visits, alone);
    path_.push_back(step);
    if (path_.size() > longest_line) [[unlikely]] {
      game_->fail("a line of play never ends; if positions can come again, leave out `repeats`");
    }
  }
  duel_ ? back_up(&graph_->node(id)) : back_up_among_seats();
}

// Untried actions differ only in their priors, so the first of them stands for all.
Walker::Choice Walker::select(const Node& node, int children, Step& step) {
  Floats sum = step.others = weighted(node.net_value(), 1);
  if (children == 0) return {0, -1};

  const Graph::Link* links = graph_->links(node);
  const float* priors = graph_->priors(node);
  const Node* nodes = &graph_->node(0);  // locals, which an atomic read does not make stale
  Floats* seen = seen_.data();
  const float side = sign(node.player);
  const float exploration = exploration_ * std::sqrt(static_cast<float>(node.visits.get()));
  int best = -1;
  float best_score = std::numeric_limits<float>::lowest();
  float tried_prior = 0;
  for (int edge = 0; edge < children; ++edge) {
    const Node& child = nodes[links[edge].child];
    const auto visits = static_cast<float>(links[edge].visits.get());
    FirstPlayerValue value = child.mean.get();
    float bonus = exploration * priors[edge] / (1 + visits);
    if (const Result result = child.proven.get(); result != Result::kNone) [[unlikely]] {
      // It may have been proven through another parent. A loss is never taken, and a win at once.
      value = FirstPlayerValue::from(result);
      if (result != Result::kDraw) bonus = side * value.score * INFINITY;
    }
    sum += seen[edge] = weighted(value, visits);
    tried_prior += priors[edge];
    if (const float score = (side * value.score) + bonus; score > best_score) {
      best = edge;
      best_score = score;
    }
  }
  step.others = sum;
  if (children == node.edges) return {std::max(best, 0), best};  // if all lose, any one proves that

  const float guess =
      (side * sum[kScore] / sum[kWeight]) - (fpu_reduction_ * std::sqrt(tried_prior));
  return {guess + (exploration * priors[children]) > best_score ? children : best, best};
}

Graph::Id Walker::grow(Graph::Id parent, bool& is_new) {
  Node& node = graph_->node(parent);
  graph_->open(node, temperature_);
  state_.assign(only(graph_->state(parent)));
  game_->play(state_, {&graph_->actions(node)[node.children.get()], 1});
  const Graph::Id child = find_or_add(graph_->ply(parent) + ply_step_, is_new);
  graph_->link(node, child);
  return child;
}

Graph::Id Walker::find_or_add(uint32_t ply, bool& is_new) {
  game_->describe(state_, batch_);
  const uint64_t key = batch_.keys[0];
  if (const auto known = graph_->find(state_[0], key, ply)) return *known;
  if (!batch_.statuses[0].over()) evaluator_->evaluate(batch_, kOnlyRow, answer_);
  is_new = true;
  if (!duel_) return add_among_seats(key, ply);
  return graph_->add({state_[0], key, ply, batch_.statuses[0], batch_.actions[0], answer_.logits(0),
                      answer_.values[0]});
}

// Each value is made afresh from the children's, which other paths may have changed.
void Walker::back_up(const Node* leaf) {
  const Node* child = leaf;
  for (auto step = path_.rbegin(); step != path_.rend(); child = step++->node) {
    const Floats sum = step->others + weighted(child->value(), step->visits);
    const Floats mean = sum / sum[kWeight];
    step->node->mean.set({mean[kScore], mean[kDraw]});
    if (child->proven.get() != Result::kNone) try_to_prove(*step->node);
  }
}

// A node is proven when one action surely wins, or when every action's result is known.
void Walker::try_to_prove(Node& node) const {
  const int children = node.children.get();
  const Graph::Link* links = graph_->links(node);
  const auto unproven = [&](const Graph::Link& link) {
    return graph_->node(link.child).proven.get() == Result::kNone;
  };
  // Before the best is looked for, since another thread may prove a better one meanwhile.
  const bool all_known = children == node.edges && std::none_of(links, links + children, unproven);
  const Node& best = graph_->node(links[best_proven_edge(*graph_, node)].child);
  const Result result = best.proven.get();
  if (!all_known && result != win_for(node.player)) return;
  node.distance.set(best.distance.get() + 1);
  node.proven.set(result);
}

}  // namespace stonezero
