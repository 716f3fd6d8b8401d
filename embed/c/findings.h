#pragma once

#include <string>
#include <vector>

#include "agent/bots/agent.h"
#include "embed/c/stonezero.h"
#include "env/game.h"

namespace stonezero::c_api {

// An analysis, as the C API's structs. They point into it, so it never moves.
class Findings {
 public:
  Findings(const Game& rules, const State& state, const Analysis& found);
  Findings(const Findings&) = delete;
  Findings& operator=(const Findings&) = delete;
  ~Findings() = default;

  const stonezero_analysis& analysis() const { return analysis_; }
  const std::vector<stonezero_candidate>& candidates() const { return candidates_; }

 private:
  std::vector<std::string> line_;
  std::vector<const char*> line_pointers_;
  std::vector<std::string> moves_;
  std::vector<stonezero_candidate> candidates_;
  std::vector<double> payoffs_;
  stonezero_analysis analysis_;
};

}  // namespace stonezero::c_api
