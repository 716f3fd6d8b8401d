// A net can be ruined long before any of its numbers is infinite. Such a net must be neither saved
// nor resumed from.
#pragma once

#include <string>

#include "nn/model.h"
#include "nn/torch/learner.h"
#include "selfplay/shard.h"

namespace stonezero {

// What shows that the net has diverged, judged on some of a shard's samples. Empty if it is sound,
// or if the shard has none. A net that has not `learned` from them may only be overfitted, and is
// allowed more.
std::string divergence(const Model& model, const Shard& shard, bool learned);

// The same, from an iteration's mean losses. A net that blows up can collapse within a few steps to
// one with no live units, whose constant answers look sound.
std::string divergence(const Losses& losses);

// Throws a RunError that gives the sign, unless it is empty.
void refuse_divergence(const std::string& sign);

}  // namespace stonezero
