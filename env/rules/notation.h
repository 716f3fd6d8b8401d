// The text of positions and moves: the game's own if it has any, and otherwise the usual one.
#pragma once

#include <string>
#include <string_view>

#include "env/rules/rule_book.h"

namespace stonezero {

constexpr size_t kLongestMoveText = 40;

// The board, the side to move, each player's counters, the marks, the shared counters and the turn
// count, as far as the game has them.
std::string position_text(const RuleBook& book, StateRef state);

// The same, unless the state has a history. Then it is an earlier position, the word "moves", and
// the moves since.
std::string text_with_history(const RuleBook& book, StateRef state);

// What is on a square: its stones' letters from the top down, and then its count.
std::string pile_text(const contract::Description& game, const abi::Board& board, int square);

// Takes either text. Throws an InputError that names the field at fault.
State parse_position(const RuleBook& book, std::string_view text);

std::string move_text(const RuleBook& book, StateRef state, const abi::Move& move);

}  // namespace stonezero
