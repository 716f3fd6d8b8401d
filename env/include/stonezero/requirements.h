// Part of <stonezero/game.h>, and not for a game's own use: says which function a game lacks.
#pragma once

#include <concepts>
#include <string>
#include <string_view>
#include <type_traits>

#include "board.h"
#include "bytes.h"
#include "description.h"
#include "move.h"

// Clang before 16 needs each `typename`, and a game's functions may or may not be static.
// NOLINTBEGIN(readability-redundant-typename,readability-static-accessed-through-instance)
namespace stonezero::detail {

template <class T>
const T& given();  // only named, never called
template <class T>
T& writable();

// A class that has every optional name. In a class that derives from both it and a game, a name is
// ambiguous exactly if the game has it too, whatever its signature.
struct OptionalNames {
  int annotate, validate, ending, summary, text, parse, move_text, path, score, heuristic, margin,
      random_setup, features, identity, irreversible, outcome_text, at;
};
template <class Rules>
struct Both : Rules, OptionalNames {};

// NOLINTBEGIN(bugprone-macro-parentheses)
// Defines has_NAME, and fits_NAME, which is false for a function of that name that cannot be called
// so. That would otherwise be passed over in silence.
#define STONEZERO_FUNCTION(name, Returns, ...)                      \
  template <class Rules, class Position = typename Rules::Position> \
  concept has_##name = requires(const Rules& rules) {               \
    { rules.name(__VA_ARGS__) } -> std::convertible_to<Returns>;    \
  };
#define STONEZERO_OPTIONAL(name, Returns, ...)                                   \
  STONEZERO_FUNCTION(name, Returns, __VA_ARGS__)                                 \
  template <class Rules>                                                         \
  concept fits_##name = has_##name<Rules> || requires { &Both<Rules>::name; } || \
                        std::is_member_object_pointer_v<decltype(&Rules::name)>;
// NOLINTEND(bugprone-macro-parentheses)

STONEZERO_FUNCTION(describe, contract::Description)
STONEZERO_FUNCTION(initial, Position)
STONEZERO_FUNCTION(setup, Position, given<contract::Board>(), contract::Player{})
STONEZERO_FUNCTION(player, contract::Player, given<Position>())
STONEZERO_FUNCTION(result, contract::Result, given<Position>())
STONEZERO_FUNCTION(play, Position, given<Position>(), contract::Move{})
STONEZERO_OPTIONAL(at, contract::Stone, given<Position>(), contract::Square{})  // with a board
// The description asks for this one, so a game may have its own function of the name.
STONEZERO_FUNCTION(wins_in_one, bool, given<Position>())
// Likewise, since only a function that takes a ChanceList is meant.
STONEZERO_FUNCTION(chances, void, given<Position>(), writable<contract::ChanceList>())

STONEZERO_OPTIONAL(annotate, void, given<Position>(), writable<contract::Board>())
STONEZERO_OPTIONAL(validate, std::string, given<Position>())
STONEZERO_OPTIONAL(ending, std::string, given<Position>())
STONEZERO_OPTIONAL(summary, std::string, given<Position>())
STONEZERO_OPTIONAL(text, std::string, given<Position>())
STONEZERO_OPTIONAL(parse, Position, given<std::string>())
STONEZERO_OPTIONAL(move_text, std::string, given<Position>(), contract::Move{})
STONEZERO_OPTIONAL(path, contract::Path, given<Position>(), contract::Move{})
STONEZERO_OPTIONAL(score, int, given<Position>(), contract::Player{})
STONEZERO_OPTIONAL(heuristic, int, given<Position>())
STONEZERO_OPTIONAL(margin, float, given<Position>())
STONEZERO_OPTIONAL(random_setup, Position, writable<contract::Random>())
STONEZERO_OPTIONAL(features, void, given<Position>(), writable<contract::Features>())
STONEZERO_OPTIONAL(outcome_text, std::string, given<Position>(), 0)
// These two are a game's own affair unless it declares a repetition.
STONEZERO_OPTIONAL(identity, Position, given<Position>())
STONEZERO_OPTIONAL(irreversible, bool, given<Position>(), contract::Move{})

#undef STONEZERO_FUNCTION
#undef STONEZERO_OPTIONAL

template <class Rules, class List, class Position = typename Rules::Position>
concept has_moves = requires(const Rules& rules) {
  { rules.moves(given<Position>(), writable<List>()) } -> std::same_as<void>;
};

// The other form of `play`, which spares a large position its copies.
template <class Rules, class Position = typename Rules::Position>
concept plays_in_place = requires(const Rules& rules) {
  { rules.play(writable<Position>(), contract::Move{}) } -> std::same_as<void>;
} && !requires(const Rules& rules) { rules.play(given<Position>(), contract::Move{}); };

// Taken by value, it would be filled and thrown away.
template <class Rules, class List, class Position = typename Rules::Position>
concept copies_move_list = requires(const Rules& rules) {
  rules.moves(given<Position>(), given<List>());
} && requires { &Rules::moves; };

