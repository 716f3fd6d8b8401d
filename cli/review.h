// What `analyze` does with a recorded game.
#pragma once

#include "agent/arena/record_file.h"
#include "cli/options.h"

namespace stonezero {

// Throws an InputError if it is not of this game, or not of the rules that the options give.
StoredRecord chosen_record(const Game& game, const Options& options);

State state_after(const StoredRecord& stored, int ply);

// Prints each move beside the bot's own choice and verdict.
void review(const StoredRecord& stored, const Options& options);

}  // namespace stonezero
