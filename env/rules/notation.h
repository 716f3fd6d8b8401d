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

// Throws an InputError that names the field at fault.
State parse_position(const RuleBook& book, std::string_view text);

std::string move_text(const RuleBook& book, StateRef state, const abi::Move& move);

}  // namespace stonezero
