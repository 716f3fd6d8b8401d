// Commands that are printed for the user to run.
#pragma once

#include <string>

namespace stonezero {

std::string shell_word(const std::string& text);  // quoted if need be

// How the user starts StoneZero, given the program's first argument.
std::string command_word(const std::string& program);

}  // namespace stonezero
