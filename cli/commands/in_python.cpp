// The commands that are Python's own. Their flags are in python/stonezero/_commands.py.
#include "cli/hand_over.h"

namespace stonezero {

Command report_command() {
  return {"report", "Plot one or more runs on an HTML page", {}, hand_over_to_python};
}

Command balance_command() {
  return {"balance",
          "Study a game's draws and fairness, and compare its variants",
          {},
          hand_over_to_python};
}

Command serve_command() {
  return {"serve",
          "Play in the browser: against a bot, on one device, or online",
          {},
          hand_over_to_python};
}

}  // namespace stonezero
