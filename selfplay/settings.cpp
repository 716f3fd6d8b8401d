#include "selfplay/settings.h"

namespace stonezero {

std::vector<Setting> selfplay_settings(SelfPlayConfig& config) {
  return {
      {"games", &config.games, 1, 1e6,
       "Games in an iteration, all in flight at once. On a CPU, a thread works on 64 at a time"},
      {"simulations", &config.simulations, 1, 1e4, "Simulations of the search for each move"},
      {"root_moves", &config.root_moves, 1, 256,
       "The moves that Gumbel search samples at the root, for sequential halving"},
      {"opening_moves", &config.opening_moves, 0, 1000,
       "A game begins with up to this many random moves, which are not learned from"},
      {"setup_share", &config.setup_share, 0, 1,
       "The share of games that begin from a random set-up instead. A game file with no set-ups of "
       "its own gets a longer random opening, or with chance any position of a random game"},
      {"draw_margin", &config.draw_margin, 0, 1,
       "In training only, a draw is worth this times the leader's margin, if the game has one. In "
       "Fal Dachai that is the lead in stones home and material"},
      {"value_lambda", &config.value_lambda, 0, 1,
       "The lambda of TD(lambda). A value target is this much of the next position's target, and "
       "the rest its own search value. With 1 it is the game's result"},
      {"prior_temperature", &config.prior_temperature, 1, 10,
       "The search divides the net's logits by this. Above 1, the policy stays wide where moves "
       "are about equal"},
      {"value_range", &config.value_range, 1e-8, 2,
       "Gumbel search rescales a node's completed Q-values to a fixed span. A spread narrower than "
       "this counts as this wide, so that noise is not stretched"},
      {"cache_mb", &config.cache_mb, 0, 65'536,
       "Megabytes for the evaluation cache. It changes speed, never games"},
      {"positions_share", &config.positions_share, 0, 1,
       "The share of games that begin from one of the start positions, if any are given"},
  };
}

}  // namespace stonezero
