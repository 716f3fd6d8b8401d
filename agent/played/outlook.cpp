#include "agent/played/outlook.h"

#include <cmath>

#include "agent/view_json.h"

namespace stonezero {
namespace {

// The share of the bot's scale, from a loss to a win, that a move gives away.
constexpr double kBlunder = 0.25;
constexpr double kMistake = 0.12;

double in_thousandths(double number) { return std::round(1000 * number) / 1000; }

Json mark_of(const Json& last, const Json& before, double score) {
  if (before.is_null() || last.at("move") == before.at("best").at("move")) return {};
  const double lost =
      (before.at("score").get<double>() - score) * (last.at("player") == 0 ? 0.5 : -0.5);
  if (lost >= kBlunder) return "blunder";
  return lost >= kMistake ? Json("mistake") : Json();
}

}  // namespace

Json outlook_json(const PlayedGame& played, const Json& analysis, const Json& before) {
  const Game& game = played.game();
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
    best =
        path_json(game, state, game.parse_move(state, analysis.at("best_move").get<std::string>()));
  }
  return {{"score", score},
          {"chances", chances},
          {"best", best},
          {"legal", paths_json(game, state)},
          {"mark", mark_of(played.position().at("last"), before, score)}};
}

}  // namespace stonezero
