#pragma once

#include <memory>
#include <string>

#include "agent/bots/agent.h"
#include "agent/bots/engine_process.h"
#include "env/game.h"

namespace stonezero {

// An outside engine that speaks UGI. After an AgentFault it is started afresh.
class UgiAgent final : public Agent {
 public:
  // Throws an AgentFault if the command does not answer as an engine.
  UgiAgent(std::shared_ptr<const Game> game, std::string command);

  void new_game(uint64_t /*seed*/) override { game_announced_ = false; }
  Analysis think(const State& state, const Budget& budget) override;

 private:
  void start();
  void synchronize();
  // Waits for a line that begins with `word`, and gives its second word.
  std::string await(std::string_view word, double seconds);

  std::shared_ptr<const Game> game_;
  EngineProcess engine_;
  bool game_announced_ = false;
  const std::atomic<bool>* stop_ = nullptr;  // of the search in hand, until it is passed on
};

}  // namespace stonezero
