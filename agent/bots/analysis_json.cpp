#include "agent/bots/analysis_json.h"

namespace stonezero {
namespace {

Json chances_json(const std::optional<MoverValue>& chances) {
  if (!chances) return {};
  return {{"win", chances->win()}, {"draw", chances->draw}, {"loss", chances->loss()}};
}

}  // namespace

Json analysis_json(const Game& game, const State& state, const Analysis& analysis) {
  const Status status = game.status(state);
  const auto line = game.line_text(state, analysis.line);
  Json moves = Json::array();
  for (const MoveAnalysis& move : analysis.moves) {
    moves.push_back({{"move", game.move_text(state, move.action)},
                     {"visits", move.visits},
                     {"prior", move.prior},
                     {"value", chances_json(move.chances)},
                     {"score", move.value.score},
                     {"proven", move.proven}});
  }
  Json proof;
  if (analysis.proof) {
    proof = {{"result", result_name(analysis.proof->result)}, {"moves", analysis.proof->actions}};
  }
  Json json = {{"game", game.info().name},
               {"position", game.text(state)},
               {"player", index(status.player)},
               {"result", result_name(status.result)},
               {"best_move", line.empty() || status.chance ? Json() : Json(line[0])},
               {"line", line},
               {"value", chances_json(analysis.chances)},
               {"score", analysis.value ? Json(analysis.value->score) : Json()},
               {"heuristic", or_null(analysis.heuristic)},
               {"proof", proof},
               {"moves", moves},
               {"nodes", analysis.nodes},
               {"depth", analysis.depth}};
  if (game.info().is_duel()) return json;
  const Payoffs paid = game.payoffs(state);
  const std::vector<double> payoffs =
      status.over() ? std::vector(paid.begin(), paid.begin() + game.info().seats)
                    : analysis.payoffs;
  json["chance"] = status.chance;
  json["payoffs"] = payoffs.empty() ? Json() : Json(payoffs);
  return json;
}

}  // namespace stonezero
