#include "cli/terminal/arena_report.h"

#include <algorithm>
#include <iostream>

#include "agent/arena/elo_fit.h"
#include "cli/json.h"
#include "cli/terminal/display.h"

namespace stonezero {
namespace {

struct NamedStanding : Standing {
  std::string name;

  Json json() const {
    return {
        {"bot", name}, {"wins", wins}, {"draws", draws}, {"losses", losses}, {"score", score()}};
  }
};

std::vector<NamedStanding> named_standings(const ArenaReport& report) {
  std::vector<Meeting> meetings;
  meetings.reserve(report.matches.size());
  for (const auto& [first, second, result] : report.matches) {
    meetings.push_back(
        {{first, second, result.head_to_head()}, result.wins, result.draws, result.losses});
  }
  std::vector<NamedStanding> named;
  for (const Standing& each : standings_of(static_cast<int>(report.bots.size()), meetings)) {
    named.push_back({each, report.bots[named.size()]});
  }
  return named;
}

std::string_view sprt_result(double ratio) {
  if (ratio >= Sprt::kBound) return "elo1";
  return ratio <= -Sprt::kBound ? "elo0" : "undecided";
}

std::string balance_text(const Game& game, const MatchResult& match) {
  const int seats = game.info().seats;
  std::string text;
  for (int seat = 0; seat < (seats > 2 ? seats : seats - 1); ++seat) {
    text += formatted("{} scores {}{}", game.info().players[seat], rating_text(match.seats[seat]),
                      seats > 2 ? "\n  " : "; ");
  }
  if (seats > 1)
    text += formatted("{} {}; ", percent(match.draw_rate()), seats > 2 ? "shared" : "drawn");
  return formatted("{}{:.1f} moves{} a game", text, match.mean_length(),
                   game.info().chance ? " and outcomes" : "");
}

Json balance_json(const MatchResult& match) {
  Json object = {{"first_player_score", match.seats[0].score},
                 {"first_player_interval", {match.seats[0].low, match.seats[0].high}},
                 {"draw_rate", match.draw_rate()},
                 {"mean_length", match.mean_length()}};
  for (const Rating& seat : match.seats) {
    object["seat_scores"].push_back(seat.score);
    object["seat_intervals"].push_back({seat.low, seat.high});
  }
  return object;
}

Json payoff_json(const MeanPayoff& payoff, const std::string& prefix = "") {
  return {{prefix + "mean_payoff", payoff.mean},
          {prefix + "mean_payoff_interval", {payoff.low, payoff.high}}};
}

Json match_json(const ArenaReport& report, const ArenaMatch& match) {
  const MatchResult& result = match.result;
  const Rating rating = result.head_to_head();
  Json object = {{"bot", report.bots[match.first]},
                 {"opponent", report.bots[match.second]},
                 {"wins", result.wins},
                 {"draws", result.draws},
                 {"losses", result.losses},
                 {"score", result.rating.score},
                 {"score_interval", {result.rating.low, result.rating.high}},
                 {"elo", or_null(elo(rating.score))},
                 {"elo_interval", {or_null(elo(rating.low)), or_null(elo(rating.high))}},
                 {"distinct_games", result.distinct_games},
                 {"forfeits", result.forfeits.size()}};
  object.update(balance_json(result));
  if (!result.payoffs.empty()) {
    object.update(payoff_json(result.payoffs[0]));
    object.update(payoff_json(result.payoffs[1], "opponent_"));
  }
  if (report.sprt && result.log_likelihood_ratio) {
    object["sprt"] = {{"elo0", report.sprt->elo0},
                      {"elo1", report.sprt->elo1},
                      {"llr", *result.log_likelihood_ratio},
                      {"bound", Sprt::kBound},
                      {"result", sprt_result(*result.log_likelihood_ratio)}};
  }
  return object;
}

}  // namespace

void ArenaReport::print_match(const ArenaMatch& match) const {
  const MatchResult& result = match.result;
  const int seats = game->info().seats;
  std::string opponent = bots.size() > 1 ? " against " + bots[match.second] : "";
  if (seats > 2) {
    opponent = formatted(" against {} of {}, where an equal share is {}", seats - 1,
                         bots[match.second], percent(1.0 / seats, 1));
  }
  std::cout << bots[match.first] << opponent << ", " << result.games()
            << (result.payoffs.size() > 1 ? " games each, " : " games, ") << result.distinct_games
            << " distinct\n  " << match_text(result) << "\n  " << balance_text(*game, result)
            << '\n';
  if (sprt && result.log_likelihood_ratio) {
    const double ratio = *result.log_likelihood_ratio;
    const auto [chosen, refused] =
        ratio > 0 ? std::pair(sprt->elo1, sprt->elo0) : std::pair(sprt->elo0, sprt->elo1);
    std::cout << "  SPRT: "
              << (std::abs(ratio) < Sprt::kBound
                      ? "undecided"
                      : formatted("accepts Elo {} over {}", chosen, refused))
              << formatted(" (LLR {:.2f}, bounds +/-{:.2f})\n", ratio, Sprt::kBound);
  }
  std::cout.flush();
}

void ArenaReport::print_summary() const {
  if (under_default_rules) {
    const MatchResult& usual = *under_default_rules;
    const MatchResult& variant = matches[0].result;
    std::cout << "Under the default rules, " << usual.games() << " games\n  "
              << balance_text(*game, usual) << "\nThe variant's change\n  "
              << formatted("{}'s score {:+.1f} points; draws {:+.1f} points; {:+.1f} moves a game",
                           game->info().players[0],
                           100 * (variant.seats[0].score - usual.seats[0].score),
                           100 * (variant.draw_rate() - usual.draw_rate()),
                           variant.mean_length() - usual.mean_length())
              << '\n';
  }
  if (bots.size() <= 2) return;
  std::vector<NamedStanding> standings = named_standings(*this);
  std::ranges::stable_sort(standings, std::greater(), &Standing::score);
  std::cout << "\n  score   wins  draws losses    Elo    +/-  bot\n";
  for (const NamedStanding& each : standings) {
    std::cout << formatted("{:6.1f}%{:7}{:7}{:7}{:>7}{:7.0f}  {}\n", 100 * each.score(), each.wins,
                           each.draws, each.losses, elo_text(each.rating.elo), each.rating.margin,
                           each.name);
  }
}

void ArenaReport::print_as_json() const {
  if (bots.size() == 1) {
    const MatchResult& result = matches[0].result;
    Json report = {{"bot", bots[0]},
                   {"games", result.games()},
                   {"distinct_games", result.distinct_games},
                   {"forfeits", result.forfeits.size()},
                   {"mean_length", result.mean_length()}};
    report.update(payoff_json(result.payoffs[0]));
    print_json(report);
    return;
  }
  const std::vector<NamedStanding> standings = named_standings(*this);
  Json report = bots.size() == 2 ? match_json(*this, matches[0]) : standings[0].json();
  for (const ArenaMatch& match : matches) report["matches"].push_back(match_json(*this, match));
  for (const NamedStanding& each : standings) {
    Json line = each.json();
    line.update({{"elo", each.rating.elo}, {"elo_margin", each.rating.margin}});
    report["standings"].push_back(line);
  }
  if (under_default_rules) report["default_rules"] = balance_json(*under_default_rules);
  print_json(report);
}

}  // namespace stonezero
