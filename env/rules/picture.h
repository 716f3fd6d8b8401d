// A position laid out in letters, for people.
#pragma once

#include <functional>
#include <string>

#include "env/rules/view.h"

namespace stonezero {

using StonePainter = std::function<std::string(char letter)>;

// With coordinates, and below them the summary and then `legend`, or else the usual one. `paint`,
// if given, dresses a letter. The `marked` squares are in brackets.
std::string picture(const BoardStyle& style, const View& view, std::string_view legend = "",
                    const StonePainter& paint = {}, const std::vector<std::string>& marked = {});

}  // namespace stonezero
