// The checkpoint file, which docs/formats.md specifies.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "nn/learner_state.h"
#include "nn/model.h"

namespace stonezero {

// A torch module, as two safetensors files whose tensors only its own process understands.
struct ModuleState {
  std::string weights;  // a module file
  std::string optimizer;
};

// A run between two iterations. Every random stream is numbered by the seed and a count here, so
// these are its whole random state. The replay window is in shard files.
struct Checkpoint {
  std::string net_text() const;    // as a config has it
  std::string model_file() const;  // the bytes that stand for it in a run folder

  Model model;  // the learner's weights, exported
  LearnerState learner;
  std::shared_ptr<const ModuleState> module;  // if the run trains one; those two then have no nets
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

constexpr size_t kMaxCheckpointBytes = size_t{1} << 32;

std::string encode_checkpoint(const Checkpoint& checkpoint);

// Throws an InputError that gives the cause.
Checkpoint decode_checkpoint(std::string_view bytes);

}  // namespace stonezero
