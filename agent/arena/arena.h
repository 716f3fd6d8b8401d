#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "agent/arena/game_record.h"
#include "agent/arena/openings.h"
#include "agent/arena/rating.h"
#include "agent/bots/bot.h"

namespace stonezero {

constexpr int kMaxMatchGames = 1'000'000;

// A game in play, as views that last until its next action.
struct GameSoFar {
  int number;                       // games are counted, and recorded, in this order
  StateRef origin;                  // a new game, or one of the match's `starts`
  std::span<const Action> opening;  // from there to the record's start
  const GameRecord* record;
};

struct MatchConfig {
  int games = 100;     // in a solo game, for each bot
  bool alone = false;  // a solo game's first bot plays, and the second does not
  Budget budget;       // for each action of either bot; raising its `stop` ends the match
  uint64_t seed = 1;
  int threads = 1;
  StateSpan starts;  // the caller's; pick_openings says how these two make each pair's opening
  int opening_moves = kSoundOpenings;
  std::optional<Sprt> sprt;  // ends the match once it is decided
  // For each game that counts, in order, on one thread at a time.
  std::function<void(const GameRecord&)> on_game;
  // Just before a policy is asked, on its thread, with the game of each row.
  std::function<void(std::span<const GameSoFar>)> on_ask;
};

// Counts are the first bot's. A win that it shares is a draw. In a solo game, it wins by a higher
// payoff than the other bot's with the same dice.
struct MatchResult {
  int wins = 0;
  int draws = 0;
  int losses = 0;
  int distinct_games = 0;
  std::vector<std::string> forfeits;           // the cause of each, by either bot
  Rating rating;                               // its share of the wins
  std::vector<Rating> own_seats;               // that share in each seat; none in a solo game
  std::vector<MeanPayoff> payoffs;             // of each bot, in a solo game
  std::optional<double> log_likelihood_ratio;  // with an SPRT

  // Of the games, whoever played them.
  std::vector<Rating> seats;  // each one's share of the wins
  int shared_wins = 0;        // draws among them
  int64_t actions = 0;        // after the openings

  Rating head_to_head() const {
    return stonezero::head_to_head(rating, static_cast<int>(seats.size()));
  }
  int games() const { return wins + draws + losses; }
  double draw_rate() const { return 1.0 * shared_wins / games(); }
  double mean_length() const {
    return static_cast<double>(actions) / games() /
           static_cast<double>(std::max<size_t>(payoffs.size(), 1));
  }
};

// Plays each opening once with the first bot in each seat, and the second in all the others. Those
// games are called a pair, and have the same dice. Pairs count in order, so under a
// budget of nodes the threads change nothing; one that is cut short ends the match.
MatchResult play_match(const Game& game, const Bot& first, const Bot& second,
                       const MatchConfig& config);

// An action, or words for what was given in place of one, such as "move 'z9'".
using Answer = std::variant<Action, std::string>;
// Answers in each of many unfinished games. Each row has a seed of its own.
using MatchPolicy =
    std::function<std::vector<Answer>(StateSpan states, std::span<const uint64_t> seeds)>;

// The same match, with all games in step, so that each policy is asked about many at once. Any
// answer but a legal action forfeits its game. The policies bring their own budgets and threads.
MatchResult play_batch_match(const Game& game, const std::array<MatchPolicy, 2>& policies,
                             const MatchConfig& config);

}  // namespace stonezero
