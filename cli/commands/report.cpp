#include "cli/hand_over.h"

namespace stonezero {

// Its flags are in python/stonezero/_commands.py.
Command report_command() {
  return {"report", "Plot one or more runs on an HTML page", {}, hand_over_to_python};
}

}  // namespace stonezero
