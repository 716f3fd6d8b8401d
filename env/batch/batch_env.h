#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/thread_pool.h"
#include "env/game.h"

namespace stonezero {

// Arrays of the right sizes for one environment.
struct StepArrays {
  StepArrays(const GameInfo& info, size_t games);
  StepOutput output() {
    return {observation, action_mask, player, reward, terminated, final_observation, payoffs};
  }

  std::vector<uint8_t> observation, action_mask, terminated, final_observation;
  std::vector<int8_t> player;
  std::vector<float> reward, payoffs;
};

// Many games stepped together, every seat played by the caller, and chance by each game's stream. A
// game that ends restarts in the same step: its row holds the ending's reward and flag, and the new
// game's first position. Results do not depend on the number of threads, and a step allocates
// nothing.
class BatchEnv {
 public:
  static constexpr int kMaxGames = 1 << 22;

  BatchEnv(std::shared_ptr<const Game> game, int games, uint64_t seed, int threads);

  StateSpan states() const { return states_; }
  StateSpan starts() const { return starts_; }
  std::span<const Random> randoms() const { return randoms_; }

  // Goes on from where another batch's three spans above stood. Throws an InputError, with every
  // game as it was, if a game is finished or a size is wrong.
  void restore(StateSpan states, StateSpan starts, std::span<const Random> randoms);

  // Restarts each game's random stream.
  void seed(uint64_t seed);

  // Game i begins at starts[i], now and after each ending; with no starts, at the initial state.
  // Throws an InputError, with every game as it was, if a start is a finished game.
  // Here and in `step`, `features` is (N, features) if given, and `out` then has no observation.
  void reset(const StepOutput& out, StateSpan starts = {}, std::span<uint8_t> features = {});

  // Throws an InputError, with every game as it was, if an action is illegal or a size is wrong.
  void step(std::span<const Action> actions, const StepOutput& out,
            std::span<uint8_t> features = {});

  // A uniformly random legal action for each game, from that game's own stream.
  void random_actions(std::span<Action> out);

 private:
  template <class Work>
  void for_each_chunk(const Work& work);
  void write_features(const LiveGames& games, const StepOutput& out,
                      std::span<uint8_t> features) const;
  void check_sizes(const StepOutput& out, std::span<uint8_t> features) const;
  void check_legal(std::span<const Action> actions) const;

  std::shared_ptr<const Game> game_;
  States states_;
  States starts_;                // one for all games, or one for each
  std::vector<uint64_t> legal_;  // as in LiveGames
  std::vector<Random> randoms_;
  ThreadPool pool_;
};

}  // namespace stonezero
