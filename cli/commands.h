// The commands of the `stonezero` executable. Each throws on failure.
#pragma once

#include "cli/options.h"

namespace stonezero {

void run_analyze(const Options& options);
void run_arena(const Options& options);
void run_bench(const Options& options);
void run_play(const Options& options);

}  // namespace stonezero
