// The vocabulary shared by every game and every layer above.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "env/result.h"
#include "env/state.h"

namespace stonezero {

// A move is in [0, GameInfo::actions), from the mover's side. An outcome of chance is that number
// of actions plus the game's own number for it, so no policy has a place for one.
using Action = uint16_t;
using Feature = uint16_t;  // a net input that is on, in [0, GameInfo::features)

// In a game of two.
constexpr float sign(Player player) { return static_cast<float>(1 - (2 * index(player))); }

// Turns do not alternate, so a value's type says whose it is. In both, `score` is
// P(win) - P(loss) and `draw` is P(draw). Among more than two players, a win is the mover's share
// of it, and the rest a loss. In a solo game, `score` is a payoff or what is still to come of one.
struct MoverValue {
  float score = 0;
  float draw = 0;

  constexpr float win() const { return std::max(0.0F, (1 - draw + score) / 2); }
  constexpr float loss() const { return std::max(0.0F, (1 - draw - score) / 2); }
};

struct FirstPlayerValue {
  float score = 0;
  float draw = 0;

  static constexpr FirstPlayerValue from(MoverValue value, Player mover) {
    return {sign(mover) * value.score, value.draw};
  }
  static constexpr FirstPlayerValue from(Result result) {
    const int bits = static_cast<int>(result);
    return {static_cast<float>((bits & 1) - (bits >> 1 & 1)),
            result == Result::kDraw ? 1.0F : 0.0F};
  }
  constexpr MoverValue for_mover(Player mover) const { return {sign(mover) * score, draw}; }

  constexpr void move_toward(FirstPlayerValue target, float share) {
    score += share * (target.score - score);
    draw += share * (target.draw - draw);
  }
};

struct Status {
  Player player = Player::kFirst;  // to move, or whose turn it is while an outcome is due
  Result result = Result::kNone;
  bool chance = false;  // the game goes on by an outcome, which nobody chooses

  constexpr bool operator==(const Status&) const = default;
  constexpr bool over() const { return result != Result::kNone; }
};

// Lists of actions or features may be written this far past their end, to avoid branches.
constexpr int kListSlack = 8;

struct Outcome {
  Action action;
  double probability;
};

// Where on the board a convolutional net reads an action's logit.
struct ActionSite {
  static constexpr uint16_t kNowhere = UINT16_MAX;

  uint16_t kind;         // such as "two squares up and left"
  uint16_t square;       // counted rank by rank, on the board as the mover sees it
  uint16_t to = square;  // where a step ends; kNowhere for a move that has no square
};

// What it points to lasts as long as the process.
struct GameInfo {
  // NOLINTBEGIN(readability-redundant-member-init): a game may leave any of them out
  std::string_view name{};  // as typed in commands
  std::string_view title{};
  std::array<std::string_view, kMostSeats> players{};  // the first `seats` are in use
  int seats = 2;
  bool chance = false;
  bool drops = false;         // moves name a file, by its number, and no rank
  std::string_view legend{};  // under a board drawn in letters, in place of the usual one
  int planes = 0;             // an observation is (planes, ranks, files)
  int ranks = 0;
  int files = 0;
  std::span<const uint8_t> plane_limits{};  // the largest value in each plane
  int actions = 0;
  int action_kinds = 0;
  std::span<const ActionSite> action_sites{};  // one for each action
  std::span<const uint16_t> holes{};           // squares that are not part of the board
  // NOLINTEND(readability-redundant-member-init)
  int max_legal = 0;  // bound on the legal actions, or the outcomes, of one position
  int features = 0;
  int feature_planes = 0;   // the first so many times ranks * files features are squares
  int stone_planes = 0;     // the first so many of those hold the stones, at most one a square
  bool hexagonal = false;   // each rank lies half a cell to the right of the one below
  int max_features = 0;     // bound on the features that are on in one position
  int feature_version = 0;  // rises whenever features or action numbers change meaning
  // If not empty, each feature's number in version 1, where several may have shared one.
  std::span<const Feature> former_features{};  // NOLINT(readability-redundant-member-init)
  int symmetries = 1;                          // of the board; number 0 is the identity
  // Below 1 where good and bad actions are close in value, so that PUCT explores less in play.
  float value_scale = 1;
  float payoff_unit = 1;  // of a solo game: about what random play scores. Models depend on it
  bool draws_have_margins = false;  // a player may lead in a game that is drawn
  bool repeats = true;              // a game may come to one state twice, for all that is known
  int state_bytes = kSmallStateWords * sizeof(uint64_t);

  // Two players and no chance. Such a game has values of one number, and faster searches.
  constexpr bool is_duel() const { return seats == 2 && !chance; }
  constexpr std::span<const std::string_view> player_names() const {
    return std::span(players).first(seats);
  }
  // No game of a game file may last more actions than this. A built-in game's rules always end it.
  constexpr size_t longest_game() const { return chance ? 200'000 : 20'000; }
  constexpr size_t state_words() const { return state_bytes / sizeof(uint64_t); }
  constexpr int observation_size() const { return planes * ranks * files; }
  constexpr int action_words() const { return (actions + 63) / 64; }
};

}  // namespace stonezero
