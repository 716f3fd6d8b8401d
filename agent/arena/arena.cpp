#include "agent/arena/arena.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <map>
#include <mutex>
#include <set>

#include "agent/arena/openings.h"
#include "core/thread_pool.h"
#include "env/dice.h"
#include "env/endless.h"

namespace stonezero {
namespace {

constexpr int kMostInStep = 4096;

constexpr uint64_t kDiceStream = UINT64_MAX;  // the others go by a game's number

int pair_size(const Game& game, const MatchConfig& config) {
  return config.alone ? 1 : std::max(game.info().seats, 2);
}

int all_games(const Game& game, const MatchConfig& config) {
  return game.info().seats == 1 ? config.games * pair_size(game, config) : config.games;
}

// A game of a match, in play or finished. A solo game's second "seat" leaves it to the second bot.
class MatchGame {
 public:
  MatchGame(const Game& game, StateRef opening, Player first_bot_seat, Dice dice)
      : game_(&game), state_(opening), first_bot_seat_(first_bot_seat), dice_(dice) {
    record_.start = opening;
    advance();
  }

  const State& state() const { return state_; }
  const GameRecord& record() const { return record_; }
  bool over() const { return record_.result != Result::kNone; }
  int bot_to_move() const { return mover_ == first_bot_seat_ ? 0 : 1; }
  Player first_bot_seat() const { return first_bot_seat_; }
  double solo_payoff() const { return game_->payoffs(state_)[0]; }

  void name_bots(const std::array<std::string, 2>& names) {
    for (int seat = 0; seat < game_->info().seats; ++seat) {
      record_.players.push_back(names[seat == index(first_bot_seat_) ? 0 : 1]);
    }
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
    push(*action);
    advance();
  }

  void forfeit(std::string cause) {
    record_.forfeit = std::move(cause);
    record_.result = loss_for(mover_, game_->info().seats);
  }

 private:
  void push(Action action) {
    record_.actions.push_back(action);
    state_ = game_->after(state_, action);
  }

  // To the end, or to a player's move.
  void advance() {
    while (true) {
      const Status status = game_->status(state_);
      mover_ = status.player;
      record_.result = status.result;
      if (over()) return;
      check_not_endless(*game_, state_, record_.actions.size());
      if (!status.chance) return;
      push(dice_.next(*game_, state_));
      dice_.count(status);
    }
  }

  const Game* game_;
  State state_;
  Player mover_{};
  Player first_bot_seat_;
  Dice dice_;
  GameRecord record_;
};

class Tally {
 public:
  Tally(const GameInfo& info, const MatchConfig& config)
      : info_(&info),
        config_(&config),
        bot_scores_(info.seats),
        seat_scores_(info.seats),
        own_seat_scores_(info.seats > 1 ? info.seats : 0) {}

  void add(std::span<const MatchGame> pair) {
    PairScore bot;
    std::vector<PairScore> seats(info_->seats);
    uint64_t pair_hash = 0;
    for (const MatchGame& each : pair) {
      const GameRecord& record = each.record();
      const Payoffs shares = shares_of(record.result, info_->seats);
      for (size_t seat = 0; seat < seats.size(); ++seat) {
        seats[seat].points += shares[seat];
        ++seats[seat].games;
      }
      if (info_->seats == 1) {
        payoffs_[index(each.first_bot_seat())].push_back(each.solo_payoff());
      } else {
        count(shares[index(each.first_bot_seat())], bot);
      }
      result_.shared_wins +=
          std::popcount(static_cast<unsigned>(winners_of(record.result))) > 1 ? 1 : 0;
      result_.actions += std::ssize(record.actions);
      const uint64_t hash = game_hash(record);
      game_hashes_.insert(hash);
      pair_hash = mix64(pair_hash + hash);
      if (!record.forfeit.empty()) result_.forfeits.push_back(record.forfeit);
      if (config_->on_game) config_->on_game(record);
    }
    if (info_->seats == 1) {
      const double lead = pair.front().solo_payoff() - pair.back().solo_payoff();
      count(lead == 0 ? 0.5 : static_cast<double>(lead > 0), bot);
    }
    // Games that fresh dice have happened to repeat are evidence all the same.
    bot.repeated = !pair_hashes_.insert(pair_hash).second && !info_->chance;
    bot_scores_.add(bot);
    for (size_t seat = 0; seat < seats.size(); ++seat) {
      seat_scores_[seat].add({seats[seat].points, seats[seat].games, bot.repeated});
    }
    for (size_t seat = 0; seat < std::min(pair.size(), own_seat_scores_.size()); ++seat) {
      const Payoffs shares = shares_of(pair[seat].record().result, info_->seats);
      own_seat_scores_[seat].add({shares[seat], 1, bot.repeated});
    }
    if (config_->sprt)
      result_.log_likelihood_ratio = bot_scores_.log_likelihood_ratio(*config_->sprt);
  }

