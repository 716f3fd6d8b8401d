#include "selfplay/selfplay.h"

#include <algorithm>
#include <deque>
#include <mutex>
#include <vector>

#include "core/stopwatch.h"
#include "search/gumbel/gumbel_search.h"

namespace stonezero {
namespace {

constexpr float kLeastProbability = 0.002F;  // smaller ones are left out of a stored policy

// A game in flight.
struct Match {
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
        matches_(config.games),
        unfinished_(config.games) {
    for (Match& match : matches_) {
      Random& random = match.random = Random(substream(seed, config.first_game + waiting_.size()));
      match.state = random.uniform() < config.setup_share
                        ? game.random_setup(random)
                        : game.random_opening(game.initial_state(),
                                              random.between(0, config.opening_moves), random);
      waiting_.push_back(&match);
    }
  }

  // Plays until no game waits or `stop` is raised. Any thread may join in.
  void work(CachedEvaluator& evaluator, const std::atomic<bool>& stop);

  // Makes the other threads' work return after their current move.
  void abandon() { abandoned_ = true; }

  // The finished games. Call once, after all work has returned.
  Shard finish();

 private:
  void exchange(std::vector<Match*>& group);
  void conclude(Match& match, Status status) const;

  const Game* game_;
  SelfPlayConfig config_;
  size_t threads_;
  std::vector<Match> matches_;
  std::atomic<bool> abandoned_ = false;

  std::mutex mutex_;  // guards the rest
  std::deque<Match*> waiting_;
  size_t unfinished_;
  SelfPlayStats stats_;
};

void record(const GumbelSearch::Verdict& verdict, Match& match) {
  std::vector<PolicyEntry>& entries = match.shard.entries;
  const auto first = static_cast<uint32_t>(entries.size());
  for (size_t i = 0; i < verdict.actions.size(); ++i) {
    if (verdict.policy[i] < kLeastProbability) continue;
    entries.push_back(
        {verdict.actions[i], static_cast<uint16_t>(verdict.policy[i] * PolicyEntry::kCertain)});
  }
  match.shard.samples.push_back({match.state, verdict.value, first,
                                 static_cast<uint16_t>(entries.size() - first), verdict.action});
}

void SelfPlay::work(CachedEvaluator& evaluator, const std::atomic<bool>& stop) {
  const Stopwatch clock;
  GumbelSearch search(*game_, {.simulations = config_.simulations,
                               .root_moves = config_.root_moves,
                               .draw_margin = static_cast<float>(config_.draw_margin),
                               .batch = config_.group,
                               .softening = {static_cast<float>(config_.prior_temperature),
                                             static_cast<float>(config_.value_range)}});
  std::vector<Match*> group;
  States states;
  std::vector<Random> randoms;
  int64_t simulations = 0;
  for (exchange(group); !group.empty() && !stop && !abandoned_; exchange(group)) {
    states.clear();
    randoms.clear();
    for (const Match* match : group) {
      states.push_back(match->state);
      randoms.push_back(match->random);
    }
    if (!search.run(states, randoms, evaluator, stop)) break;
    for (size_t i = 0; i < group.size(); ++i) {
      Match& match = *group[i];
      const GumbelSearch::Verdict verdict = search.verdict(i);
      record(verdict, match);
      simulations += verdict.simulations;
      match.random = randoms[i];
      match.state = game_->after(match.state, verdict.action);
      if (const Status status = game_->status(match.state); status.over()) conclude(match, status);
    }
  }
  const std::scoped_lock lock(mutex_);
  stats_.simulations += simulations;
  stats_.evaluations += evaluator.misses();
  stats_.cache_hits += evaluator.hits();
  stats_.seconds += clock.seconds();
}

// Hands back the group's unfinished games and takes new ones: near the end, only a fair share.
void SelfPlay::exchange(std::vector<Match*>& group) {
  const std::scoped_lock lock(mutex_);
  for (Match* match : group) {
    if (match->over()) {
      --unfinished_;
    } else {
      waiting_.push_back(match);
    }
  }
  const size_t share =
      std::min({config_.group, waiting_.size(), (unfinished_ + threads_ - 1) / threads_});
  const auto end = waiting_.begin() + static_cast<std::ptrdiff_t>(share);
  group.assign(waiting_.begin(), end);
  waiting_.erase(waiting_.begin(), end);
}

// TD(lambda): each target is the next position's, moved toward this position's search value.
void SelfPlay::conclude(Match& match, Status status) const {
  std::vector<Sample>& samples = match.shard.samples;
  match.shard.end_game(status.result);
  FirstPlayerValue target =
      ending_value(*game_, match.state, status, static_cast<float>(config_.draw_margin));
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
  for (const Match& match : matches_) {
    if (match.over()) games.push_back(&match.shard);
  }
  Shard shard = join_shards(games);
  shard.stats += stats_;
  return shard;
}

}  // namespace

Shard play_shard(const Game& game, const SelfPlayConfig& config, uint64_t seed,
                 const SelfPlayWorkers& workers, const std::function<void()>& beside) {
  SelfPlay selfplay(game, config, seed, workers.pool->threads());
  workers.pool->run(workers.pool->threads() + 1, [&](int task) {
    try {
      if (task > 0) {
        const auto evaluator = workers.make_evaluator();
        CachedEvaluator cached(*evaluator, *workers.cache);
        selfplay.work(cached, *workers.stop);
      } else if (beside) {
        beside();
      }
    } catch (...) {
      selfplay.abandon();
      throw;
    }
  });
  return selfplay.finish();
}

}  // namespace stonezero
