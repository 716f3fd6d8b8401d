// Puts a game with the bitboard fast path behind the Game interface. Only a game's own source file
// includes this.
#pragma once

#include <algorithm>
#include <memory>

#include "core/error.h"
#include "env/baseline/alphabeta.h"
#include "env/bitboard/bitboard_rules.h"
#include "env/bitboard/plain_moves.h"
#include "env/bitboard/step_loops.h"
#include "env/game.h"
#include "env/registry.h"
#include "env/rules/rule_book.h"

namespace stonezero {

template <BitboardRules R>
class BitboardGame final : public Game {
 public:
  explicit BitboardGame(const RuleOptions& options)
      : Game(make_book(options), R::kInfo),
        game_(detail::Exported<WithPlainMoves<R>>::rules(book().instance())) {}

  std::shared_ptr<const Game> with_rules(const RuleOptions& options) const override {
    return std::make_shared<BitboardGame>(options);
  }

  void play(MutableStateSpan states, std::span<const Action> actions) const override {
    for (size_t i = 0; i < states.size(); ++i) {
      store(game_.play(open(states[i]), actions[i]), states.data(i));
    }
  }

  void statuses(StateSpan states, Status* out) const override {
    for (const StateRef state : states) *out++ = status_of(open(state));
  }

  void describe(StateSpan states, PositionBatch& out) const override {
    out.size = states.size();
    out.source = this;
    out.states.assign(states);
    with_avx2([&] {
      for (size_t row = 0; row < states.size(); ++row) {
        const Position position = open(states[row]);
        const Status status = status_of(position);
        Action* actions = &out.actions.numbers[row * out.actions.stride];
        out.keys[row] = hash(position);
        out.statuses[row] = status;
        out.actions.counts[row] = status.over() ? 0 : game_.legal_actions(position, actions);
      }
    });
  }

  void mark_wins_in_one(StateSpan states, uint8_t* out) const override {
    if constexpr (requires(Position position) { game_.wins_in_one(position); }) {
      with_avx2([&] {
        for (const StateRef state : states) *out++ = game_.wins_in_one(open(state)) ? 1 : 0;
      });
    }
  }

  void list_features(StateSpan states, std::span<const uint32_t> rows,
                     NumberLists& out) const override {
    with_isa([&]<Isa Set>(IsaTag<Set>) {
      for (size_t i = 0; i < rows.size(); ++i) {
        FeatureWriter<R::kInfo.ranks, R::kInfo.files, Set> writer(&out.numbers[i * out.stride]);
        game_.list_features(open(states[rows[i]]), writer);
        out.counts[i] = static_cast<uint16_t>(writer.size());
      }
    });
  }

  void write_features(StateSpan states, const uint8_t* /*masks*/, uint8_t* rows) const override {
    with_loops([&](const auto loops) { loops.write_features(states, rows); });
  }

  // The symmetries are the same for both players, and the viewer's planes come first.
  void owners(StateRef state, Player viewer, uint8_t symmetry, int8_t* out) const override {
    States image(1, state);
    transform(image, &symmetry);
    std::vector<uint8_t> planes(info().observation_size());
    observe_as(image[0], viewer, planes.data());
    const int squares = info().ranks * info().files;
    const int stones = info().stone_planes * squares;
    std::fill_n(out, squares, 0);
    for (int i = 0; i < stones; ++i) {
      if (planes[i] != 0) out[i % squares] = 2 * i < stones ? 1 : -1;
    }
  }

  void observe(StateSpan states, uint8_t* planes) const override {
    with_loops([&](const auto loops) {
      for (const StateRef state : states) {
        loops.observe(open(state), planes);
        planes += R::kInfo.observation_size();
      }
    });
  }

  void legal_masks(StateSpan states, uint8_t* masks) const override {
    with_loops([&](const auto loops) {
      for (const StateRef state : states) {
        loops.legal(open(state)).write_mask(masks);
        masks += R::kInfo.actions;
      }
    });
  }

  void random_actions(StateSpan states, Random* randoms, Action* out) const override {
    ActionList<R> list;
    for (size_t i = 0; i < states.size(); ++i) {
      out[i] = list[randoms[i].below(game_.legal_actions(open(states[i]), list.data()))];
    }
  }

  size_t first_illegal(StateSpan states, const Action* actions) const override {
    size_t row = 0;
    with_loops([&](const auto loops) {
      while (row < states.size() && loops.legal(open(states[row])).contains(actions[row])) ++row;
    });
    return row;
  }

