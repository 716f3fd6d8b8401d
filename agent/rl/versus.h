#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "agent/bots/batch_policy.h"
#include "env/game.h"

namespace stonezero {

struct VersusConfig {
  std::optional<Player> seat = Player::kFirst;  // the learner's; if empty, drawn for each episode
  int opening_moves = 0;                        // random ones, before each episode
  int64_t max_steps = 0;                        // 0 for no cap
  bool illegal_loses = true;                    // else an illegal action is an InputError
};

// One game as its learner has it: either ended, or with the learner to move.
struct Episode {
  State state;
  Random random;  // goes on from one episode to the next
  int64_t steps = 0;
  Player seat = Player::kFirst;
  float reward = 0;  // the learner's, for the last step
  bool terminated = false;
  bool truncated = false;  // by the cap on steps, never by the rules
  bool illegal = false;    // the learner lost by an illegal action
  uint32_t opponent = 0;   // its place in the pool

  bool ended() const { return terminated || truncated; }
};

// The opponents, of which each episode draws one. Every call gets the same pool.
using Pool = std::span<const BatchPolicy>;

// Many games between a learner, who is the caller, and an opponent in every other seat. A call that
// throws may leave them half stepped, so a caller who must recover works on a copy.
class Versus {
 public:
  Versus(std::shared_ptr<const Game> game, const VersusConfig& config,
         std::vector<Episode> episodes)
      : game_(std::move(game)), config_(config), episodes_(std::move(episodes)) {}

  const Game& game() const { return *game_; }
  std::span<Episode> episodes() { return episodes_; }
  std::span<const Episode> episodes() const { return episodes_; }

  // Begins new episodes in these rows, from `starts` (one for each) if there are any.
  void reset(std::span<const uint32_t> rows, StateSpan starts, Pool pool);

  // Plays one action for the learner in each episode that has not ended, then the opponent's
  // until the learner is to move. `actions` has a row for every episode.
  void step(std::span<const Action> actions, Pool pool);

  // From the learner's side, even after an ending. A terminated episode has no legal action.
  void observe(std::span<const uint32_t> rows, uint8_t* planes, uint8_t* masks) const;
  // The same with a net's features. A terminated episode's are all 0, since nobody is to move.
  void write_features(std::span<const uint32_t> rows, uint8_t* features, uint8_t* masks) const;

 private:
  States states_of(std::span<const uint32_t> rows) const;
  std::vector<Action> replies(std::span<const uint32_t> rows, StateSpan states,
                              std::span<const uint64_t> seeds, Pool pool) const;
  void let_opponent_act(std::vector<uint32_t> rows, States states, Pool pool);

  std::shared_ptr<const Game> game_;
  VersusConfig config_;
  std::vector<Episode> episodes_;
};

}  // namespace stonezero
