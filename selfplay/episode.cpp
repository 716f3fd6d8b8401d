#include "selfplay/episode.h"

#include <algorithm>
#include <vector>

#include "env/endless.h"

namespace stonezero {
namespace {

// Smaller probabilities are left out of a stored policy. With over 250 legal actions the bar is
// half an equal share, so that a flat policy keeps its entries.
float least_probability(size_t legal_actions) {
  return std::min(0.002F, 0.5F / static_cast<float>(legal_actions));
}

State starting_state(const Game& game, const SelfPlayConfig& config, Random& random) {
  if (config.positions && random.uniform() < config.positions_share) {
    const int number = random.below(static_cast<int>(config.positions->size()));
    return game.without_history((*config.positions)[number]);  // as a shard stores it
  }
  if (random.uniform() < config.setup_share) return game.random_setup(random);
  return game.random_opening(game.initial_state(), random.between(0, config.opening_moves), random);
}

void record(const GumbelSearch::Verdict& verdict, Episode& episode) {
  std::vector<PolicyEntry>& entries = episode.shard.entries;
  const auto first = static_cast<uint32_t>(entries.size());
  const float least = least_probability(verdict.actions.size());
  for (size_t i = 0; i < verdict.actions.size(); ++i) {
    if (verdict.policy[i] < least) continue;
    const float weight = std::max(1.0F, verdict.policy[i] * PolicyEntry::kCertain);
    entries.push_back({verdict.actions[i], static_cast<uint16_t>(weight)});
  }
  episode.shard.samples.push_back({episode.state, verdict.value, first,
                                   static_cast<uint16_t>(entries.size() - first), verdict.action});
}

// TD(lambda): each target is the next position's, moved toward this position's search value.
void conclude(const Game& game, const SelfPlayConfig& config, Episode& episode, Status status) {
  std::vector<Sample>& samples = episode.shard.samples;
  episode.shard.end_game(status.result);
  FirstPlayerValue target =
      ending_value(game, episode.state, status, static_cast<float>(config.draw_margin));
  for (size_t i = samples.size(); i-- > 0;) {
    Sample& sample = samples[i];
    const Player mover = game.status(sample.state).player;
    target.move_toward(FirstPlayerValue::from(sample.value, mover),
                       static_cast<float>(1 - config.value_lambda));
    sample.value = target.for_mover(mover);
  }
}

}  // namespace

Episode::Episode(const Game& game, const SelfPlayConfig& config, uint64_t seed)
    : random(seed), state(starting_state(game, config, random)) {}

void Episode::play(const Game& game, const SelfPlayConfig& config,
                   const GumbelSearch::Verdict& verdict) {
  record(verdict, *this);
  state = game.after(state, verdict.action);
  if (const Status status = game.status(state); status.over()) {
    conclude(game, config, *this, status);
  } else {
    check_not_endless(game, state, shard.samples.size());
  }
}

}  // namespace stonezero
