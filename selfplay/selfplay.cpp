#include "selfplay/selfplay.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "core/stopwatch.h"
#include "selfplay/episode.h"

namespace stonezero {

struct SelfPlay::InFlight {
  Shard finished_games() const {
    std::vector<const Shard*> games;
    for (const Episode& episode : episodes) {
      if (episode.over()) games.push_back(&episode.shard);
    }
    Shard shard = join_shards(games);
    shard.stats += stats;
    return shard;
  }

  EvaluatorFactory make_evaluator;
  uint64_t net = 0;
  std::vector<Episode> episodes;
  std::deque<Episode*> waiting;
  size_t unfinished = 0;  // waiting, or in a thread's hands
  SelfPlayStats stats;
  std::optional<Shard> result;
};

// The games of one shard that a thread holds, and what their move has cost.
struct SelfPlay::Group {
  std::shared_ptr<InFlight> shard;
  std::vector<Episode*> episodes;
  SelfPlayStats stats;
};

// One thread's trees, and its evaluators of the nets that it met last.
class SelfPlay::Searcher {
 public:
  explicit Searcher(const SelfPlay& owner)
      : owner_(&owner), search_(*owner.game_, gumbel_config(owner.config_)) {}

  // One move in each game. False if it was stopped.
  bool play(Group& group, const std::atomic<bool>& stop) {
    const Stopwatch clock;
    CachedEvaluator evaluator(evaluator_of(*group.shard), *owner_->cache_, group.shard->net);
    states_.clear();
    randoms_.clear();
    for (const Episode* episode : group.episodes) {
      states_.push_back(episode->state);
      randoms_.push_back(episode->random);
    }
    if (stop || !search_.run(states_, randoms_, evaluator, stop)) return false;
    for (size_t i = 0; i < group.episodes.size(); ++i) {
      const GumbelSearch::Verdict verdict = search_.verdict(i);
      group.stats.simulations += verdict.simulations;
      group.episodes[i]->random = randoms_[i];
      group.episodes[i]->play(*owner_->game_, owner_->config_, verdict);
    }
    group.stats.evaluations = evaluator.misses();
    group.stats.cache_hits = evaluator.hits();
    group.stats.seconds = clock.seconds();
    return true;
  }

 private:
  static constexpr size_t kKeptNets = 2;  // as many as a run has in flight

  struct Loaded {
    uint64_t net;
    std::unique_ptr<Evaluator> evaluator;
  };

  Evaluator& evaluator_of(const InFlight& shard) {
    const auto found = std::ranges::find(loaded_, shard.net, &Loaded::net);
    if (found != loaded_.end()) return *found->evaluator;
    if (loaded_.size() == kKeptNets) {
      loaded_.erase(std::ranges::min_element(loaded_, {}, &Loaded::net));
    }
    loaded_.push_back({shard.net, shard.make_evaluator()});
    return *loaded_.back().evaluator;
  }

  const SelfPlay* owner_;
  GumbelSearch search_;
  States states_;
  std::vector<Random> randoms_;
  std::vector<Loaded> loaded_;
};

SelfPlay::SelfPlay(const Game& game, SelfPlayConfig config, EvaluationCache& cache, int threads)
    : game_(&game), config_(std::move(config)), cache_(&cache), threads_(threads) {}

void SelfPlay::begin(uint64_t seed, EvaluatorFactory make_evaluator, uint64_t net) {
  auto shard = std::make_shared<InFlight>();
  shard->make_evaluator = std::move(make_evaluator);
  shard->net = net;
  shard->unfinished = config_.games;
  shard->episodes.reserve(config_.games);
  for (int game = 0; game < config_.games; ++game) {
    shard->waiting.push_back(
        &shard->episodes.emplace_back(*game_, config_, substream(seed, config_.first_game + game)));
  }
  const std::scoped_lock lock(mutex_);
  shards_.push_back(std::move(shard));
  games_wait_.notify_all();
}

void SelfPlay::close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  resting_ = 0;
  games_wait_.notify_all();
}

void SelfPlay::rest(int threads) {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(resting_, threads) > threads) games_wait_.notify_all();
}

