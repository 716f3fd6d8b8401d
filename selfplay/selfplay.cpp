#include "selfplay/selfplay.h"

#include <algorithm>

#include "search/gumbel.h"
#include "search/search.h"

namespace stonezero {
namespace {

constexpr float kLeastProbability = 0.002F;  // smaller ones are left out of a stored policy

std::vector<Selector*> addresses(std::vector<GumbelSelector>& selectors) {
  std::vector<Selector*> pointers;
  pointers.reserve(selectors.size());
  for (GumbelSelector& selector : selectors) pointers.push_back(&selector);
  return pointers;
}

}  // namespace

// One thread's trees and scratch space.
class SelfPlay::Worker {
 public:
  Worker(const Game& game, const SelfPlayConfig& config)
      : game_(&game),
        plan_(config.root_moves, config.simulations),
        selectors_(kGroup, GumbelSelector(plan_)),
        search_(game,
                {.simulations = config.simulations,
                 .draw_margin = static_cast<float>(config.draw_margin)},
                addresses(selectors_)) {}

  // Searches, records and plays one move in each game. Returns the statuses after it, or none
  // if it was stopped.
  std::span<const Status> move(std::span<Match* const> group, Evaluator& evaluator,
                               const std::atomic<bool>& stop) {
    const size_t size = group.size();
    for (size_t i = 0; i < size; ++i) {
      states_[i] = group[i]->state;
      randoms_[i] = group[i]->random;
    }
    const std::span states(states_.data(), size);
    search_.start(states, randoms_);
    while (search_.step(evaluator)) {
      if (stop) return {};
    }
    for (size_t i = 0; i < size; ++i) {
      Tree& tree = search_.tree(i);
      record(tree, *group[i]);
      actions_[i] = tree.action(tree.node(kRoot), selectors_[i].choose(tree));
      simulations_ += search_.simulations(i);
    }
    game_->play(states, actions_);
    game_->statuses(states, statuses_.data());
    for (size_t i = 0; i < size; ++i) {
      group[i]->state = states_[i];
      group[i]->random = randoms_[i];
    }
    return {statuses_.data(), size};
  }

  int64_t simulations() const { return simulations_; }

 private:
  void record(Tree& tree, Match& match) {
    const Node& root = tree.node(kRoot);
    policy_.resize(root.edges);
    const MoverValue value = improved_policy(tree, policy_).for_mover(root.player);
    const auto first = static_cast<uint32_t>(match.entries.size());
    for (int edge = 0; edge < root.edges; ++edge) {
      if (policy_[edge] < kLeastProbability) continue;
      match.entries.push_back(
          {tree.action(root, edge), static_cast<uint16_t>(policy_[edge] * PolicyEntry::kCertain)});
    }
    match.samples.push_back(
        {match.state, value, first, static_cast<uint32_t>(match.entries.size()) - first});
  }

  const Game* game_;
  GumbelPlan plan_;
  std::vector<GumbelSelector> selectors_;
  Search search_;
  std::array<State, kGroup> states_;
  std::array<Random, kGroup> randoms_;
  std::array<Action, kGroup> actions_{};
  std::array<Status, kGroup> statuses_;
  std::vector<float> policy_;
  int64_t simulations_ = 0;
};

SelfPlay::SelfPlay(const Game& game, const SelfPlayConfig& config, uint64_t seed, int threads)
    : game_(&game),
      config_(config),
      threads_(threads),
      matches_(config.games),
      unfinished_(config.games) {
  for (Match& match : matches_) {
    Random& random = match.random = Random(substream(seed, waiting_.size()));
    match.state = random.uniform() < config.setup_share
                      ? game.random_setup(random)
                      : game.random_opening(game.initial_state(),
                                            random.between(0, config.opening_moves), random);
    waiting_.push_back(&match);
  }
}

void SelfPlay::work(Evaluator& evaluator, EvaluationCache& cache, const std::atomic<bool>& stop) {
  Worker worker(*game_, config_);
  CachedEvaluator cached(evaluator, cache);
  std::vector<Match*> group;
  for (exchange(group); !group.empty() && !stop; exchange(group)) {
    const std::span<const Status> statuses = worker.move(group, cached, stop);
    for (size_t i = 0; i < statuses.size(); ++i) {
      if (statuses[i].over()) conclude(*group[i], statuses[i]);
    }
  }
  const std::scoped_lock lock(mutex_);
  stats_.simulations += worker.simulations();
  stats_.evaluations += cached.misses();
  stats_.cache_hits += cached.hits();
}

// Hands back the group's unfinished games and takes new ones: near the end, only a fair share.
void SelfPlay::exchange(std::vector<Match*>& group) {
  const std::scoped_lock lock(mutex_);
  for (Match* match : group) {
    if (match->result == Result::kNone) {
      waiting_.push_back(match);
    } else {
      --unfinished_;
    }
  }
  const size_t share = std::min({kGroup, waiting_.size(), (unfinished_ + threads_ - 1) / threads_});
  const auto end = waiting_.begin() + static_cast<std::ptrdiff_t>(share);
  group.assign(waiting_.begin(), end);
  waiting_.erase(waiting_.begin(), end);
}

// TD(lambda): each target is the next position's, moved toward this position's search value.
void SelfPlay::conclude(Match& match, Status status) const {
  match.result = status.result;
  FirstPlayerValue target =
      ending_value(*game_, match.state, status, static_cast<float>(config_.draw_margin));
  for (size_t i = match.samples.size(); i-- > 0;) {
    Sample& sample = match.samples[i];
    const Player mover = game_->status(sample.state).player;
    target.move_toward(FirstPlayerValue::from(sample.value, mover),
                       static_cast<float>(1 - config_.value_lambda));
    sample.value = target.for_mover(mover);
  }
}

Shard SelfPlay::finish() {
  std::erase_if(matches_, [](const Match& match) { return match.result == Result::kNone; });
  Shard shard;
  shard.stats = stats_;
  size_t samples = 0;
  size_t entries = 0;
  for (const Match& match : matches_) {
    samples += match.samples.size();
    entries += match.entries.size();
  }
  shard.samples.reserve(samples);
  shard.entries.reserve(entries);
  for (const Match& match : matches_) {
    for (Sample sample : match.samples) {
      sample.first_entry += static_cast<uint32_t>(shard.entries.size());
      shard.samples.push_back(sample);
    }
    shard.entries.insert(shard.entries.end(), match.entries.begin(), match.entries.end());
    ++shard.stats.games;
    shard.stats.first_player_wins += match.result == Result::kFirstWins ? 1 : 0;
    shard.stats.draws += match.result == Result::kDraw ? 1 : 0;
  }
  return shard;
}

}  // namespace stonezero
