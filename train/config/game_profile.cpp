#include "train/config/game_profile.h"

#include <algorithm>

#include "env/endless.h"
#include "selfplay/shard.h"

namespace stonezero {

namespace {

double filled_share(const Game& game, StateRef state) {
  const GameInfo& info = game.info();
  std::vector<uint8_t> planes(info.observation_size());
  game.observe_as(state, Player::kFirst, planes.data());
  const ptrdiff_t squares = ptrdiff_t{info.ranks} * info.files;
  const auto stones = std::count(planes.begin(), planes.begin() + (info.stone_planes * squares), 1);
  return static_cast<double>(stones) / static_cast<double>(squares);
}

}  // namespace

GameProfile::GameProfile(const Game& game) {
  constexpr int kGames = 16;
  Random random(1);
  for (int number = 0; number < kGames; ++number) {
    State state = game.initial_state();
    std::vector<int8_t> owners(static_cast<size_t>(game.info().ranks) * game.info().files);
    std::vector<int8_t> before = owners;
    for (size_t played = 0; !game.status(state).over(); ++played) {
      check_not_endless(game, state, played);
      const bool chance = game.status(state).chance;
      legal += chance ? 0 : static_cast<double>(game.legal_actions(state).size());
      ++(chance ? outcomes : length);
      state = game.after(state, game.random_action(state, random));
      if (captures) continue;
      before.swap(owners);
      game.owners(state, Player::kFirst, 0, owners.data());
      captures = !std::ranges::equal(before, owners,
                                     [](int8_t was, int8_t now) { return was == 0 || was == now; });
    }
    fullest = std::max(fullest, filled_share(game, state));
  }
  legal /= std::max(1.0, length);
  length = std::max(1.0, length / kGames);
  outcomes /= kGames;

  // A policy over few actions is soon sharp. One over hundreds stays nearly flat for long.
  constexpr double kFew = 16;
  policy_entries = std::clamp(legal - kFew, std::min(legal, kFew), legal);
  const State start = game.initial_state();
  const auto position = game.bare_position(start).words();
  const bool apart = position.size() > kSmallStateWords;  // on the heap
  sample_bytes = sizeof(Sample) + (apart ? static_cast<double>(position.size_bytes()) + 16 : 0) +
                 (policy_entries * sizeof(PolicyEntry));
}

}  // namespace stonezero
