#include "env/rules/figures.h"

#include <cmath>
#include <numbers>

namespace stonezero {
namespace {

// From the x and y of each corner in turn.
Outline traced(std::initializer_list<int> numbers, int width = 0) {
  Outline outline = {{}, width};
  for (const int* at = numbers.begin(); at != numbers.end(); at += 2) {
    outline.corners.push_back({at[0], at[1]});
  }
  return outline;
}

// From its right half, top to bottom.
Outline mirrored(std::initializer_list<int> numbers) {
  Outline outline = traced(numbers);
  for (size_t i = outline.corners.size(); i-- > 0;) {
    const auto [x, y] = outline.corners[i];
    outline.corners.push_back({-x, y});
  }
  return outline;
}

Outline round_outline(int x, int y, int radius, int width = 0) {
  Outline outline = {{}, width};
  const int corners = radius < 8 ? 8 : 20;
  for (int corner = 0; corner < corners; ++corner) {
    const double angle = 2 * std::numbers::pi * corner / corners;
    outline.corners.push_back({x + static_cast<int>(std::lround(radius * std::cos(angle))),
                               y + static_cast<int>(std::lround(radius * std::sin(angle)))});
  }
  return outline;
}

}  // namespace

std::vector<std::string_view> figure_names() {
  return {"pawn", "knight", "bishop", "rook", "queen", "king", "cross-or-nought", "tile"};
}

std::vector<Outline> figure_outlines(std::string_view name, bool first_player) {
  const Outline foot = mirrored({25, 30, 30, 35, 30, 40});
  if (name == "pawn") {
    return {mirrored({6, -8, 15, -5, 15, 1, 8, 3, 11, 17, 21, 30}), round_outline(0, -19, 14),
            foot};
  }
  if (name == "knight") {
    return {traced({-20, 30,  -17, 18,  -6, 6,   -3,  -4,  -12, 0,   -20, 8,  -27,
                    8,   -33, 2,   -33, -4, -21, -21, -15, -28, -14, -39, -6, -31,
                    0,   -39, 3,   -30, 14, -25, 23,  -12, 27,  8,   25,  30}),
            round_outline(-14, -17, 2), foot};
  }
  if (name == "bishop") {
    return {mirrored({0, -35, 10, -26, 17, -15, 18, -5, 12, 5, 17, 8, 17, 13, 10, 15, 20, 30}),
            traced({1, -10, 10, -25}), round_outline(0, -38, 5), foot};
  }
  if (name == "rook") {
    return {mirrored({6, -36, 6, -28, 14, -28, 14, -36, 25, -36, 25, -19, 17, -12, 17, 18, 24, 30}),
            traced({-17, -12, 17, -12}), foot};
  }
  if (name == "queen") {
    return {mirrored({0, -35, 7, -6, 19, -31, 20, -4, 36, -22, 25, 12, 19, 18, 24, 30}),
            round_outline(0, -37, 5),
            round_outline(-19, -33, 5),
            round_outline(19, -33, 5),
            round_outline(-36, -24, 5),
            round_outline(36, -24, 5),
            traced({-19, 18, 19, 18}),
            foot};
  }
  if (name == "king") {
    return {mirrored({4, -45, 4, -39, 11, -39, 11, -31, 4, -31, 4, -18}),
            mirrored({0, -23, 7, -20, 9, -14, 18, -19, 28, -17, 34, -9, 33, 1, 20, 18, 24, 30}),
            traced({-20, 18, 20, 18}), foot};
  }
  if (name == "tile") return {mirrored({39, -45, 43, -43, 45, -39, 45, 39, 43, 43, 39, 45})};
  if (name != "cross-or-nought") return {};
  if (!first_player) return {round_outline(0, 0, 29, 11)};
  return {traced({-26, -26, 26, 26}, 11), traced({-26, 26, 26, -26}, 11)};
}

}  // namespace stonezero
