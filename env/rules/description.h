// A game's description, as it arrives over the table.
#pragma once

#include <string_view>

#include "env/include/stonezero/description.h"

namespace stonezero {

constexpr int kMostLegalMoves = 4096;
constexpr int kLongestHistory = 1024;
constexpr char kNoLetter = '-';  // among a kind's letters, for a player who has no such stone

// Adds one of the facts that the header's `send` gives.
void add_fact(contract::Description& game, std::string_view key, const char* text, int first,
              int second);

// Fills in what the game left out. Throws an InputError that names a member that is wrong.
void complete(contract::Description& game);

// The letters that say in a position's text who is to move.
std::string side_letters(const contract::Description& game);

// Throws an InputError unless `name` is a word in lower case, as commands and files need.
void check_word(std::string_view what, std::string_view name, bool digit_first = false);

}  // namespace stonezero
