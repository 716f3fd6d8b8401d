// The results of `arena`, as text and as JSON.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "agent/arena/arena.h"

namespace stonezero {

struct ArenaMatch {
  int first;  // the bots' places on the command line
  int second;
  MatchResult result;
};

struct ArenaReport {
  std::shared_ptr<const Game> game;
  std::vector<std::string> bots;
  std::optional<Sprt> sprt;
  std::vector<ArenaMatch> matches;
  std::optional<MatchResult> under_default_rules;  // the only match, played again

  void print_match(const ArenaMatch& match) const;
  void print_summary() const;  // what the matches' own lines do not say
  void print_as_json() const;
};

}  // namespace stonezero
