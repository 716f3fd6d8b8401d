#include "cli/hand_over.h"
#include "cli/train/options.h"

namespace stonezero {

// The flags are read here too, so that help and mistakes do not wait for LibTorch to load.
Command train_command() {
  return make_train_command([](const TrainOptions& options) { hand_over_to_trainer(options); });
}

}  // namespace stonezero
