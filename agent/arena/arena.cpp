#include "agent/arena/arena.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <mutex>
#include <set>

#include "agent/arena/openings.h"
#include "core/thread_pool.h"
#include "env/endless.h"

namespace stonezero {
namespace {

constexpr int kMostInStep = 4096;

// A game of a match, in play or finished. The first bot moves first in the even-numbered ones.
class MatchGame {
 public:
  MatchGame(const Game& game, StateRef opening, int number)
      : game_(&game),
        state_(opening),
        mover_(game.status(opening).player),
        first_bot_seat_(static_cast<Player>(number % 2)) {
    record_.start = opening;
  }

  const State& state() const { return state_; }
  const GameRecord& record() const { return record_; }
  bool over() const { return record_.result != Result::kNone; }
  int bot_to_move() const { return mover_ == first_bot_seat_ ? 0 : 1; }
  Player first_bot_seat() const { return first_bot_seat_; }

  void name_bots(const std::array<std::string, 2>& names) {
    record_.players[index(first_bot_seat_)] = names[0];
    record_.players[index(other(first_bot_seat_))] = names[1];
  }

  void play(const Answer& answer) {
    const Action* action = std::get_if<Action>(&answer);
    if (action == nullptr || !game_->is_legal(state_, *action)) {
      forfeit(formatted(
          "{} chose the illegal {} at position {}",
          bot_to_move() == 0 ? "the player" : "the opponent",
          action != nullptr ? formatted("action {}", *action) : std::get<std::string>(answer),
          game_->text(state_)));
      return;
    }
    record_.actions.push_back(*action);
    state_ = game_->after(state_, *action);
    const Status status = game_->status(state_);
    mover_ = status.player;
    record_.result = status.result;
    if (!over()) check_not_endless(*game_, state_, record_.actions.size());
  }

  void forfeit(std::string cause) {
    record_.forfeit = std::move(cause);
    record_.result = win_for(other(mover_));
  }

 private:
  const Game* game_;
  State state_;
  Player mover_;
  Player first_bot_seat_;
  GameRecord record_;
};

class Tally {
 public:
  explicit Tally(const MatchConfig& config) : config_(&config) {}

  void add(std::span<const MatchGame> pair) {
    PairScore bot;
    PairScore first_player;
    uint64_t pair_hash = 0;
    for (const MatchGame& each : pair) {
      const GameRecord& record = each.record();
      const int points = reward(record.result, each.first_bot_seat());
      result_.wins += points > 0 ? 1 : 0;
      result_.draws += points == 0 ? 1 : 0;
      result_.losses += points < 0 ? 1 : 0;
      result_.actions += std::ssize(record.actions);
      bot.points += (points + 1) / 2.0;
      first_player.points += (reward(record.result, Player::kFirst) + 1) / 2.0;
      first_player.games = ++bot.games;
      const uint64_t hash = game_hash(record);
      game_hashes_.insert(hash);
      pair_hash = mix64(pair_hash + hash);
      if (!record.forfeit.empty()) result_.forfeits.push_back(record.forfeit);
      if (config_->on_game) config_->on_game(record);
    }
    first_player.repeated = bot.repeated = !pair_hashes_.insert(pair_hash).second;
    bot_scores_.add(bot);
    first_player_scores_.add(first_player);
    if (config_->sprt)
      result_.log_likelihood_ratio = bot_scores_.log_likelihood_ratio(*config_->sprt);
  }

  bool decided() const {
    return std::abs(result_.log_likelihood_ratio.value_or(0)) >= Sprt::kBound;
  }

  MatchResult finish() {
    result_.distinct_games = static_cast<int>(game_hashes_.size());
    result_.rating = bot_scores_.rating();
    result_.first_player = first_player_scores_.rating();
    return std::move(result_);
  }

 private:
  static uint64_t game_hash(const GameRecord& record) {
    uint64_t hash = hash_of(record.start);
    for (const Action action : record.actions) hash = mix64(hash + action + 1);
    return hash;
  }

  const MatchConfig* config_;
  MatchResult result_;
  PairScores bot_scores_;
  PairScores first_player_scores_;
  std::set<uint64_t> game_hashes_;
  std::set<uint64_t> pair_hashes_;
};

// One thread's two players. They are asked about all the games that it has in step.
struct Table {
  std::array<MatchPolicy, 2> policies;
  std::array<std::string, 2> names;
  std::function<void(int number)> begin_game = [](int /*number*/) {};
};

// Threads take runs of games from it, and play the games of a run in step.
class Match {
 public:
  Match(const Game& game, const MatchConfig& config, int in_step)
      : game_(&game),
        config_(&config),
        in_step_(in_step),
        openings_(pick_openings(game, config.starts, config.opening_moves, (config.games + 1) / 2,
                                config.seed)),
        tally_(config) {}

