// A run writes over the model in its folder, which may be the only copy of a better bot.
#pragma once

#include <filesystem>

#include "train/store/checkpoint.h"
#include "train/store/checkpoint_store.h"

namespace stonezero {

// Call before resuming from `start`. A model that `start` continues is left to be replaced. One
// that the run has to go back from, or that cannot be read, is kept under another name with a
// warning. For any other it throws an InputError.
void protect_model(const std::filesystem::path& run, const Checkpoint& start,
                   const CheckpointStore& store);

}  // namespace stonezero
