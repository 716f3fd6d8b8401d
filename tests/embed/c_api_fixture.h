#pragma once

#include <memory>

#include "embed/c/stonezero.h"
#include "tests/support/support.h"

namespace stonezero {

inline testing::AssertionResult failed(bool failure, const std::string& cause) {
  const std::string_view error = stonezero_error();
  return testing::AssertionResult(failure && error.find(cause) != std::string_view::npos) << error;
}

class CApi : public testing::Test {
 protected:
  using GamePointer = std::unique_ptr<stonezero_game, decltype(&stonezero_game_free)>;
  using BotPointer = std::unique_ptr<stonezero_bot, decltype(&stonezero_bot_free)>;

  void open(const std::string& name) {
    game_owner.reset(stonezero_game_new(name.c_str(), nullptr));
    game = game_owner.get();
  }

  // The bot's game against itself.
  std::string whole_game() {
    std::string moves;
    stonezero_game_set_position(game, nullptr);
    while (stonezero_game_result(game) == STONEZERO_UNFINISHED) {
      const char* move = stonezero_bot_choose(bot, game, nullptr);
      moves += move;
      EXPECT_EQ(stonezero_game_play(game, move), 0);
    }
    return moves;
  }

  std::string path = source_path("models/connect-four.safetensors");
  GamePointer game_owner{stonezero_game_new("Connect-Four", nullptr), stonezero_game_free};
  stonezero_game* game = game_owner.get();
  BotPointer bot_owner{stonezero_bot_load(game, path.c_str()), stonezero_bot_free};
  stonezero_bot* bot = bot_owner.get();
};

}  // namespace stonezero
