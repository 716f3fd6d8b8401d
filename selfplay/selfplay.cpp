#include "selfplay/selfplay.h"

#include <algorithm>
#include <deque>
#include <mutex>
#include <vector>

#include "core/stopwatch.h"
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
    return (*config.positions)[random.below(static_cast<int>(config.positions->size()))];
  }
  if (random.uniform() < config.setup_share) return game.random_setup(random);
  return game.random_opening(game.initial_state(), random.between(0, config.opening_moves), random);
}

// A game in flight.
struct Episode {
  State state;
  Random random;
  Shard shard;  // its values are the search's until the game ends

  bool over() const { return !shard.games.empty(); }
};

// Threads take turns at the games: each takes a group, searches one move in all its games with
// their leaves batched, and puts it back. A waiting game holds no tree, so the trees in use stay
// in a core's own cache.
class SelfPlay {
 public:
  SelfPlay(const Game& game, const SelfPlayConfig& config, uint64_t seed, size_t threads)
      : game_(&game),
        config_(config),
        threads_(threads),
        episodes_(config.games),
        unfinished_(config.games) {
    for (Episode& episode : episodes_) {
      Random& random = episode.random =
          Random(substream(seed, config.first_game + waiting_.size()));
      episode.state = starting_state(game, config, random);
      waiting_.push_back(&episode);
    }
  }

  // Plays until no game waits or `stop` is raised. Any thread may join in.
  void work(CachedEvaluator& evaluator, const std::atomic<bool>& stop);

  // Makes the other threads' work return after their current move.
  void abandon() { abandoned_ = true; }

  // The finished games. Call once, after all work has returned.
  Shard finish();

 private:
  void exchange(std::vector<Episode*>& group);
  void conclude(Episode& episode, Status status) const;

  const Game* game_;
  SelfPlayConfig config_;
  size_t threads_;
  std::vector<Episode> episodes_;
  std::atomic<bool> abandoned_ = false;

  std::mutex mutex_;  // guards the rest
  std::deque<Episode*> waiting_;
  size_t unfinished_;
  SelfPlayStats stats_;
};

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

void SelfPlay::work(CachedEvaluator& evaluator, const std::atomic<bool>& stop) {
  const Stopwatch clock;
  GumbelSearch search(*game_, gumbel_config(config_));
  std::vector<Episode*> group;
  States states;
  std::vector<Random> randoms;
  int64_t simulations = 0;
  for (exchange(group); !group.empty() && !stop && !abandoned_; exchange(group)) {
    states.clear();
    randoms.clear();
    for (const Episode* episode : group) {
      states.push_back(episode->state);
      randoms.push_back(episode->random);
    }
    if (!search.run(states, randoms, evaluator, stop)) break;
    for (size_t i = 0; i < group.size(); ++i) {
      Episode& episode = *group[i];
      const GumbelSearch::Verdict verdict = search.verdict(i);
      record(verdict, episode);
      simulations += verdict.simulations;
      episode.random = randoms[i];
      episode.state = game_->after(episode.state, verdict.action);
      if (const Status status = game_->status(episode.state); status.over()) {
        conclude(episode, status);
      } else {
        check_not_endless(*game_, episode.state, episode.shard.samples.size());
      }
    }
  }
  const std::scoped_lock lock(mutex_);
  stats_.simulations += simulations;
  stats_.evaluations += evaluator.misses();
  stats_.cache_hits += evaluator.hits();
  stats_.seconds += clock.seconds();
}

// Hands back the group's unfinished games and takes new ones: near the end, only a fair share.
void SelfPlay::exchange(std::vector<Episode*>& group) {
  const std::scoped_lock lock(mutex_);
  for (Episode* episode : group) {
    if (episode->over()) {
      --unfinished_;
    } else {
      waiting_.push_back(episode);
    }
  }
  const size_t share =
      std::min({config_.group, waiting_.size(), (unfinished_ + threads_ - 1) / threads_});
  const auto end = waiting_.begin() + static_cast<std::ptrdiff_t>(share);
  group.assign(waiting_.begin(), end);
  waiting_.erase(waiting_.begin(), end);
}

// TD(lambda): each target is the next position's, moved toward this position's search value.
void SelfPlay::conclude(Episode& episode, Status status) const {
  std::vector<Sample>& samples = episode.shard.samples;
  episode.shard.end_game(status.result);
  FirstPlayerValue target =
      ending_value(*game_, episode.state, status, static_cast<float>(config_.draw_margin));
  for (size_t i = samples.size(); i-- > 0;) {
    Sample& sample = samples[i];
    const Player mover = game_->status(sample.state).player;
    target.move_toward(FirstPlayerValue::from(sample.value, mover),
                       static_cast<float>(1 - config_.value_lambda));
    sample.value = target.for_mover(mover);
  }
}

Shard SelfPlay::finish() {
  std::vector<const Shard*> games;
  for (const Episode& episode : episodes_) {
    if (episode.over()) games.push_back(&episode.shard);
  }
  Shard shard = join_shards(games);
  shard.stats += stats_;
  return shard;
}

}  // namespace

GumbelConfig gumbel_config(const SelfPlayConfig& config) {
  return {config.simulations,
          config.root_moves,
          static_cast<float>(config.draw_margin),
          /*noise=*/true,
          config.group,
          {static_cast<float>(config.prior_temperature), static_cast<float>(config.value_range)}};
}

Shard play_shard(const Game& game, const SelfPlayConfig& config, uint64_t seed,
                 const SelfPlayWorkers& workers, const std::function<void()>& learner_task) {
  SelfPlay selfplay(game, config, seed, workers.pool->threads());
  workers.pool->run(workers.pool->threads() + 1, [&](int task) {
    try {
      if (task > 0) {
        const auto evaluator = workers.make_evaluator();
        CachedEvaluator cached(*evaluator, *workers.cache);
        selfplay.work(cached, *workers.stop);
      } else if (learner_task) {
        learner_task();
      }
    } catch (...) {
      selfplay.abandon();
      throw;
    }
  });
  return selfplay.finish();
}

}  // namespace stonezero
