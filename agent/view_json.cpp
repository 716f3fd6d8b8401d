#include "agent/view_json.h"

#include <algorithm>

#include "env/rules/rule_book.h"

namespace stonezero {

Json board_json(const Game& game) {
  const BoardStyle style = game.style();
  Json stones = Json::array();
  for (const StoneStyle& stone : style.stones) {
    stones.push_back({{"letter", std::string(1, stone.letter)},
                      {"name", stone.name},
                      {"player", stone.player ? Json(index(*stone.player)) : Json()},
                      {"kind", stone.kind},
                      {"colour", stone.colour},
                      {"symbol", stone.symbol}});
    for (const auto& [corners, width] : stone.figure) {
      stones.back()["figure"].push_back({{"corners", corners}, {"width", width}});
    }
  }
  Json json = {{"name", style.name},
               {"title", style.title},
               {"players", style.players},
               {"files", style.files},
               {"ranks", style.ranks},
               {"cells", style.hexagonal ? "hexagonal" : "square"},
               {"file_labels", style.file_labels},
               {"drops", style.drops},
               {"stones", stones},
               {"colours", style.colours},
               {"rules", style.rules}};
  if (!style.look.empty()) json["look"] = style.look;
  if (!style.ground.empty()) json["ground"] = style.ground;
  if (style.chance) json["chance"] = true;
  if (!style.tints.empty()) json["tints"] = style.tints;
  if (!style.ways.empty()) json["ways"] = style.ways;
  if (!style.links.empty()) {
    // Pairs of strings would be taken for an object's members.
    for (const auto& [from, to] : style.links) json["links"].push_back(Json::array({from, to}));
  }
  if (!style.dots.empty()) json["dots"] = style.dots;
  for (const auto& [square, place] : style.places) {
    json["places"][square] = {{"right", place.right}, {"up", place.up}, {"height", place.height}};
  }
  for (const auto& [mark, wall] : style.walls) {
    json["walls"][mark] = {{"side", wall.side}, {"length", wall.length}};
  }
  return json;
}

Json view_json(const Game& game, StateRef state) {
  const View view = game.view(state);
  Json counters = Json::array();
  for (const auto& [name, values] : view.counters) {
    counters.push_back({{"name", name}, {"values", values}});
  }
  Json marks = Json::array();
  for (const auto& [name, squares] : view.marks) {
    marks.push_back({{"name", name}, {"squares", squares}});
  }
  Json json = {{"rows", view.rows},       {"counters", counters},
               {"marks", marks},          {"turns_left", or_null(view.turns_left)},
               {"summary", view.summary}, {"ending", view.ending}};
  for (const auto& [square, pile] : view.piles) {
    json["piles"][square] = {{"count", pile.count}, {"under", pile.under}};
  }
  return json;
}

Json path_json(const Game& game, StateRef state, Action legal_action) {
  const MovePath path = game.path(state, legal_action);
  Json json = {{"move", path.move}};
  for (const auto& [key, value] : {std::pair("from", &path.from), std::pair("over", &path.over),
                                   std::pair("to", &path.to), std::pair("kind", &path.kind)}) {
    if (!value->empty()) json[key] = *value;
  }
  if (path.exit) json["exit"] = *path.exit;
  if (path.outcome) json["outcome"] = true;
  if (!path.dice.empty()) json["dice"] = path.dice;
  return json;
}

Json paths_json(const Game& game, StateRef state) {
  std::vector<std::pair<std::string, Action>> moves;
  for (const Action action : game.legal_actions(state)) {
    moves.emplace_back(game.move_text(state, action), action);
  }
  std::ranges::sort(moves);
  Json paths = Json::array();
  for (const auto& [move, action] : moves) paths.push_back(path_json(game, state, action));
  if (!game.status(state).chance) return paths;
  for (const auto& [action, probability] : game.outcomes(state)) {
    const auto listed = std::ranges::find(moves, action, &decltype(moves)::value_type::second);
    paths[listed - moves.begin()]["probability"] = probability;
  }
  return paths;
}

Json position_json(const Game& game, StateRef state) {
  const Status status = game.status(state);
  Json json = view_json(game, state);
  // A game's own words may be all that tells which dice are left to play.
  if (game.info().is_duel() || game.book().table().summary == nullptr) json.erase("summary");
  if (status.chance) json["chance"] = true;
  if (json["turns_left"].is_null()) json.erase("turns_left");
  const std::string text = game.text(state);
  json["text"] = text;
  if (std::string whole = game.text_with_history(state); whole != text) {
    json["history"] = std::move(whole);
  }
  json["player"] = index(status.player);
  json["result"] = result_name(status.result);
  json["last"] = nullptr;
  return json;
}

Json position_json_after(const Game& game, const State& state, Action legal_action) {
  Json json = position_json(game, game.after(state, legal_action));
  json["last"] = path_json(game, state, legal_action);
  json["last"]["player"] = index(game.status(state).player);
  return json;
}

}  // namespace stonezero