void SelfPlay::work(const std::atomic<bool>& stop) {
  Group group;
  std::exception_ptr failure;
  try {
    Searcher searcher(*this);
    std::unique_lock lock(mutex_);
    while (true) {
      games_wait_.wait(lock, [&] { return halted_ || exhausted() || try_deal(group); });
      if (!group.shard) break;  // no games will come
      lock.unlock();
      if (!searcher.play(group, stop)) break;
      lock.lock();
      hand_back(group, lock);
    }
  } catch (...) {
    failure = std::current_exception();
  }
  const std::scoped_lock lock(mutex_);
  if (group.shard) --busy_;
  if (!failure_) failure_ = failure;
  halted_ = halted_ || failure || group.shard;
  games_wait_.notify_all();
  shard_ended_.notify_all();
}

bool SelfPlay::try_deal(Group& group) {
  if (busy_ >= threads_ - resting_) return false;
  const auto has_waiting = [](const auto& shard) { return !shard->waiting.empty(); };
  auto place = std::ranges::find_if(shards_, has_waiting);
  if (place == shards_.end()) return false;

  // A shard on its own is shared out evenly. Beside another, no thread need idle, so small groups
  // are left to join those of the threads that are still at it.
  const auto unfinished = [](const auto& shard) { return shard->unfinished > 0; };
  const size_t least = std::ranges::count_if(shards_, unfinished) > 1 ? config_.least_group : 1;
  const size_t few = (*place)->waiting.size();
  if (few < least && few < (*place)->unfinished) {
    const auto later = std::find_if(place + 1, shards_.end(), has_waiting);
    if (later != shards_.end()) place = later;
  }
  InFlight& shard = **place;
  const size_t even = (shard.unfinished + threads_ - 1) / threads_;
  const size_t share = std::min({config_.group, shard.waiting.size(), std::max(even, least)});
  const auto end = shard.waiting.begin() + static_cast<std::ptrdiff_t>(share);
  group.shard = *place;
  group.episodes.assign(shard.waiting.begin(), end);
  shard.waiting.erase(shard.waiting.begin(), end);
  if (++busy_ < threads_ - resting_ && std::ranges::any_of(shards_, has_waiting)) {
    games_wait_.notify_one();
  }
  return true;
}

// The thread that ends a shard's last game also joins the games, while the others play on.
void SelfPlay::hand_back(Group& group, std::unique_lock<std::mutex>& lock) {
  InFlight& shard = *group.shard;
  shard.stats += std::exchange(group.stats, {});
  for (Episode* episode : group.episodes) {
    if (episode->over()) {
      --shard.unfinished;
    } else {
      shard.waiting.push_back(episode);
    }
  }
  if (shard.unfinished == 0) {
    lock.unlock();
    Shard whole = shard.finished_games();
    shard.episodes.clear();
    lock.lock();
    shard.result = std::move(whole);
    shard_ended_.notify_all();
  }
  group.shard.reset();
  --busy_;
}

bool SelfPlay::exhausted() const {
  return closed_ && std::ranges::all_of(shards_, [](const auto& s) { return s->unfinished == 0; });
}

bool SelfPlay::ready() const { return shards_.front()->result || (halted_ && busy_ == 0); }

bool SelfPlay::wait(std::chrono::milliseconds longest) {
  std::unique_lock lock(mutex_);
  return shard_ended_.wait_for(lock, longest, [this] { return ready(); });
}

Shard SelfPlay::take() {
  std::unique_lock lock(mutex_);
  shard_ended_.wait(lock, [this] { return ready(); });
  const std::shared_ptr<InFlight> shard = shards_.front();
  shards_.pop_front();
  if (shard->result) return std::move(*shard->result);
  if (failure_) std::rethrow_exception(failure_);
  return shard->finished_games();
}

GumbelConfig gumbel_config(const SelfPlayConfig& config) {
  return {config.simulations,
          config.root_moves,
          static_cast<float>(config.draw_margin),
          /*noise=*/true,
          config.group,
          {static_cast<float>(config.prior_temperature), static_cast<float>(config.value_range)}};
}

Shard play_shard(const Game& game, const SelfPlayConfig& config, uint64_t seed,
                 const SelfPlayWorkers& workers) {
  SelfPlay selfplay(game, config, *workers.cache, workers.pool->threads());
  selfplay.begin(seed, workers.make_evaluator);
  selfplay.close();
  workers.pool->run(workers.pool->threads(), [&](int /*thread*/) { selfplay.work(*workers.stop); });
  return selfplay.take();
}

}  // namespace stonezero
