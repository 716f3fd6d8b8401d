#include "cli/hand_over.h"

namespace stonezero {

// Its flags are in python/stonezero/_commands.py.
Command serve_command() {
  return {"serve",
          "Play in the browser: against a bot, on one device, or online",
          {},
          hand_over_to_python};
}

}  // namespace stonezero