  void transform(MutableStateSpan states, const uint8_t* symmetries) const override {
    for (size_t i = 0; i < states.size(); ++i) {
      store(game_.transform(open(states[i]), symmetries[i]), states.data(i));
    }
  }

  void restart(const LiveGames& games, const StepOutput& out) const override {
    with_loops([&](const auto loops) { loops.restart(games, out); });
  }

  void step(const LiveGames& games, const Action* actions, const StepOutput& out) const override {
    with_loops([&](const auto loops) { loops.step(games, actions, out); });
  }

  void draw_actions(const LiveGames& games, Random* randoms, Action* out) const override {
    with_loops([&](const auto loops) { loops.draw(games, randoms, out); });
  }

  std::span<const Action> action_map(int symmetry) const override {
    // Made once for all rule options, so that a game is cheap to construct.
    static const auto maps = [] {
      std::array<std::array<Action, R::kInfo.actions>, R::kInfo.symmetries> all{};
      for (int each = 0; each < R::kInfo.symmetries; ++each) {
        for (int action = 0; action < R::kInfo.actions; ++action) {
          all[each][action] = R::transform(static_cast<Action>(action), each);
        }
      }
      return all;
    }();
    return maps[symmetry];
  }

  State initial_state() const override { return pack(game_.initial()); }

  State random_setup(Random& random) const override {
    while (true) {
      const Position position = game_.draw_setup(random);
      if (game_.result(position) == Result::kNone) return pack(position);
    }
  }

  float margin(StateRef state) const override { return game_.margin(open(state)); }

  std::vector<Action> legal_actions(StateRef state) const override {
    ActionList<R> list;
    const auto actions = legal(open(state), list);
    return {actions.begin(), actions.end()};
  }

  void observe_as(StateRef state, Player viewer, uint8_t* planes) const override {
    const Position position = open(state);
    const State seen =
        game_.player(position) == viewer ? State(state) : pack(game_.turned(position));
    observe(only(seen), planes);
  }

  uint64_t perft(StateRef state, int depth) const override {
    return depth == 0 ? 1 : count_lines(open(state), depth);
  }

  std::unique_ptr<Baseline> make_baseline() const override {
    return std::make_unique<AlphaBeta<Searched>>(Searched{game_});
  }

  abi::Move move(StateRef state, Action action) const override {
    abi::Move listed{};
    contract::MoveList list(&listed, 1, book().description().named_moves);
    add_to(list, game_.move(open(state), action));
    return listed;
  }

 private:
  using Position = R::Position;

  struct Searched : R {
    static constexpr int kActions = R::kInfo.actions;
    static constexpr int kMaxLegal = R::kInfo.max_legal;
    static Position open(StateRef state) { return unpack<Position>(state); }
    static uint64_t key(const Position& position) { return hash(position); }
  };

  static std::shared_ptr<const RuleBook> make_book(const RuleOptions& options) {
    static const abi::Table table = [] {
      abi::Table made = detail::table_of<WithPlainMoves<R>>();
      made.counts_turns = 1;
      return made;
    }();
    return std::make_shared<RuleBook>(table, options);
  }

  static Position open(StateRef state) { return unpack<Position>(state); }

  template <class Work>
  void with_loops(const Work& work) const {
    with_isa([&](auto isa) { work(StepLoops(game_, isa)); });
  }

  Status status_of(const Position& position) const {
    return {game_.player(position), game_.result(position)};
  }

  std::span<const Action> legal(const Position& position, ActionList<R>& list) const {
    if (game_.result(position) != Result::kNone) return {};
    return {list.data(), static_cast<size_t>(game_.legal_actions(position, list.data()))};
  }

  uint64_t count_lines(const Position& position, int depth) const {
    ActionList<R> list;
    const auto actions = legal(position, list);
    if (depth == 1) return actions.size();
    uint64_t lines = 0;
    for (const Action action : actions)
      lines += count_lines(game_.play(position, action), depth - 1);
    return lines;
  }

  R game_;
};

template <BitboardRules R>
GameEntry game_entry() {
  return {R::kInfo.name, [](const RuleOptions& options) -> std::shared_ptr<const Game> {
            return std::make_shared<BitboardGame<R>>(options);
          }};
}

}  // namespace stonezero
