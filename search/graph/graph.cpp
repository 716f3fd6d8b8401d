#include "search/graph/graph.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <vector>

#include "core/os/machine.h"
#include "search/priors.h"

namespace stonezero {
namespace {

constexpr size_t kEdgeBytes = sizeof(Action) + sizeof(float) + sizeof(Graph::Link);
constexpr size_t kLeastNodes = 4;
constexpr size_t kMostEdges = size_t{1} << 31;
constexpr uint32_t kGenerationStep = 0x9E3779B9;
constexpr Graph::Id kDropped = ~Graph::Id{0};

// Priors are read and written in whole registers, which must not reach another node's.
constexpr size_t padded(size_t edges) { return (edges + kLanes - 1) / kLanes * kLanes; }

}  // namespace

size_t Graph::node_bytes(const GameInfo& info, size_t edges) {
  return sizeof(Node) + sizeof(Place) + sizeof(uint64_t) + info.state_bytes +
         (padded(edges) * kEdgeBytes) + (info.is_duel() ? 0 : 2 * sizeof(SeatValue));
}

Graph::Graph(const GameInfo& info, size_t bytes, size_t usual_edges)
    : seats_(info.seats),
      state_words_(info.state_words()),
      widest_(padded(info.max_legal)),
      nodes_(std::max(kLeastNodes, bytes / node_bytes(info, usual_edges))),
      places_(nodes_.size()),
      seat_values_(info.is_duel() ? 0 : nodes_.size()),
      states_(nodes_.size() * state_words_),
      actions_(std::clamp(nodes_.size() * padded(usual_edges), kLeastNodes * widest_, kMostEdges)),
      priors_(actions_.size() + kLanes),
      links_(actions_.size()),
      table_(std::bit_floor(nodes_.size())),
      table_mask_(table_.size() - 1) {
  prefer_huge_pages(table_.data(), table_.size() * sizeof(uint64_t));
  // Its pages are touched at random, and would all be faulted in during the first move.
  std::ranges::fill(table_, Shared<uint64_t>(0));
}

double Graph::fullness() const {
  return std::max(static_cast<double>(size()) / static_cast<double>(nodes_.size()),
                  static_cast<double>(edges()) / static_cast<double>(actions_.size()));
}

bool Graph::has_room(int nodes) const {
  return size() + nodes <= nodes_.size() && edges() + (nodes * widest_) <= actions_.size();
}

std::optional<Graph::Id> Graph::find(StateRef state, uint64_t key, uint32_t ply) const {
  const uint64_t entry = table_[key & table_mask_].get();
  const auto id = static_cast<Id>(entry);
  if (entry >> 32 != tag(key) || id >= size()) return std::nullopt;
  return places_[id].ply >= ply && this->state(id) == state ? std::optional(id) : std::nullopt;
}

Graph::Id Graph::add(const Leaf& leaf) {
  const bool over = leaf.status.over();
  const size_t edges = over ? 0 : leaf.actions.size();
  const uint64_t used = used_.add((uint64_t{1} << 32) + padded(edges));
  const auto id = static_cast<Id>(used >> 32);
  const auto first_edge = static_cast<uint32_t>(used);
  const FirstPlayerValue value = over ? FirstPlayerValue::from(leaf.status.result)
                                      : FirstPlayerValue::from(leaf.value, leaf.status.player);
  nodes_[id] = {.mean = Shared(value),
                .net_score = value.score,
                .visits = Shared<uint32_t>(1),
                .first_edge = first_edge,
                .net_draw = static_cast<uint16_t>(65'535 * std::clamp(value.draw, 0.0F, 1.0F)),
                .edges = static_cast<uint16_t>(edges),
                .children = Shared<uint16_t>(0),
                .distance = Shared<uint16_t>(0),
                .proven = Shared(leaf.status.result),
                .growing = Shared(false),
                .player = leaf.status.player,
                .holds = Shared(leaf.status.chance ? Edges::kOutcomes : Edges::kLogits)};
  if (leaf.seats != nullptr) {
    for (const Slot slot : {kNet, kMean}) write(id, slot, *leaf.seats);
  }
  places_[id] = {leaf.key, leaf.ply, kDropped};
  copy_state(leaf.state.data(), state_words_, &states_[id * state_words_]);
  std::copy_n(leaf.actions.data(), edges, &actions_[first_edge]);
  std::copy_n(leaf.logits, edges, &priors_[first_edge]);
  enter(id);
  return id;
}

void Graph::write(Id id, Slot slot, const SeatValue& value) {
  const auto words = std::bit_cast<std::array<uint64_t, std::tuple_size_v<SeatWords>>>(value);
  for (size_t i = 0; i < words.size(); ++i) seat_values_[id][slot][i].set(words[i]);
}

void Graph::prove(Id id, Result result, const SeatValue& exact, int distance) {
  write(id, kNet, exact);
  nodes_[id].distance.set(distance);
  nodes_[id].proven.set(result);
}

void Graph::enter(Id id) {
  const uint64_t key = places_[id].key;
  table_[key & table_mask_].set((uint64_t{tag(key)} << 32) | id);
}

void Graph::open(Node& node, float temperature) {
  if (node.holds.get() != Edges::kLogits) return;
  rank(node, 0);
  float* priors = &priors_[node.first_edge];
  softmax_in_place(priors, node.edges, priors[0], 1 / temperature);
  node.holds.set(Edges::kPriors);
}

void Graph::link(Node& node, Id child) {
  const int edge = node.children.get();
  links_[node.first_edge + edge] = {child, Shared<uint32_t>(1)};
  if (edge + 1 < node.edges && !node.chance()) rank(node, edge + 1);
  node.children.set(edge + 1);
}

// Brings the likeliest of the edges from this one on to its place.
void Graph::rank(const Node& node, int edge) {
  float* priors = &priors_[node.first_edge];
  const auto best = std::max_element(priors + edge, priors + node.edges) - priors;
  std::swap(priors[edge], priors[best]);
  std::swap(actions_[node.first_edge + edge], actions_[node.first_edge + best]);
}

void Graph::clear() {
  used_.set(0);
  root_ = 0;
  generation_ += kGenerationStep;
}

void Graph::narrow(Node& node, std::span<const Action> kept) {
  uint32_t end = node.first_edge;
  for (uint32_t edge = end; edge < node.first_edge + node.edges; ++edge) {
    if (std::ranges::count(kept, actions_[edge]) == 0) continue;
    actions_[end] = actions_[edge];
    priors_[end++] = priors_[edge];
  }
  node.edges = static_cast<uint16_t>(end - node.first_edge);
}

bool Graph::move_root_to(StateRef state) {
  std::optional<Id> best;
  for (Id id = 0, end = size(); id < end; ++id) {
    if (states_[id * state_words_] != state.data()[0] || this->state(id) != state) continue;
    if (!best || nodes_[id].visits.get() > nodes_[*best].visits.get()) best = id;
  }
  root_ = best.value_or(root_);
  return best.has_value();
}

void Graph::mark_reachable() {
  std::vector<Id> open = {root_};
  places_[root_].moves_to = 0;
  while (!open.empty()) {
    const Node& node = nodes_[open.back()];
    open.pop_back();
    for (const Link& link : std::span(links(node), node.children.get())) {
      if (std::exchange(places_[link.child].moves_to, 0) == kDropped) open.push_back(link.child);
    }
  }
}

// Nodes and their edges lie in the order that they were made, so the kept ones slide down.
void Graph::prune() {
  mark_reachable();
  std::vector<Id> kept;
  for (Id id = 0, end = size(); id < end; ++id) {
    if (places_[id].moves_to == kDropped) continue;
    places_[id].moves_to = static_cast<Id>(kept.size());
    kept.push_back(id);
  }
  for (const Id id : kept) {
    for (Link& link : std::span(links(nodes_[id]), nodes_[id].children.get())) {
      link.child = places_[link.child].moves_to;
    }
  }
  root_ = places_[root_].moves_to;
  generation_ += kGenerationStep;
  uint32_t edges = 0;
  for (Id to = 0; to < kept.size(); ++to) {
    Node node = nodes_[kept[to]];
    std::memmove(&actions_[edges], actions(node), node.edges * sizeof(Action));
    std::memmove(&priors_[edges], priors(node), node.edges * sizeof(float));
    std::memmove(&links_[edges], links(node), node.children.get() * sizeof(Link));
    node.first_edge = edges;
    edges += padded(node.edges);
    nodes_[to] = node;
    if (seat_values_.size() > 0) seat_values_[to] = seat_values_[kept[to]];
    places_[to] = {places_[kept[to]].key, places_[kept[to]].ply, kDropped};
    copy_state(state(kept[to]).data(), state_words_, &states_[to * state_words_]);
    enter(to);
  }
  used_.set((uint64_t{kept.size()} << 32) | edges);
}

}  // namespace stonezero
