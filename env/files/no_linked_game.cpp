// A linker takes this from the archive only if no game file has given the function.
#include "env/include/stonezero/table.h"

extern "C" const stonezero::abi::Table* stonezero_game() { return nullptr; }
