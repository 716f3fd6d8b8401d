#pragma once

#include <memory>
#include <string>
#include <vector>

#include "embed/c/stonezero.h"
#include "env/game.h"

namespace stonezero::c_api {

struct Drawing;

int result_code(Result result);  // such as STONEZERO_DRAW

// A state, and all that the C API points to while the game is there.
struct Position {
  Position(const Game& rules, StateRef its_state)
      : state(its_state),
        text(rules.text(state)),
        moves(rules.legal_moves(state)),
        payoffs(rules.payoffs(state)) {}

  State state;
  std::string text;
  std::vector<std::string> moves;
  Payoffs payoffs;
  mutable std::shared_ptr<Drawing> drawing;  // made when it is first asked for
};

}  // namespace stonezero::c_api

struct stonezero_game {  // NOLINT(readability-identifier-naming)
  std::shared_ptr<const stonezero::Game> rules;
  stonezero::c_api::Position now;
  std::vector<stonezero::State> earlier;
};
