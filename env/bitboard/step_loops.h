// The batch environment's loops, with the rules inlined, for one instruction set.
#pragma once

#include "env/bitboard/action_set.h"
#include "env/bitboard/planes.h"
#include "env/step.h"

namespace stonezero {

// Byte stores may alias anything, so all that a loop reads again and again is held by value.
template <BitboardRules R, Isa Set>
class StepLoops {
 public:
  StepLoops(const R& rules, IsaTag<Set> /*isa*/) : rules_(rules) {}

  void observe(const R::Position& position, uint8_t* planes) const {
    PlaneWriter<R::kInfo.ranks, R::kInfo.files, Set> writer(planes);
    rules_.observe(position, writer);
  }

  void write_features(const StateSpan states, uint8_t* rows) const {
    constexpr size_t kFeatures = R::kInfo.features;
    for (size_t row = 0; row < states.size(); ++row) {
      prefetch_row<kFeatures>({rows, states.size() * kFeatures}, row + kAhead);
      FeatureRowWriter<R::kInfo.ranks, R::kInfo.files, Set> writer(rows + (row * kFeatures));
      rules_.list_features(unpack<Position>(states[row]), writer);
    }
  }

  // Empty for a finished game.
  ActionSet<R, Set> legal(const R::Position& position) const {
    return rules_.result(position) == Result::kNone ? Actions(rules_, position) : Actions();
  }

  void restart(const LiveGames& games, const StepOutput& out) const {
    for (size_t row = games.first; row < games.end; ++row) {
      const auto position = unpack<Position>(games.start(row));
      store(position, games.states.data(row));
      if (out.action_mask.empty()) {
        Actions(rules_, position).write_words(&games.legal[row * Actions::kWords]);
        continue;
      }
      out.reward[row] = 0;
      out.terminated[row] = 0;
      present(position, row, games, out);
    }
  }

  // One pass, so that a game's arithmetic overlaps the last one's writes to memory.
  void step(const LiveGames games, const Action* actions, const StepOutput out) const {
    for (size_t row = games.first; row < games.end; ++row) {
      prefetch_row<kObservation>(out.observation, row + kAhead);
      prefetch_row<Actions::kActions>(out.action_mask, row + kAhead);
      uint64_t* state = games.states.data() + (row * kSmallStateWords);
      auto position = unpack<Position>({state, kSmallStateWords});
      const Player mover = rules_.player(position);
      position = rules_.play(position, actions[row]);
      const Result result = rules_.result(position);
      out.reward[row] = 0;
      out.terminated[row] = 0;
      if (result != Result::kNone) [[unlikely]] {
        out.reward[row] = static_cast<float>(reward(result, mover));
        out.terminated[row] = 1;
        if (!out.final_observation.empty()) {
          observe(position, &out.final_observation[row * kObservation]);
        }
        position = unpack<Position>(games.start(row));
      }
      store(position, state);
      present(position, row, games, out);
    }
  }

  static void draw(const LiveGames games, Random* randoms, Action* out) {
    for (size_t row = games.first; row < games.end; ++row) {
      out[row] = Actions::draw(&games.legal[row * Actions::kWords], randoms[row]);
    }
  }

 private:
  using Position = R::Position;
  using Actions = ActionSet<R, Set>;
  static constexpr size_t kObservation = R::kInfo.observation_size();

  static constexpr size_t kAhead = 4;  // rows

  // A step's arrays outgrow the caches, and a store that misses holds up those behind it.
  template <size_t RowBytes>
  static void prefetch_row(std::span<uint8_t> array, size_t row) {
    if (RowBytes < 128 || (row + 1) * RowBytes > array.size()) return;
    for (size_t i = 0; i < RowBytes; i += 64) __builtin_prefetch(&array[(row * RowBytes) + i], 1);
  }

  void present(const Position& position, size_t row, const LiveGames& games,
               const StepOutput& out) const {
    if (!out.observation.empty()) [[likely]]
      observe(position, &out.observation[row * kObservation]);
    const Actions actions(rules_, position);
    actions.write_words(&games.legal[row * Actions::kWords]);
    actions.write_mask(&out.action_mask[row * Actions::kActions]);
    out.player[row] = static_cast<int8_t>(rules_.player(position));
  }

  R rules_;
};

}  // namespace stonezero
