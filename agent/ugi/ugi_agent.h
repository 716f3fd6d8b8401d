#pragma once

#include <memory>
#include <string>

#include "agent/bots/agent.h"
#include "agent/bots/engine_process.h"
#include "env/game.h"

namespace stonezero {

// An outside engine that speaks UGI or UCI, which differ in little but their names. After an
// AgentFault it is started afresh.
class UgiAgent final : public Agent {
 public:
  // Throws an AgentFault if the command does not answer as an engine.
  UgiAgent(std::shared_ptr<const Game> game, std::string protocol, std::string command);

  void new_game(uint64_t /*seed*/) override { game_announced_ = false; }
  Analysis think(const State& state, const Budget& budget) override;

 private:
  void start();
  void synchronize();
  // Waits for a line that begins with `word`, and gives its second word. It passes `stop` on.
  std::string await(std::string_view word, double seconds, const std::atomic<bool>* stop = nullptr);

  std::shared_ptr<const Game> game_;
  std::string protocol_;  // "ugi" or "uci"
  EngineProcess engine_;
  bool offers_variant_ = false;  // one of this game's name
  bool game_announced_ = false;
};

}  // namespace stonezero
