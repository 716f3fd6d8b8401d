#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <span>

#include "core/buffer.h"
#include "core/shared.h"
#include "env/types.h"
#include "search/seat_value.h"

namespace stonezero {

// The positions of a search for play, each stored once however it was reached. Where positions can
// repeat, an edge always leads to a greater ply, so there is no cycle: a position that repeats is a
// new node. Where they cannot, every ply is 0, so lines of any lengths meet.
//
// Threads may read it and add to it at the same time. Its capacity is fixed.
class Graph {
 public:
  using Id = uint32_t;

  enum class Edges : uint8_t { kLogits, kPriors, kOutcomes };  // what is stored with the actions

  // Values are the first player's, so a backup never changes a sign, whoever moves next. A game
  // that is no duel has its values apart, for every seat.
  struct Node {
    // The mean of the net's verdict and of the children's values, by their edges' visits.
    Shared<FirstPlayerValue> mean;
    float net_score;
    Shared<uint32_t> visits;  // its own evaluation, and all that went on from it
    uint32_t first_edge;
    uint16_t net_draw;  // in 65,535ths
    uint16_t edges;     // one for each legal action
    // So many edges have a child. They and the next are in their final order: moves by priors.
    Shared<uint16_t> children;
    Shared<uint16_t> distance;  // once proven: actions until the game ends
    Shared<Result> proven;      // the result under best play, or as in Backup
    Shared<bool> growing;       // a thread is giving it a child
    Player player;
    Shared<Edges> holds;

    bool chance() const { return holds.get() == Edges::kOutcomes; }

    FirstPlayerValue net_value() const {
      return {net_score, static_cast<float>(net_draw) / 65'535};
    }
    FirstPlayerValue value() const {
      const Result result = proven.get();
      return result == Result::kNone ? mean.get() : FirstPlayerValue::from(result);
    }
  };

  // Visits are counted here, since a child may have had more through other parents.
  struct Link {
    Id child;
    Shared<uint32_t> visits;
  };

  // A position that is not yet a node.
  struct Leaf {
    StateRef state;
    uint64_t key;
    uint32_t ply;
    Status status;
    std::span<const Action> actions;  // this and the rest are unread if the game is over
    const float* logits;              // or the outcomes' probabilities
    MoverValue value;
    const SeatValue* seats = nullptr;  // unless it is a duel; read even if the game is over
  };

  // It holds about `bytes`, and at least a few of the widest positions.
  Graph(const GameInfo& info, size_t bytes, size_t usual_edges);

  static size_t node_bytes(const GameInfo& info, size_t edges);

  size_t size() const { return used_.get() >> 32; }
  size_t edges() const { return static_cast<uint32_t>(used_.get()); }
  double fullness() const;  // from 0 to 1
  bool has_room(int nodes) const;

  Id root() const { return root_; }
  Node& node(Id id) { return nodes_[id]; }
  const Node& node(Id id) const { return nodes_[id]; }
  StateRef state(Id id) const { return {&states_[id * state_words_], state_words_}; }
  uint32_t ply(Id id) const { return places_[id].ply; }

  MoverValue value_for(Id id, Player player) const {
    return seat_values_.size() == 0 ? nodes_[id].value().for_mover(player)
                                    : seat_value(id).for_mover(player, seats_);
  }

  // In a game that is no duel.
  SeatValue seat_value(Id id) const {
    return read(id, nodes_[id].proven.get() == Result::kNone ? kMean : kNet);
  }
  SeatValue net_seat_value(Id id) const { return read(id, kNet); }
  void set_mean(Id id, const SeatValue& value) { write(id, kMean, value); }
  void prove(Id id, Result result, const SeatValue& exact, int distance);
  Id id_of(const Node& node) const { return static_cast<Id>(&node - nodes_.data()); }

  // By edge.
  Link* links(const Node& node) { return &links_[node.first_edge]; }
  const Link* links(const Node& node) const { return &links_[node.first_edge]; }
  const Action* actions(const Node& node) const { return &actions_[node.first_edge]; }
  const float* priors(const Node& node) const { return &priors_[node.first_edge]; }

  // A node of this state at this ply or a later one. It may miss one, which costs only a duplicate.
  std::optional<Id> find(StateRef state, uint64_t key, uint32_t ply) const;

  Id add(const Leaf& leaf);  // there must be room

  // These two are for the thread that has set `growing`. The first turns the logits into priors, if
  // that is still to do, and the second gives the next edge its child, with one visit.
  void open(Node& node, float temperature);
  void link(Node& node, Id child);

  // The rest are for one thread, while no other is at work.
  void clear();

  // Keeps only these of a node's actions. It must not be open yet.
  void narrow(Node& node, std::span<const Action> kept);

  // Makes the best-searched node at this state the root. False if there is none.
  bool move_root_to(StateRef state);

  // Keeps only what can be reached from the root, in place.
  void prune();

 private:
  struct Place {
    uint64_t key;
    uint32_t ply;
    Id moves_to;  // scratch for prune
  };

  // Once a node is proven, its exact value takes the net's place, where no late backup overwrites
  // it.
  enum Slot : uint8_t { kNet, kMean };
  using SeatWords = std::array<Shared<uint64_t>, sizeof(SeatValue) / sizeof(uint64_t)>;

  SeatValue read(Id id, Slot slot) const {
    std::array<uint64_t, std::tuple_size_v<SeatWords>> words;
    for (size_t i = 0; i < words.size(); ++i) words[i] = seat_values_[id][slot][i].get();
    return std::bit_cast<SeatValue>(words);
  }
  void write(Id id, Slot slot, const SeatValue& value);
  void rank(const Node& node, int edge);
  void enter(Id id);
  uint32_t tag(uint64_t key) const { return static_cast<uint32_t>(key >> 32) + generation_; }
  void mark_reachable();

  int seats_;
  size_t state_words_;
  size_t widest_;
  Buffer<Node> nodes_;
  Buffer<Place> places_;
  Buffer<std::array<SeatWords, 2>> seat_values_;  // by node and Slot; empty in a duel
  Buffer<uint64_t> states_;                       // (nodes, state_words_)
  Buffer<Action> actions_;                        // this and the next two are by edge
  Buffer<float> priors_;
  Buffer<Link> links_;
  // A tag and a node, by a key's low bits. A new generation makes the old entries miss.
  Buffer<Shared<uint64_t>> table_;
  uint64_t table_mask_;
  uint32_t generation_ = 1;
  Id root_ = 0;
  alignas(64) Shared<uint64_t> used_{
      0};  // nodes and edges, in one word so that they keep one order
};

}  // namespace stonezero
