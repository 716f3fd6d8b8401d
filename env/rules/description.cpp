#include "env/rules/description.h"

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <span>

#include "core/error.h"
#include "env/rules/figures.h"
#include "env/rules/geometry.h"

namespace stonezero {
namespace {

using contract::Description;

constexpr size_t kLongestWord = 24;
constexpr size_t kLongestTitle = 80;
constexpr size_t kLongestRules = 20'000;
constexpr size_t kLongestSymbol = 8;       // in bytes
constexpr int kLargestCount = 16'777'215;  // an observation holds it in three bytes
constexpr int kLargestTurnLimit = 65'535;  // and this in two

bool is_letter(char each) { return (each | ' ') >= 'a' && (each | ' ') <= 'z'; }

void check_range(std::string_view what, int64_t value, int lowest, int highest) {
  if (value >= lowest && value <= highest) return;
  throw InputError("{} must be from {} to {}, not {}", what, lowest, highest, value);
}

void check_text(std::string_view what, std::string_view text, size_t longest) {
  if (text.size() > longest) throw InputError("{} may have at most {} bytes", what, longest);
  if (std::ranges::any_of(text, [](unsigned char each) { return each < ' ' && each != '\n'; })) {
    throw InputError("{} holds a control character: {}", what, quote(text));
  }
}

template <class Items, class Name = std::identity>
void check_names(std::string_view what, const Items& items, int most, Name name_of = {}) {
  check_range(formatted("the number of {}", what), std::ssize(items), 0, most);
  std::set<std::string_view> seen;
  for (const auto& item : items) {
    const std::string& name = std::invoke(name_of, item);
    check_word(what, name);
    if (!seen.insert(name).second) throw InputError("{}: {} is there twice", what, quote(name));
  }
}

// The players' initials in capitals, if they tell them apart.
std::string initials(const Description& game) {
  std::string letters;
  for (const std::string& name : std::span(game.players).first(game.seats)) {
    const auto letter = static_cast<char>(name[0] & ~' ');
    if (!is_letter(letter) || letters.find(letter) != std::string::npos) {
      return std::string("XOABCD").substr(0, game.seats);
    }
    letters += letter;
  }
  return letters;
}

bool is_colour(std::string_view text) {
  return text.size() == 7 && text[0] == '#' && text.find_last_not_of("0123456789abcdef") == 0;
}

void check_choice(std::string_view what, std::string_view text,
                  const std::vector<std::string_view>& choices) {
  if (text.empty() || std::ranges::count(choices, text) > 0) return;
  throw InputError("{} must be one of {}, not {}", what, join(choices, ", "), quote(text));
}

void check_cell(std::string_view what, const Geometry& geometry, contract::Square square) {
  if (!geometry.is_cell(square)) throw InputError("{}: {} is no cell", what, square_name(square));
}

// As #rrggbb, or empty if it has no such name.
std::string named_colour(const std::string& name) {
  const std::map<std::string, std::string> named = {
      {"black", "#26262b"},  {"white", "#ffffff"},  {"red", "#b82d2d"},  {"blue", "#2f5fb3"},
      {"green", "#2e8b57"},  {"yellow", "#ffe04d"}, {"gold", "#e0b020"}, {"silver", "#c4c8cc"},
      {"purple", "#7d4aa8"}, {"orange", "#e8802a"}};
  const auto found = named.find(lower(name));
  return found == named.end() ? "" : found->second;
}

void complete_colour(std::string_view what, std::string& colour) {
  colour = named_colour(colour).empty() ? lower(colour) : named_colour(colour);
  if (colour.empty() || is_colour(colour)) return;
  throw InputError("{}: write one as #rrggbb, not {}", what, quote(colour));
}

void complete_players(Description& game) {
  check_range("seats", game.seats, 1, abi::kMostPlayers);
  const auto names = std::span(game.players).first(game.seats);
  const auto colours = std::span(game.colours).first(game.seats);
  for (int seat = 0; seat < game.seats; ++seat) {
    if (trim(names[seat]).empty()) {
      throw InputError("players: a name is empty, and {} seats need as many names", game.seats);
    }
    check_text("players: a name", names[seat], kLongestWord);
    if (std::ranges::count(names, names[seat]) > 1)
      throw InputError("players: two have the same name");
    if (colours[seat].empty()) colours[seat] = named_colour(names[seat]);
    complete_colour("colours", colours[seat]);
  }
  for (std::string& colour : colours) {
    const bool second = &colour != colours.data();
    const std::vector<std::string> spare =
        game.seats > 2
            ? std::vector<std::string>{"red", "blue", "green", "yellow", "purple", "orange"}
            : std::vector<std::string>{second ? "white" : "black", second ? "black" : "white"};
    for (const std::string& name : spare) {
      if (colour.empty() && std::ranges::count(colours, named_colour(name)) == 0)
        colour = named_colour(name);
    }
  }
}

void complete_kinds(Description& game) {
  if (game.kinds.empty()) game.kinds = {{"stone"}};
  if (game.kinds[0].letters.empty()) {
    game.kinds[0].letters = game.seats > 1 ? initials(game) : initials(game) + kNoLetter;
  }
  check_names("kinds", game.kinds, abi::kMostKinds, &contract::Kind::name);
  std::set<char> taken;
  for (contract::Kind& kind : game.kinds) {
    // An option may leave some of the players out.
    if (kind.letters.size() > 1 && kind.letters.size() <= abi::kMostPlayers) {
      kind.letters = kind.letters.substr(0, game.seats) + (game.seats == 1 ? "-" : "");
    }
    const bool fits =
        kind.letters.size() == 1 || std::ssize(kind.letters) == std::max(game.seats, 2);
    std::string letters = kind.letters;
    std::erase(letters, kNoLetter);
    if (letters.empty() || !fits || !std::ranges::all_of(letters, is_letter)) {
      throw InputError(
          "kinds: {} needs a letter for each player, as \"Kk\" or \"-k\", or one if it is neutral, "
          "not {}",
          kind.name, quote(kind.letters));
    }
    for (const char letter : letters) {
      if (!taken.insert(letter).second) throw InputError("kinds: two stones are '{}'", letter);
    }
    check_text("kinds: a symbol", kind.symbol, kLongestSymbol);
    check_choice("kinds: a figure", kind.figure, figure_names());
    complete_colour("kinds: a colour", kind.colour);
    if (kind.symbol.empty() && &kind != game.kinds.data()) {
      kind.symbol = {static_cast<char>(letters[0] & ~' ')};
    }
  }
}

void check_board(Description& game) {
  check_range("files", game.files, 1, abi::kLongestSide);
  check_range("ranks", game.ranks, 1, abi::kLongestSide);
  std::set<std::pair<int, int>> seen;
  for (const contract::Square hole : game.holes) {
    if (!contract::Squares(game.files, game.ranks).contains(hole)) {
      throw InputError("holes: {} is off the board", square_name(hole));
    }
    seen.emplace(hole.file, hole.rank);
  }
  if (std::ssize(seen) == int64_t{game.files} * game.ranks)
    throw InputError("holes: no cell is left");

  // In one order, so that action numbers do not depend on how the steps are listed.
  std::erase_if(game.steps, [](contract::Offset step) {
    return std::max(std::abs(step.files), std::abs(step.ranks)) >= abi::kLongestSide;
  });
  std::ranges::sort(game.steps, {}, [](auto step) { return std::pair(step.ranks, step.files); });
  game.steps.erase(std::ranges::unique(game.steps).begin(), game.steps.end());
}

void complete_rules(Description& game, const Geometry& geometry) {
  check_choice("repetition", game.repetition, {"forbidden", "drawn"});
  check_range("history", game.history, 2, kLongestHistory);
  if (game.stones_stay && (game.kinds.size() > 1 || game.kinds[0].letters.size() != 2)) {
    throw InputError("stones_stay is for a game with one kind of stone");
  }
  check_range("most_count", game.most_count, 0, 255);
  check_range("tallest_stack", game.tallest_stack, 1, abi::kTallestStack);
  auto& steps = game.steps_with_kinds;
  for (const auto& [from, to] : steps) {
    for (const auto end : {from, to}) check_cell("steps_with_kinds", geometry, end);
    if (from == to || (!game.steps.empty() && std::ranges::count(game.steps, to - from) == 0)) {
      throw InputError("steps_with_kinds: {} to {} is not among the steps", square_name(from),
                       square_name(to));
    }
  }
  std::ranges::sort(steps, {}, [&](const auto& step) {
    return std::pair(geometry.number(step[0]), geometry.number(step[1]));
  });
  steps.erase(std::ranges::unique(steps).begin(), steps.end());
}

void complete_drawing(Description& game, const Geometry& geometry) {
  constexpr int kFarthest = 40;  // in cells
  check_choice("look", game.look,
               {"chequered", "lined", "crossings", "points", "pits", "backgammon", "none"});
  if (game.look == "backgammon" && (game.files != 14 || game.ranks != 2 || game.seats != 2)) {
    throw InputError("look: backgammon's board has 14 files, 2 ranks and two players");
  }
  check_range("the number of tints", std::ssize(game.tints), 0, geometry.squares());
  for (auto& [square, colour] : game.tints) {
    check_cell("tints", geometry, square);
    complete_colour("tints", colour);
  }
  if (game.look.empty() && !game.links.empty()) game.look = "points";
  game.ground = lower(game.ground);
  if (!game.ground.empty() && !is_colour(game.ground)) {
    throw InputError("ground: write it as #rrggbb, not {}", quote(game.ground));
  }
  check_range("the number of places", std::ssize(game.places), 0, geometry.squares());
  for (const auto& [square, right, up, height] : game.places) {
    check_cell("places", geometry, square);
    if (std::max({std::abs(right), std::abs(up), height}) <= kFarthest && height >= 1) continue;
    throw InputError("places: {} must lie within {} cells of a1, with a height of at least 1",
                     square_name(square), kFarthest);
  }
  check_range("the number of links", std::ssize(game.links), 0, 8 * abi::kMostSquares);
  for (const auto& link : game.links) {
    for (const auto end : link) check_cell("links", geometry, end);
  }
  for (const auto& [mark, side, length] : game.walls) {
    if (std::ranges::count(game.marks, mark) == 0) {
      throw InputError("walls: {} is not among the marks", quote(mark));
    }
    if (game.cells != contract::Cells::kSquare ||
        std::ranges::count(contract::kOrthogonal, side) == 0) {
      throw InputError("walls: they need square cells, and a side from kOrthogonal");
    }
    check_range("walls: a length", length, 1, abi::kLongestSide);
  }
  for (const std::string& name : game.hidden) {
    if (std::ranges::count(game.marks, name) > 0 ||
        std::ranges::count(game.counters, name, &contract::Counter::name) > 0) {
      continue;
    }
    throw InputError("hidden: {} is no mark or counter", quote(name));
  }
}

void add_drawing_fact(Description& game, std::string_view key, const char* text, int first,
                      int second) {
  if (key == "look") game.look = text;
  if (key == "colour") game.colours[first] = text;
  if (key == "figure") game.kinds.back().figure = text;
  if (key == "kind colour") game.kinds.back().colour = text;
  if (key == "ground") game.ground = text;
  if (key == "place") game.places.push_back({{first, second}});
  if (key == "place at") {
    std::tie(game.places.back().right, game.places.back().up) =
        std::pair(first / 1e6, second / 1e6);
  }
  if (key == "place height") game.places.back().height = first / 1e6;
  if (key == "link") game.links.push_back({{{first, second}}});
  if (key == "link to") game.links.back()[1] = {first, second};
  if (key == "wall") game.walls.push_back({text, {first, second}});
  if (key == "wall length") game.walls.back().length = first;
  if (key == "hidden") game.hidden.emplace_back(text);
  if (key == "tint") game.tints.push_back({{first, second}, text});
}

}  // namespace

void add_fact(Description& game, std::string_view key, const char* text, int first, int second) {
  if (key == "name") game.name = text;
  if (key == "title") game.title = text;
  if (key == "rules") game.rules = text;
  if (key == "size") std::tie(game.files, game.ranks) = std::pair(first, second);
  if (key == "cells") game.cells = static_cast<contract::Cells>(first);
  if (key == "limits") std::tie(game.most_moves, game.turn_limit) = std::pair(first, second);
  if (key == "value scale") game.value_scale = first / 1e6;
  if (key == "hints") std::tie(game.repeats, game.wins_in_one) = std::pair(first != 0, second != 0);
  if (key == "player") game.players[first] = text;
  if (key == "seats") game.seats = first;
  if (key == "kind") game.kinds.push_back({text});
  if (key == "letters") game.kinds.back().letters = text;
  if (key == "symbol") game.kinds.back().symbol = text;
  if (key == "counter") game.counters.push_back({text, first, second != 0});
  if (key == "mark") game.marks.emplace_back(text);
  if (key == "named move") game.named_moves.emplace_back(text);
  if (key == "hole") game.holes.push_back({first, second});
  if (key == "step") game.steps.push_back({first, second});
  if (key == "symmetry") game.symmetries.push_back(static_cast<contract::Symmetry>(first));
  if (key == "named way") game.named_ways.push_back({first, second});
  if (key == "repetition") {
    std::tie(game.repetition, game.history, game.stones_stay) =
        std::tuple(text, first, second != 0);
  }
  if (key == "piles") std::tie(game.most_count, game.tallest_stack) = std::pair(first, second);
  if (key == "step with kinds") game.steps_with_kinds.push_back({{{first, second}}});
  if (key == "step with kinds to") game.steps_with_kinds.back()[1] = {first, second};
  add_drawing_fact(game, key, text, first, second);
}

void complete(Description& game) {
  check_word("name", game.name, /*digit_first=*/true);
  if (game.title.empty()) {
    game.title = game.name;
    if (is_letter(game.title[0])) game.title[0] &= ~' ';
    std::ranges::replace_if(game.title, [](char each) { return each == '-' || each == '_'; }, ' ');
  }
  check_text("title", game.title, kLongestTitle);
  check_text("rules", game.rules, kLongestRules);
  complete_players(game);
  check_board(game);
  complete_kinds(game);
  check_names("counters", game.counters, abi::kMostCounters, &contract::Counter::name);
  for (const contract::Counter& counter : game.counters) {
    check_range(formatted("counters: the most of {}", counter.name), counter.most, 1,
                kLargestCount);
  }
  check_names("marks", game.marks, abi::kMostMarks);
  check_names("named_moves", game.named_moves, 256);
  check_range("the number of named_ways", std::ssize(game.named_ways), 0,
              static_cast<int>(game.named_moves.size()));
  for (const contract::Offset way : game.named_ways) {
    if (std::ranges::count(game.named_ways, way) > 1)
      throw InputError("named_ways: two are the same");
  }
  check_range("most_moves", game.most_moves, 0, kMostLegalMoves);
  check_range("turn_limit", game.turn_limit, 0, kLargestTurnLimit);
  if (game.value_scale < 0.001) throw InputError("value_scale must be from 0.001 to 1");
  const Geometry geometry(game);
  complete_rules(game, geometry);
  complete_drawing(game, geometry);
}

std::string side_letters(const Description& game) { return lower(initials(game)); }

void check_word(std::string_view what, std::string_view name, bool digit_first) {
  if (!name.empty() && name.size() <= kLongestWord && name[0] != '-' && name[0] != '_' &&
      (digit_first || is_letter(name[0])) &&
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") == std::string_view::npos) {
    return;
  }
  throw InputError("{}: {} must be a small letter{}, then up to {} small letters, digits, - or _",
                   what, quote(name), digit_first ? " or a digit" : "", kLongestWord - 1);
}

}  // namespace stonezero
