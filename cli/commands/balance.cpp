#include "cli/hand_over.h"

namespace stonezero {

// Its flags are in python/stonezero/_commands.py.
Command balance_command() {
  return {"balance",
          "Study a game's draws and fairness, and compare its variants",
          {},
          hand_over_to_python};
}

}  // namespace stonezero