// It takes a ChanceList, but by value or without being const.
template <class Rules, class Position = typename Rules::Position>
concept misdeclares_chances =
    (requires(Rules& rules) { rules.chances(given<Position>(), given<contract::ChanceList>()); } &&
     requires { &Rules::chances; }) ||
    (!has_chances<Rules> && requires(Rules& rules) {
      rules.chances(writable<Position>(), writable<contract::ChanceList>());
    });

template <class Rules, class List>
constexpr bool meets_contract() {
  if constexpr (!requires { typename Rules::Position; }) {
    static_assert(sizeof(Rules) == 0, "the game needs a public `struct Position` inside it");
    return false;
  } else {
    using Position = typename Rules::Position;
    bool met = true;
#define STONEZERO_NEED(condition, message) \
  static_assert(condition, message);       \
  met = met && (condition)
#define STONEZERO_NEED_FUNCTION(name, signature) \
  STONEZERO_NEED(has_##name<Rules>, "the game needs the public function `" signature "`")
#define STONEZERO_ALLOW_FUNCTION(name, signature)                      \
  STONEZERO_NEED(fits_##name<Rules>, "StoneZero uses the name `" #name \
                                     "`, so rename yours, "            \
                                     "or make it the public function `" signature "`")

    STONEZERO_NEED(std::is_trivially_copyable_v<Position>,
                   "a Position must be plain bytes: no std::vector, std::string or reference");
    STONEZERO_NEED(
        !std::is_trivially_copyable_v<Position> || HasKnownBytes<Position>,
        "a Position may have no std::optional, union, pointer, bit-field or constructor, "
        "since it is compared as bytes; for no square, use one off the board");
    STONEZERO_NEED(sizeof(Position) <= abi::kMostPositionBytes,
                   "a Position may have at most 8192 bytes");
    STONEZERO_NEED((std::is_default_constructible_v<Rules> ||
                    std::is_constructible_v<Rules, contract::Options&>),
                   "the game's constructor must take `Options&`, or nothing");
    STONEZERO_NEED_FUNCTION(describe, "Description describe() const");
    STONEZERO_NEED_FUNCTION(initial, "Position initial() const");
    STONEZERO_NEED_FUNCTION(setup, "Position setup(const Board&, Player) const");
    STONEZERO_NEED_FUNCTION(player, "Player player(const Position&) const");
    STONEZERO_NEED_FUNCTION(result, "Result result(const Position&) const");
    STONEZERO_NEED((has_moves<Rules, List>),
                   "the game needs the public function "
                   "`void moves(const Position&, MoveList&) const`");
    STONEZERO_NEED(
        has_play<Rules> || plays_in_place<Rules>,
        "the game needs the public function `Position play(const Position&, Move) const`");
    STONEZERO_NEED(fits_at<Rules>,
                   "the game needs the public function `Stone at(const Position&, Square) const`");
    STONEZERO_NEED((!copies_move_list<Rules, List>), "`moves` must take its MoveList by reference");
    STONEZERO_NEED(!misdeclares_chances<Rules>,
                   "the game needs the public function "
                   "`void chances(const Position&, ChanceList&) const`");
    if constexpr (has_chances<Rules>) {
      STONEZERO_ALLOW_FUNCTION(outcome_text,
                               "std::string outcome_text(const Position&, int) const");
    }
    STONEZERO_ALLOW_FUNCTION(annotate, "void annotate(const Position&, Board&) const");
    STONEZERO_ALLOW_FUNCTION(validate, "std::string validate(const Position&) const");
    STONEZERO_ALLOW_FUNCTION(ending, "std::string ending(const Position&) const");
    STONEZERO_ALLOW_FUNCTION(summary, "std::string summary(const Position&) const");
    STONEZERO_ALLOW_FUNCTION(text, "std::string text(const Position&) const");
    STONEZERO_ALLOW_FUNCTION(parse, "Position parse(const std::string&) const");
    STONEZERO_ALLOW_FUNCTION(move_text, "std::string move_text(const Position&, Move) const");
    STONEZERO_ALLOW_FUNCTION(path, "Path path(const Position&, Move) const");
    STONEZERO_ALLOW_FUNCTION(score, "int score(const Position&, Player) const");
    STONEZERO_ALLOW_FUNCTION(heuristic, "int heuristic(const Position&) const");
    STONEZERO_ALLOW_FUNCTION(margin, "float margin(const Position&) const");
    STONEZERO_ALLOW_FUNCTION(random_setup, "Position random_setup(Random&) const");
    STONEZERO_ALLOW_FUNCTION(features, "void features(const Position&, Features&) const");
    STONEZERO_NEED(has_text<Rules> == has_parse<Rules>, "`text` and `parse` come as a pair");

#undef STONEZERO_NEED
#undef STONEZERO_NEED_FUNCTION
#undef STONEZERO_ALLOW_FUNCTION
    return met;
  }
}

}  // namespace stonezero::detail
// NOLINTEND(readability-redundant-typename,readability-static-accessed-through-instance)
