#include "selfplay/episode.h"

#include <algorithm>
#include <vector>

#include "env/endless.h"
#include "nn/value_head.h"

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

// Dice games may last thousands of moves, and each generation of nets carries the result back only
// as far as a target looks. So a target looks ahead at least this share of the moves played so far.
constexpr double kLeastReach = 0.1;

// The same for every seat. A position before the dice learns only from what follows it.
void conclude_among_seats(const Game& game, const SelfPlayConfig& config, Episode& episode,
                          Status status) {
  Shard& shard = episode.shard;
  const int seats = game.info().seats;
  const size_t kept = shares_kept(game.info());
  shard.end_game(status.result, solo_payoff(game, episode.state));
  shard.shares.resize(shard.samples.size() * kept);
  SeatValue target = SeatValue::at_end(game, episode.state, status.result);
  for (size_t i = shard.samples.size(); i-- > 0;) {
    Sample& sample = shard.samples[i];
    if (sample.entries > 0) {
      const double share =
          std::min(1 - config.value_lambda,
                   1 / (kLeastReach * static_cast<double>(episode.searched.size())));
      target.move_toward(episode.searched.back(), static_cast<float>(share));
      episode.searched.pop_back();
    }
    Player player = game.status(sample.state).player;
    sample.value = target.for_mover(player, seats);
    sample.value.score -= solo_payoff(game, sample.state);
    for (size_t later = 0; later < kept; ++later, player = player_after(player, seats)) {
      shard.shares[(i * kept) + later] = target.of(player);
    }
  }
  episode.searched = {};
}

// Plays outcomes, each as a sample, until a player is to move or the game has ended.
void advance(const Game& game, const SelfPlayConfig& config, Episode& episode) {
  Shard& shard = episode.shard;
  while (true) {
    const Status status = game.status(episode.state);
    if (status.over()) {
      (game.info().is_duel() ? conclude : conclude_among_seats)(game, config, episode, status);
      return;
    }
    check_not_endless(game, episode.state, shard.samples.size());
    if (!status.chance) return;
    const Action outcome = game.outcome_at(episode.state, episode.random.fraction());
    shard.samples.push_back(
        {episode.state, {}, static_cast<uint32_t>(shard.entries.size()), 0, outcome});
    episode.state = game.after(episode.state, outcome);
  }
}

}  // namespace

Episode::Episode(const Game& game, const SelfPlayConfig& config, uint64_t seed) : random(seed) {
  constexpr int kMostDeals = 1000;
  for (int deal = 0; deal == 0 || over(); ++deal) {
    if (deal == kMostDeals) game.fail("chance ends the game before anyone can move");
    shard = {};
    state = starting_state(game, config, random);
    advance(game, config, *this);
  }
}

void Episode::play(const Game& game, const SelfPlayConfig& config,
                   const GumbelSearch::Verdict& verdict) {
  record(verdict, *this);
  if (!game.info().is_duel()) searched.push_back(verdict.seats);
  state = game.after(state, verdict.action);
  advance(game, config, *this);
}

}  // namespace stonezero