  MatchResult play(int threads, const std::function<Table()>& make_table) {
    ThreadPool pool(threads);
    pool.run(threads, [&](int /*thread*/) {
      try {
        work(make_table());
      } catch (...) {
        ended_ = true;
        throw;
      }
    });
    return tally_.finish();
  }

 private:
  void work(const Table& table) {
    for (int first = next_.fetch_add(in_step_); first < config_->games;
         first = next_.fetch_add(in_step_)) {
      std::vector<MatchGame> games;
      for (int number = first; number < std::min(first + in_step_, config_->games); ++number) {
        games.emplace_back(*game_, openings_[number / 2], number).name_bots(table.names);
        table.begin_game(number);
      }
      Random random(substream(config_->seed, first));
      for (int bot = 0; !std::ranges::all_of(games, &MatchGame::over); bot ^= 1) {
        play_round(games, bot, table.policies[bot], random);
        if (ended_ || config_->budget.stopped()) return;
      }
      hand_in(first, std::move(games));
    }
  }

  // One action in each game where this bot is to move.
  static void play_round(std::span<MatchGame> games, int bot, const MatchPolicy& policy,
                         Random& random) {
    std::vector<MatchGame*> due;
    States states;
    std::vector<uint64_t> seeds;
    for (MatchGame& each : games) {
      if (each.over() || each.bot_to_move() != bot) continue;
      due.push_back(&each);
      states.push_back(each.state());
      seeds.push_back(random.next());
    }
    if (due.empty()) return;
    try {
      const std::vector<Answer> answers = policy(states, seeds);
      for (size_t i = 0; i < due.size(); ++i) due[i]->play(answers.at(i));
    } catch (const AgentFault& fault) {
      for (MatchGame* each : due) each->forfeit(fault.what());
    }
  }

  // Quick games finish first, so counting pairs as they came would bias a match that ends early.
  void hand_in(int number, std::vector<MatchGame> games) {
    const std::scoped_lock lock(mutex_);
    for (MatchGame& each : games) waiting_.emplace(number++, std::move(each));
    while (!ended_ && waiting_.contains(counted_)) {
      const int end = std::min(counted_ + 2, config_->games);
      if (!waiting_.contains(end - 1)) return;
      std::vector<MatchGame> pair;
      while (counted_ < end) pair.push_back(std::move(waiting_.extract(counted_++).mapped()));
      tally_.add(pair);
      if (tally_.decided()) ended_ = true;
    }
  }

  const Game* game_;
  const MatchConfig* config_;
  int in_step_;
  States openings_;
  std::atomic<int> next_ = 0;
  std::atomic<bool> ended_ = false;

  std::mutex mutex_;                  // guards the rest
  std::map<int, MatchGame> waiting_;  // by number
  int counted_ = 0;
  Tally tally_;
};

}  // namespace

// An agent keeps its search from move to move, so it plays one game at a time.
MatchResult play_match(const Game& game, const Bot& first, const Bot& second,
                       const MatchConfig& config) {
  const SuspensionWatch watch;
  const int threads = std::clamp((config.games + 1) / 2, 1, config.threads);
  return Match(game, config, 1).play(threads, [&] {
    const std::array<std::shared_ptr<Agent>, 2> agents = {first.make_agent(), second.make_agent()};
    const auto policy = [&](int bot) -> MatchPolicy {
      return [&config, agent = agents[bot]](StateSpan states, std::span<const uint64_t> /*seeds*/) {
        return std::vector<Answer>{agent->think(states[0], config.budget).best()};
      };
    };
    const auto begin_game = [&config, agents](int number) {
      for (const int bot : {0, 1})
        agents[bot]->new_game(substream(config.seed, (2 * number) + bot));
    };
    return Table{{policy(0), policy(1)}, {first.name, second.name}, begin_game};
  });
}

MatchResult play_batch_match(const Game& game, const std::array<MatchPolicy, 2>& policies,
                             const MatchConfig& config) {
  return Match(game, config, kMostInStep).play(1, [&] { return Table{policies, {}}; });
}

}  // namespace stonezero
