// The pieces that a kind of stone can be drawn as. Every renderer draws these same outlines.
#pragma once

#include <array>
#include <string_view>
#include <vector>

namespace stonezero {

// A closed line, in hundredths of a cell from its centre: to the right, and down.
struct Outline {
  std::vector<std::array<int, 2>> corners;
  int width = 0;  // of a line in the stone's colour; with none, that colour fills it
};

std::vector<std::string_view> figure_names();

// From back to front. Empty for any other name.
std::vector<Outline> figure_outlines(std::string_view name, bool first_player);

}  // namespace stonezero
