#pragma once

#include <memory>
#include <string>

#include "agent/bots/agent.h"
#include "agent/bots/engine_process.h"
#include "env/game.h"

namespace stonezero {

// An outside engine that speaks GTP, and keeps its own time. After an AgentFault it is started
// afresh.
class GtpAgent final : public Agent {
 public:
  // Throws an InputError if the game does not suit GTP, and an AgentFault if the engine fails.
  GtpAgent(std::shared_ptr<const Game> game, std::string command);

  void new_game(uint64_t /*seed*/) override { held_.clear(); }
  Analysis think(const State& state, const Budget& budget) override;

 private:
  void start();
  void lead_to(const State& state);
  // Throws an AgentFault if it refuses, but of a pass, which some engines make by themselves.
  std::string ask(const std::string& command, const std::atomic<bool>* stop = nullptr);

  std::shared_ptr<const Game> game_;
  EngineProcess engine_;
  States held_;  // the engine's position, if that is known
};

}  // namespace stonezero
