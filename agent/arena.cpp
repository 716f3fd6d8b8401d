#include "agent/arena.h"

#include <algorithm>
#include <array>
#include <mutex>
#include <set>

#include "core/thread_pool.h"

namespace stonezero {
namespace {

constexpr uint64_t kEnoughOpenings = 2000;
constexpr int kLongestDefaultOpening = 8;
constexpr int kTriesForANewOpening = 20;
constexpr int kGamesInStep = 4096;

// A game of a match, in play or finished. The first bot moves first in the even-numbered ones.
class GameRecord {
 public:
  GameRecord(const Game& game, const State& opening, int number)
      : game_(&game),
        state_(opening),
        status_(game.status(opening)),
        first_bot_seat_(static_cast<Player>(number % 2)) {
    for (const uint64_t word : opening.words) hash_ = mix64(hash_ + word);
  }

  const State& state() const { return state_; }
  bool over() const { return status_.over(); }
  int bot_to_move() const { return status_.player == first_bot_seat_ ? 0 : 1; }
  int reward() const { return stonezero::reward(status_.result, first_bot_seat_); }
  uint64_t hash() const { return hash_; }
  const std::string& forfeit() const { return forfeit_; }

  void play(Action legal_action) {
    hash_ = mix64(hash_ + legal_action + 1);
    state_ = game_->after(state_, legal_action);
    status_ = game_->status(state_);
  }

  void forfeit(std::string cause) {
    forfeit_ = std::move(cause);
    status_.result = win_for(other(status_.player));
  }

 private:
  const Game* game_;
  State state_;
  Status status_;
  Player first_bot_seat_;
  uint64_t hash_ = 0;
  std::string forfeit_;
};

std::vector<State> pick_openings(const Game& game, int count, int length, Random random) {
  const State start = game.initial_state();
  if (length < 0) {
    length = 1;
    while (length < kLongestDefaultOpening && game.perft(start, length) < kEnoughOpenings) ++length;
  }
  std::vector<State> openings(count);
  std::set<decltype(State::words)> seen;
  for (State& opening : openings) {
    for (int tries = 0; tries < kTriesForANewOpening; ++tries) {
      opening = game.random_opening(start, length, random);
      if (seen.insert(opening.words).second) break;
    }
  }
  return openings;
}

// False if the match was stopped.
bool play_game(GameRecord& record, std::array<Agent*, 2> agents, const Budget& budget) {
  while (!record.over()) {
    try {
      record.play(agents[record.bot_to_move()]->think(record.state(), budget).best());
    } catch (const AgentFault& fault) {
      record.forfeit(fault.what());
    }
    if (budget.stopped()) return false;
  }
  return true;
}

// One action in each game where this bot is to move. False if there was none.
bool play_round(const Game& game, std::span<GameRecord> records, int bot, const BatchPolicy& policy,
                Random& random) {
  std::vector<GameRecord*> due;
  std::vector<State> states;
  std::vector<uint64_t> seeds;
  for (GameRecord& record : records) {
    if (record.over() || record.bot_to_move() != bot) continue;
    due.push_back(&record);
    states.push_back(record.state());
    seeds.push_back(random.next());
  }
  if (due.empty()) return false;
  const std::vector<Action> actions = policy(states, seeds);
  for (size_t i = 0; i < due.size(); ++i) {
    if (game.is_legal(states[i], actions[i])) {
      due[i]->play(actions[i]);
    } else {
      due[i]->forfeit(concat(bot == 0 ? "the player" : "the opponent", " chose the illegal action ",
                             actions[i], " at position ", game.text(states[i])));
    }
  }
  return true;
}

MatchResult tally(const std::vector<std::vector<GameRecord>>& pairs) {
  MatchResult result;
  std::set<uint64_t> hashes;
  std::vector<PairScore> scores;
  for (const std::vector<GameRecord>& pair : pairs) {
    if (pair.empty()) continue;
    PairScore& score = scores.emplace_back();
    for (const GameRecord& record : pair) {
      result.wins += record.reward() > 0 ? 1 : 0;
      result.draws += record.reward() == 0 ? 1 : 0;
      result.losses += record.reward() < 0 ? 1 : 0;
      score.points += (record.reward() + 1) / 2.0;
      ++score.games;
      hashes.insert(record.hash());
      if (!record.forfeit().empty()) result.forfeits.push_back(record.forfeit());
    }
  }
  result.distinct_games = static_cast<int>(hashes.size());
  result.rating = rate(scores);
  return result;
}

}  // namespace

MatchResult play_match(const Game& game, const Bot& first, const Bot& second,
                       const MatchConfig& config) {
  const int pair_count = (config.games + 1) / 2;
  const std::vector<State> openings =
      pick_openings(game, pair_count, config.opening_moves, Random(config.seed));
  std::vector<std::vector<GameRecord>> pairs(pair_count);
  std::atomic<int> next_pair = 0;
  std::mutex reporting;
  int finished = 0;

  ThreadPool pool(std::clamp(pair_count, 1, config.threads));
  pool.run(pool.threads(), [&](int /*thread*/) {
    const std::array agents = {first.make_agent(), second.make_agent()};
    for (int pair = next_pair++; pair < pair_count; pair = next_pair++) {
      std::vector<GameRecord> records;
      for (int number = 2 * pair; number < std::min((2 * pair) + 2, config.games); ++number) {
        for (const int bot : {0, 1})
          agents[bot]->new_game(substream(config.seed, (2 * number) + bot));
        GameRecord& record = records.emplace_back(game, openings[pair], number);
        if (!play_game(record, {agents[0].get(), agents[1].get()}, config.budget)) return;
      }
      pairs[pair] = std::move(records);
      const std::scoped_lock lock(reporting);
      finished += static_cast<int>(pairs[pair].size());
      if (config.on_progress) config.on_progress(finished);
    }
  });
  return tally(pairs);
}

MatchResult play_batch_match(const Game& game, const std::array<BatchPolicy, 2>& policies,
                             const MatchConfig& config) {
  const std::vector<State> openings =
      pick_openings(game, (config.games + 1) / 2, config.opening_moves, Random(config.seed));
  std::vector<std::vector<GameRecord>> pairs(openings.size());
  Random random(substream(config.seed, 0));
  for (int first = 0; first < config.games; first += kGamesInStep) {
    std::vector<GameRecord> records;
    for (int number = first; number < std::min(first + kGamesInStep, config.games); ++number) {
      records.emplace_back(game, openings[number / 2], number);
    }
    for (bool playing = true; playing;) {
      playing = play_round(game, records, 0, policies[0], random);
      playing = play_round(game, records, 1, policies[1], random) || playing;
    }
    for (size_t i = 0; i < records.size(); ++i) pairs[(first + i) / 2].push_back(records[i]);
  }
  return tally(pairs);
}

}  // namespace stonezero
