// The checkpoint file, which docs/formats.md specifies.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "nn/learner_state.h"
#include "nn/model.h"

namespace stonezero {

// A run between two iterations. Every random stream is numbered by the seed and a count here, so
// these are its whole random state. The replay window is in shard files.
struct Checkpoint {
  Model model;  // the learner's weights, exported
  LearnerState learner;
  int64_t seed = 0;
  int iteration = 0;
  int64_t first_shard = 0;        // the window is the shards from this
  int64_t end_shard = 0;          // to just before this, the next to be played
  uint32_t false_symmetries = 0;  // as in ReplayWindow
  bool calibrated = false;        // its chances head was, at the end of the run
  int64_t games = 0;
  double seconds = 0;
  std::string metrics;          // the iteration's line, in case the run is killed before writing it
  std::string earlier_metrics;  // likewise, the whole lines since the checkpoint before
};

std::string encode_checkpoint(const Checkpoint& checkpoint);

// Throws an InputError that gives the cause.
Checkpoint decode_checkpoint(std::string_view bytes);

}  // namespace stonezero