  bool decided() const {
    return std::abs(result_.log_likelihood_ratio.value_or(0)) >= Sprt::kBound;
  }

  MatchResult finish() {
    result_.distinct_games = static_cast<int>(game_hashes_.size());
    result_.rating = bot_scores_.rating();
    for (const PairScores& each : seat_scores_) result_.seats.push_back(each.rating());
    for (const PairScores& each : own_seat_scores_) result_.own_seats.push_back(each.rating());
    for (const std::vector<double>& each : payoffs_) {
      if (!each.empty()) result_.payoffs.push_back(MeanPayoff::of(each));
    }
    return std::move(result_);
  }

 private:
  void count(double share, PairScore& bot) {
    result_.wins += share == 1 ? 1 : 0;
    result_.draws += share > 0 && share < 1 ? 1 : 0;
    result_.losses += share == 0 ? 1 : 0;
    bot.points += share;
    ++bot.games;
  }

  static uint64_t game_hash(const GameRecord& record) {
    uint64_t hash = hash_of(record.start);
    for (const Action action : record.actions) hash = mix64(hash + action + 1);
    return hash;
  }

  const GameInfo* info_;
  const MatchConfig* config_;
  MatchResult result_;
  PairScores bot_scores_;
  std::vector<PairScores> seat_scores_;
  std::vector<PairScores> own_seat_scores_;     // the first bot's
  std::array<std::vector<double>, 2> payoffs_;  // by bot, in a solo game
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
        games_(all_games(game, config)),
        pair_size_(pair_size(game, config)),
        new_game_(game.initial_state()),
        openings_(pick_openings(game, config.starts, config.opening_moves,
                                (games_ + pair_size_ - 1) / pair_size_, config.seed,
                                config.on_ask ? &opening_lines_ : nullptr)),
        tally_(game.info(), config) {}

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
    for (int first = next_.fetch_add(in_step_); first < games_; first = next_.fetch_add(in_step_)) {
      std::vector<MatchGame> games;
      for (int number = first; number < std::min(first + in_step_, games_); ++number) {
        const int pair = number / pair_size_;
        const Dice dice(substream(substream(config_->seed, kDiceStream), pair));
        games.emplace_back(*game_, openings_[pair], nth_player(number % pair_size_), dice)
            .name_bots(table.names);
        table.begin_game(number);
      }
      Random random(substream(config_->seed, first));
      for (int bot = 0; !std::ranges::all_of(games, &MatchGame::over); bot ^= 1) {
        play_round(first, games, bot, table.policies[bot], random);
        if (ended_ || config_->budget.stopped()) return;
      }
      hand_in(first, std::move(games));
    }
  }

  GameSoFar so_far(int number, const MatchGame& game) const {
    const size_t pair = number / pair_size_;
    const StateSpan starts = config_->starts.empty() ? only(new_game_) : config_->starts;
    return {number, starts[pair % starts.size()], opening_lines_[pair], &game.record()};
  }

  // One action in each game where this bot is to move. The games are numbered from `first`.
  void play_round(int first, std::span<MatchGame> games, int bot, const MatchPolicy& policy,
                  Random& random) const {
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
    if (config_->on_ask) {
      std::vector<GameSoFar> rows;
      rows.reserve(due.size());
      for (const MatchGame* each : due) {
        rows.push_back(so_far(first + static_cast<int>(each - games.data()), *each));
      }
      config_->on_ask(rows);
    }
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
      const int end = std::min(counted_ + pair_size_, games_);
      for (int each = counted_; each < end; ++each) {
        if (!waiting_.contains(each)) return;
      }
      std::vector<MatchGame> pair;
      while (counted_ < end) pair.push_back(std::move(waiting_.extract(counted_++).mapped()));
      tally_.add(pair);
      if (tally_.decided()) ended_ = true;
    }
  }

  const Game* game_;
  const MatchConfig* config_;
  int in_step_;
  int games_;
  int pair_size_;
  State new_game_;
  std::vector<std::vector<Action>> opening_lines_;  // only for on_ask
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
  const int threads = std::clamp((all_games(game, config) + 1) / 2, 1, config.threads);
  return Match(game, config, 1).play(threads, [&] {
    const std::array<std::shared_ptr<Agent>, 2> agents = {first.make_agent(), second.make_agent()};
    const auto policy = [&](int bot) -> MatchPolicy {
      const bool skips = game.info().chance && !(bot == 0 ? first : second).outside;
      return
          [&, skips, agent = agents[bot]](StateSpan states, std::span<const uint64_t> /*seeds*/) {
            if (skips) {  // the many moves that dice force
              const std::vector<Action> legal = game.legal_actions(states[0]);
              if (legal.size() == 1) return std::vector<Answer>{legal[0]};
            }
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
