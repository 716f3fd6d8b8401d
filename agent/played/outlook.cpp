#include "agent/played/outlook.h"

#include <algorithm>
#include <cmath>

#include "agent/view_json.h"

namespace stonezero {
namespace {

// The share of the bot's scale, from a loss to a win, that a move gives away.
constexpr double kBlunder = 0.25;
constexpr double kMistake = 0.12;

double in_thousandths(double number) { return std::round(1000 * number) / 1000; }

// Whether the last move was a choice, and another than the bot's.
bool is_judged(const Json& last, const Json& before) {
  return !before.is_null() && !before.at("best").is_null() &&
         last.at("move") != before.at("best").at("move");
}

Json mark_for(double lost) {
  if (lost >= kBlunder) return "blunder";
  return lost >= kMistake ? Json("mistake") : Json();
}

Json mark_of(const Json& last, const Json& before, double score) {
  if (!is_judged(last, before)) return {};
  return mark_for((before.at("score").get<double>() - score) *
                  (last.at("player") == 0 ? 0.5 : -0.5));
}

Json best_of(const Game& game, const State& state, const Json& analysis) {
  if (analysis.is_null() || game.status(state).chance) return {};
  return path_json(game, state,
                   game.parse_move(state, analysis.at("best_move").get<std::string>()));
}

Json outlook_by_seat(const PlayedGame& played, const Json& analysis, const Json& before) {
  const Game& game = played.game();
  const State& state = played.state();
  const Payoffs paid = game.payoffs(state);
  const Json expected = analysis.is_null() ? Json() : analysis.at("payoffs");
  std::vector<double> payoffs(game.info().seats);
  for (size_t seat = 0; seat < payoffs.size(); ++seat) {
    payoffs[seat] = in_thousandths(expected.is_null() ? paid[seat] : expected[seat].get<double>());
  }
  Json mark;
  if (const Json last = played.position().at("last"); is_judged(last, before)) {
    const size_t seat = last.at("player");
    const double hoped = before.at("payoffs").at(seat);
    // A solo game's scale is what was still to be scored.
    const double scale =
        payoffs.size() > 1 ? 1 : std::max<double>(game.info().payoff_unit, hoped - paid[0]);
    mark = mark_for((hoped - payoffs[seat]) / scale);
  }
  return {{"payoffs", payoffs},
          {"best", best_of(game, state, analysis)},
          {"legal", paths_json(game, state)},
          {"mark", mark}};
}

}  // namespace

Json outlook_json(const PlayedGame& played, const Json& analysis, const Json& before) {
  const Game& game = played.game();
  if (!game.info().is_duel()) return outlook_by_seat(played, analysis, before);
  const State& state = played.state();
  const Status status = game.status(state);
  double score = reward(status.result, Player::kFirst);
  Json chances;
  Json best;
  if (status.over()) {
    for (const Result each : {Result::kFirstWins, Result::kDraw, Result::kSecondWins}) {
      chances.push_back(each == status.result ? 1.0 : 0.0);
    }
  } else {
    const bool first = status.player == Player::kFirst;
    score = in_thousandths(sign(status.player) * analysis.at("score").get<double>());
    if (const Json& value = analysis.at("value"); !value.is_null()) {
      for (const char* key : {first ? "win" : "loss", "draw", first ? "loss" : "win"}) {
        chances.push_back(in_thousandths(value.at(key)));
      }
    }
    best = best_of(game, state, analysis);
  }
  return {{"score", score},
          {"chances", chances},
          {"best", best},
          {"legal", paths_json(game, state)},
          {"mark", mark_of(played.position().at("last"), before, score)}};
}

}  // namespace stonezero
