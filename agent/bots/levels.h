#pragma once

#include "env/baseline/budget.h"

namespace stonezero {

constexpr int kLevels = 6;

// How a bot plays people, from 1, which a beginner can beat, to full strength. At every level a
// model varies its moves. Throws an InputError for another number.
Budget level_budget(int64_t level);

}  // namespace stonezero
