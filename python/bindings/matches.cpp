// Matches, and the statistics of their results.
#include "agent/arena/arena.h"
#include "agent/arena/elo_fit.h"
#include "agent/arena/record_file.h"
#include "env/start_positions.h"
#include "python/bindings/bindings.h"
#include "python/bindings/match_texts.h"

namespace stonezero::python {
namespace {

// It takes the GIL when called, and must not outlive the function or any `histories`.
MatchPolicy match_policy(py::handle function, Histories* histories = nullptr) {
  return [function, histories](StateSpan states, std::span<const uint64_t> seeds) {
    const WithGil locked;
    py::list arguments = py::make_tuple(States(states), to_array(seeds));
    if (histories != nullptr) arguments.append(histories->current());
    return call_python(function, py::tuple(arguments)).cast<std::vector<Answer>>();
  };
}

std::optional<double> elo_of(double share, int seats) {
  return elo(head_to_head({.score = share}, seats).score);
}

// PREFIX_scores and PREFIX_intervals, with None for a seat that had no game.
void add_seats(py::dict& fields, const std::string& prefix, std::span<const Rating> seats) {
  py::list scores;
  py::list intervals;
  for (const auto& [score, low, high, size] : seats) {
    scores.append(size > 0 ? std::optional(score) : std::nullopt);
    intervals.append(std::pair(low, high));
  }
  fields[py::str(prefix + "_scores")] = py::tuple(scores);
  fields[py::str(prefix + "_intervals")] = py::tuple(intervals);
}

// Those of stonezero.MatchResult.
py::dict fields_of(const MatchResult& result, int seats, bool alone) {
  const Rating rating = alone ? Rating() : result.rating;  // it has been compared with nobody
  py::dict fields;
  fields["wins"] = result.wins;
  fields["draws"] = alone ? 0 : result.draws;
  fields["losses"] = result.losses;
  fields["score"] = rating.score;
  fields["score_interval"] = std::pair(rating.low, rating.high);
  fields["elo"] = alone ? std::nullopt : elo_of(rating.score, seats);
  fields["distinct_games"] = result.distinct_games;
  fields["forfeits"] = py::tuple(py::cast(result.forfeits));
  fields["num_players"] = seats;
  fields["mean_length"] = result.mean_length();
  if (seats > 1) {
    fields["draw_rate"] = result.draw_rate();
    add_seats(fields, "seat", result.seats);
    add_seats(fields, "own_seat", result.own_seats);
  }
  std::string prefix;
  for (const auto [mean, low, high] : result.payoffs) {
    fields[py::str(prefix + "mean_payoff")] = mean;
    fields[py::str(prefix + "payoff_interval")] = std::pair(low, high);
    prefix = "opponent_";
  }
  return fields;
}

// The result's fields, and then the score and sample size that an Elo fit takes. Only a solo game
// may have no opponent. A side that wants `histories` gets them as a third argument.
py::tuple match(const GameHandle& game, const py::function& player,
                const std::optional<py::function>& opponent, int games, int opening_moves,
                uint64_t seed, const StateBytes& starts, std::array<bool, 2> histories,
                const std::array<std::string, 2>& names, const py::object& keep) {
  const int seats = game->info().seats;
  Histories lines(*game);
  Recorder recorder(*game, names, keep, opponent ? std::max(seats, 2) : 1);
  const py::function second = opponent.value_or(player);
  const std::array policies = {match_policy(player, histories[0] ? &lines : nullptr),
                               match_policy(second, histories[1] ? &lines : nullptr)};
  MatchConfig config;
  config.alone = !opponent;
  config.games = games;
  config.starts = starts.of(*game);
  config.opening_moves = opening_moves;
  config.seed = seed;
  config.on_game = [&](const GameRecord& record) {
    lines.count_finished();
    recorder.add(record);
  };
  if (histories[0] || histories[1]) {
    config.on_ask = [&](std::span<const GameSoFar> rows) { lines.note(rows); };
  }
  MatchResult result;
  {
    const WithoutGil unlocked;
    result = play_batch_match(*game, policies, config);
    recorder.flush();
  }
  const Rating between_two = result.head_to_head();
  return py::make_tuple(fields_of(result, seats, config.alone),
                        std::pair(between_two.score, between_two.sample_size));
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

// Each match is as for `fit`, and then the first's wins, draws and losses.
py::list standings(
    int players, const std::vector<std::tuple<int, int, double, double, int, int, int>>& matches) {
  std::vector<Meeting> meetings;
  meetings.reserve(matches.size());
  for (const auto& [first, second, score, size, wins, draws, losses] : matches) {
    meetings.push_back(
        {{first, second, {.score = score, .sample_size = size}}, wins, draws, losses});
  }
  py::list rows;
  for (const Standing& each : standings_of(players, meetings)) {
    rows.append(py::make_tuple(each.rating.elo, each.rating.margin, each.score(), each.wins,
                               each.draws, each.losses));
  }
  return rows;
}

// `parts` gives the bytes of whole lines.
void add_records(const std::string& path, const py::iterable& parts) {
  RecordWriter writer(path);
  for (const py::handle part : parts) writer.add_lines(part.cast<std::string>());
}

}  // namespace

void bind_matches(py::module_& module) {
  module.attr("MAX_MATCH_GAMES") = kMaxMatchGames;
  module.attr("MAX_START_POSITIONS") = kMaxStartPositions;
  module.attr("RECORDS_IN_A_PART") = kRecordsInAPart;
  module.def("match", match, py::arg(), py::arg(), py::arg(), py::arg(), py::arg(), py::arg(),
             py::arg("starts") = py::bytes(), py::arg("histories") = std::array{false, false},
             py::arg("names") = std::array<std::string, 2>(), py::arg("keep") = py::none());
  module.def("load_start_positions", [](const GameHandle& game, const std::string& path) {
    const WithoutGil unlocked;
    return load_start_positions(*game, path);
  });
  module.def("add_records", add_records);
  module.def("elo", elo_of);
  module.def("standings", standings);
  module.def("play_itself", play_itself);
  module.def("mean_and_interval", mean_and_interval);
  module.def("mean_payoff", [](const std::vector<double>& payoffs) {
    const auto [mean, low, high] = MeanPayoff::of(payoffs);
    return std::tuple(mean, low, high);
  });
  module.def("fit_elo", fit);
}

}  // namespace stonezero::python
