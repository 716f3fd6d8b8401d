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

struct GameRecord {
  int reward = 0;  // the first bot's
  uint64_t hash = 0;
  std::string forfeit;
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

// Empty if the match was stopped.
std::optional<GameRecord> play_game(const Game& game, State state, std::array<Agent*, 2> agents,
                                    Player first_bot_seat, const Budget& budget) {
  GameRecord record;
  for (const uint64_t word : state.words) record.hash = mix64(record.hash + word);
  Status status = game.status(state);
  while (!status.over()) {
    try {
      const Action action =
          agents[status.player == first_bot_seat ? 0 : 1]->think(state, budget).best();
      record.hash = mix64(record.hash + action + 1);
      state = game.after(state, action);
      status = game.status(state);
    } catch (const AgentFault& fault) {
      record.forfeit = fault.what();
      status.result = win_for(other(status.player));
    }
    if (budget.stop != nullptr && *budget.stop) return std::nullopt;
  }
  record.reward = reward(status.result, first_bot_seat);
  return record;
}

MatchResult tally(const std::vector<std::vector<GameRecord>>& pairs) {
  MatchResult result;
  std::set<uint64_t> hashes;
  std::vector<PairScore> scores;
  for (const std::vector<GameRecord>& pair : pairs) {
    if (pair.empty()) continue;
    PairScore& score = scores.emplace_back();
    for (const GameRecord& record : pair) {
      result.wins += record.reward > 0 ? 1 : 0;
      result.draws += record.reward == 0 ? 1 : 0;
      result.losses += record.reward < 0 ? 1 : 0;
      score.points += (record.reward + 1) / 2.0;
      ++score.games;
      hashes.insert(record.hash);
      if (!record.forfeit.empty()) result.forfeits.push_back(record.forfeit);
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
        const auto record = play_game(game, openings[pair], {agents[0].get(), agents[1].get()},
                                      static_cast<Player>(number % 2), config.budget);
        if (!record) return;
        records.push_back(*record);
      }
      pairs[pair] = std::move(records);
      const std::scoped_lock lock(reporting);
      finished += static_cast<int>(pairs[pair].size());
      if (config.on_progress) config.on_progress(finished);
    }
  });
  return tally(pairs);
}

}  // namespace stonezero
