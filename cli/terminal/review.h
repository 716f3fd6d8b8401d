// What `analyze` does with a recorded game.
#pragma once

#include "agent/arena/record_file.h"
#include "agent/bots/bot.h"

namespace stonezero {

// Prints each move beside the bot's own choice and verdict. `number` is the game's in its file.
void review(const StoredRecord& stored, int number, const Bot& bot, const Budget& budget,
            bool json);

}  // namespace stonezero
