#include "env/batch/batch_env.h"

#include <algorithm>

#include "core/bits.h"
#include "core/error.h"

namespace stonezero {
namespace {

constexpr size_t kChunk = 512;  // games in one task

void check_size(std::string_view name, size_t size, size_t expected) {
  if (size != expected) throw InputError("{} has {} elements, expected {}", name, size, expected);
}

}  // namespace

StepArrays::StepArrays(const GameInfo& info, size_t games)
    : observation(games * info.observation_size()),
      action_mask(games * info.actions),
      terminated(games),
      final_observation(observation.size()),
      player(games),
      reward(games),
      payoffs(games * info.seats) {}

BatchEnv::BatchEnv(std::shared_ptr<const Game> game, int games, uint64_t seed, int threads)
    : game_(std::move(game)), pool_(threads) {
  if (games < 1 || games > kMaxGames) {
    throw InputError("the number of games must be from 1 to {}, not {}", kMaxGames, games);
  }
  starts_ = {game_->initial_state()};
  states_ = States(games, starts_[0]);
  legal_.resize(states_.size() * game_->info().action_words());
  randoms_.resize(games);
  this->seed(seed);
  game_->restart({0, states_.size(), states_, legal_.data(), starts_, randoms_.data()}, {});
}

void BatchEnv::seed(uint64_t seed) {
  for (size_t row = 0; row < randoms_.size(); ++row) randoms_[row] = Random(substream(seed, row));
}

void BatchEnv::restore(StateSpan states, StateSpan starts, std::span<const Random> randoms) {
  check_size("states", states.size(), states_.size());
  check_size("randoms", randoms.size(), states_.size());
  if (starts.size() != 1) check_size("starts", starts.size(), states_.size());
  game_->check_to_move(states, "states");
  game_->check_unfinished(starts, "starts");
  starts_ = States(starts);
  randoms_.assign(randoms.begin(), randoms.end());
  game_->restart({0, states_.size(), states_, legal_.data(), states, randoms_.data()}, {});
}

template <class Work>
void BatchEnv::for_each_chunk(const Work& work) {
  pool_.run(static_cast<int>((states_.size() + kChunk - 1) / kChunk), [&](int chunk) {
    const size_t first = chunk * kChunk;
    work(LiveGames{first, std::min(first + kChunk, states_.size()), states_, legal_.data(), starts_,
                   randoms_.data()});
  });
}

void BatchEnv::reset(const StepOutput& out, StateSpan starts, std::span<uint8_t> features) {
  check_sizes(out, features);
  if (starts.empty()) {
    starts_.assign(only(game_->initial_state()));
  } else {
    check_size("states", starts.size(), states_.size());
    game_->check_unfinished(starts, "states");
    starts_ = States(starts);
  }
  for_each_chunk([&](const LiveGames& games) {
    game_->restart(games, out);
    write_features(games, out, features);
  });
}

void BatchEnv::step(std::span<const Action> actions, const StepOutput& out,
                    std::span<uint8_t> features) {
  check_sizes(out, features);
  check_legal(actions);
  for_each_chunk([&](const LiveGames& games) {
    game_->step(games, actions.data(), out);
    write_features(games, out, features);
  });
}

void BatchEnv::random_actions(std::span<Action> out) {
  check_size("actions", out.size(), states_.size());
  for_each_chunk(
      [&](const LiveGames& games) { game_->draw_actions(games, randoms_.data(), out.data()); });
}

void BatchEnv::write_features(const LiveGames& games, const StepOutput& out,
                              std::span<uint8_t> features) const {
  if (features.empty()) return;
  const GameInfo& info = game_->info();
  game_->write_features(games.states.subspan(games.first, games.end - games.first),
                        &out.action_mask[games.first * info.actions],
                        &features[games.first * info.features]);
}

void BatchEnv::check_sizes(const StepOutput& out, std::span<uint8_t> features) const {
  const size_t games = states_.size();
  check_size("observation", out.observation.size(),
             features.empty() ? games * game_->info().observation_size() : 0);
  if (!features.empty()) check_size("features", features.size(), games * game_->info().features);
  check_size("action_mask", out.action_mask.size(), games * game_->info().actions);
  check_size("player", out.player.size(), games);
  check_size("reward", out.reward.size(), games);
  check_size("terminated", out.terminated.size(), games);
  if (!out.payoffs.empty()) check_size("payoffs", out.payoffs.size(), games * game_->info().seats);
  if (!out.final_observation.empty()) {
    check_size("final_observation", out.final_observation.size(), out.observation.size());
  }
}

void BatchEnv::check_legal(std::span<const Action> actions) const {
  check_size("actions", actions.size(), states_.size());
  const GameInfo& info = game_->info();
  const uint64_t* words = legal_.data();
  for (size_t row = 0; row < actions.size(); ++row, words += info.action_words()) {
    const Action action = actions[row];
    if (action < info.actions && has(words[action / 64], action % 64)) continue;
    throw game_->illegal_action("actions", action, row, states_[row]);
  }
}

}  // namespace stonezero
