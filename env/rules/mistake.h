#pragma once

#include <memory>
#include <string>

#include "core/error.h"
#include "env/state.h"

namespace stonezero {

// A game's code did what the contract forbids.
class GameMistake : public RunError {
 public:
  GameMistake(const std::string& message, const std::string& cause, StateRef state)
      : RunError(message),
        cause_(cause),
        state_(state.words().empty() ? nullptr : std::make_shared<State>(state)) {}

  const char* cause() const { return cause_.what(); }  // without the game's name
  const State* state() const { return state_.get(); }  // where it happened, or null

 private:
  std::runtime_error cause_;  // both are copied without throwing
  std::shared_ptr<const State> state_;
};

}  // namespace stonezero
