// Matches, and the statistics of their results.
#include "agent/arena/arena.h"
#include "agent/arena/elo_fit.h"
#include "python/bindings/bindings.h"

namespace stonezero::python {
namespace {

// It takes the GIL when called, and must not outlive the function.
MatchPolicy match_policy(py::handle function) {
  return [function](StateSpan states, std::span<const uint64_t> seeds) {
    const WithGil locked;
    const auto arguments = py::make_tuple(States(states), to_array(seeds));
    return call_python(function, arguments).cast<std::vector<Answer>>();
  };
}

// The fields of stonezero.MatchResult, and then the score and sample size that an Elo fit takes.
// Only a solo game may have no opponent.
py::tuple match(const GameHandle& game, const py::function& player,
                const std::optional<py::function>& opponent, int games, int opening_moves,
                uint64_t seed) {
  const std::array policies = {match_policy(player), match_policy(opponent.value_or(player))};
  MatchConfig config;
  config.alone = !opponent;
  config.games = games;
  config.opening_moves = opening_moves;
  config.seed = seed;
  MatchResult result;
  {
    const WithoutGil unlocked;
    result = play_batch_match(*game, policies, config);
  }
  if (config.alone) {  // it has been compared with nobody
    result.draws = 0;
    result.rating = {};
  }
  const Rating& rating = result.rating;
  const Rating between_two = result.head_to_head();
  py::list fields = py::make_tuple(
      result.wins, result.draws, result.losses, rating.score, std::pair(rating.low, rating.high),
      config.alone ? std::nullopt : elo(between_two.score), result.distinct_games,
      py::tuple(py::cast(result.forfeits)), game->info().seats);
  for (const auto [mean, low, high] : result.payoffs) {
    fields.append(mean);
    fields.append(std::pair(low, high));
  }
  return py::make_tuple(fields, std::pair(between_two.score, between_two.sample_size));
}

// Each game's moves and outcomes from the start, with the policy in every seat.
std::vector<std::vector<std::string>> play_itself(const GameHandle& game,
                                                  const py::function& policy, int games,
                                                  uint64_t seed) {
  std::vector<std::vector<std::string>> played;
  MatchConfig config;
  config.games = games;
  config.alone = !game->info().is_duel();  // so that no two games share their dice
  config.opening_moves = 0;
  config.seed = seed;
  config.on_game = [&](const GameRecord& record) {
    played.push_back(game->line_text(record.start, record.actions));
  };
  const WithoutGil unlocked;
  play_batch_match(*game, {match_policy(policy), match_policy(policy)}, config);
  return played;
}

// Of games that are each worth from 0 to 1, and of which so many tell something new.
std::tuple<double, double, double> mean_and_interval(const std::vector<double>& points,
                                                     int distinct) {
  PairScores scores;
  for (const double each : points) scores.add({each, 1, distinct-- <= 0});
  const Rating rating = scores.rating();
  return {rating.score, rating.low, rating.high};
}

// Each match is two players' numbers, the first's score, and its sample size.
std::vector<std::pair<double, double>> fit(
    int players, const std::vector<std::tuple<int, int, double, double>>& matches,
    bool about_mean) {
  std::vector<Pairing> pairings;
  pairings.reserve(matches.size());
  for (const auto& [first, second, score, size] : matches) {
    pairings.push_back({first, second, {.score = score, .sample_size = size}});
  }
  std::vector<std::pair<double, double>> estimates;
  const EloZero zero = about_mean ? EloZero::kMean : EloZero::kFirstPlayer;
  for (const auto [elo, margin] : fit_elo(players, pairings, zero)) {
    estimates.emplace_back(elo, margin);
  }
  return estimates;
}

}  // namespace

void bind_matches(py::module_& module) {
  module.attr("MAX_MATCH_GAMES") = kMaxMatchGames;
  module.def("match", match);
  module.def("play_itself", play_itself);
  module.def("mean_and_interval", mean_and_interval);
  module.def("mean_payoff", [](const std::vector<double>& payoffs) {
    const auto [mean, low, high] = MeanPayoff::of(payoffs);
    return std::tuple(mean, low, high);
  });
  module.def("fit_elo", fit);
}

}  // namespace stonezero::python
