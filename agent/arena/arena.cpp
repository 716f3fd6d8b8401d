#include "agent/arena/arena.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <mutex>
#include <set>

#include "agent/arena/openings.h"
#include "agent/bots/state_hash.h"
#include "core/thread_pool.h"
#include "env/endless.h"

namespace stonezero {
namespace {

constexpr int kGamesInStep = 4096;  // even, so that no pair is split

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

  void name_bots(const std::string& first, const std::string& second) {
    record_.players[index(first_bot_seat_)] = first;
    record_.players[index(other(first_bot_seat_))] = second;
  }

  void play(Action legal_action) {
    record_.actions.push_back(legal_action);
    state_ = game_->after(state_, legal_action);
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

States openings_of(const Game& game, const MatchConfig& config) {
  return pick_openings(game, config.starts, config.opening_moves, (config.games + 1) / 2,
                       config.seed);
}

// Threads take pairs of games from it.
class Match {
 public:
  Match(const Game& game, const Bot& first, const Bot& second, const MatchConfig& config)
      : game_(&game),
        bots_{&first, &second},
        config_(&config),
        openings_(openings_of(game, config)),
        tally_(config) {}

  int pairs() const { return static_cast<int>(openings_.size()); }

  void work() {
    try {
      const std::array agents = {bots_[0]->make_agent(), bots_[1]->make_agent()};
      for (int pair = next_pair_++; pair < pairs(); pair = next_pair_++) {
        std::vector<MatchGame> games;
        for (int number = 2 * pair; number < std::min((2 * pair) + 2, config_->games); ++number) {
          if (!play(games.emplace_back(*game_, openings_[pair], number), number, agents)) return;
        }
        hand_in(pair, std::move(games));
      }
    } catch (...) {
      ended_ = true;
      throw;
    }
  }

  MatchResult finish() { return tally_.finish(); }

 private:
  // False if the match ended first.
  bool play(MatchGame& current, int number, const std::array<std::unique_ptr<Agent>, 2>& agents) {
    current.name_bots(bots_[0]->name, bots_[1]->name);
    for (const int bot : {0, 1})
      agents[bot]->new_game(substream(config_->seed, (2 * number) + bot));
    while (!current.over()) {
      try {
        current.play(agents[current.bot_to_move()]->think(current.state(), config_->budget).best());
      } catch (const AgentFault& fault) {
        current.forfeit(fault.what());
      }
      if (ended_ || config_->budget.stopped()) return false;
    }
    return true;
  }

  // Quick games finish first, so counting pairs as they came would bias a match that ends early.
  void hand_in(int pair, std::vector<MatchGame> games) {
    const std::scoped_lock lock(mutex_);
    waiting_[pair] = std::move(games);
    while (!ended_ && waiting_.contains(counted_)) {
      tally_.add(waiting_.extract(counted_++).mapped());
      if (tally_.decided()) ended_ = true;
    }
  }

  const Game* game_;
  std::array<const Bot*, 2> bots_;
  const MatchConfig* config_;
  States openings_;
  std::atomic<int> next_pair_ = 0;
  std::atomic<bool> ended_ = false;

  std::mutex mutex_;  // guards the rest
  std::map<int, std::vector<MatchGame>> waiting_;
  int counted_ = 0;
  Tally tally_;
};

// One action in each game where this bot is to move. False if there was none.
bool play_round(const Game& game, std::span<MatchGame> games, int bot, const MatchPolicy& policy,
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
  if (due.empty()) return false;
  const std::vector<Answer> answers = policy(states, seeds);
  for (size_t i = 0; i < due.size(); ++i) {
    const Action* action = std::get_if<Action>(&answers.at(i));
    if (action != nullptr && game.is_legal(states[i], *action)) {
      due[i]->play(*action);
      continue;
    }
    due[i]->forfeit(formatted(
        "{} chose the illegal {} at position {}", bot == 0 ? "the player" : "the opponent",
        action != nullptr ? formatted("action {}", *action) : std::get<std::string>(answers[i]),
        game.text(states[i])));
  }
  return true;
}

}  // namespace

MatchResult play_match(const Game& game, const Bot& first, const Bot& second,
                       const MatchConfig& config) {
  const SuspensionWatch watch;
  Match match(game, first, second, config);
  ThreadPool pool(std::clamp(match.pairs(), 1, config.threads));
  pool.run(pool.threads(), [&](int /*thread*/) { match.work(); });
  return match.finish();
}

MatchResult play_batch_match(const Game& game, const std::array<MatchPolicy, 2>& policies,
                             const MatchConfig& config) {
  const States openings = openings_of(game, config);
  Tally tally(config);
  Random random(substream(config.seed, 0));
  for (int first = 0; first < config.games; first += kGamesInStep) {
    std::vector<MatchGame> games;
    for (int number = first; number < std::min(first + kGamesInStep, config.games); ++number) {
      games.emplace_back(game, openings[number / 2], number);
    }
    for (bool playing = true; playing;) {
      playing = play_round(game, games, 0, policies[0], random);
      playing = play_round(game, games, 1, policies[1], random) || playing;
    }
    for (size_t i = 0; i < games.size(); i += 2) {
      tally.add(std::span(games).subspan(i, std::min<size_t>(2, games.size() - i)));
    }
  }
  return tally.finish();
}

}  // namespace stonezero
