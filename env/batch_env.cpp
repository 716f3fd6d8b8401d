#include "env/batch_env.h"

#include <algorithm>
#include <array>
#include <atomic>

#include "core/error.h"

namespace stonezero {
namespace {

// Games in one task: few enough that its states stay in the first-level cache between passes.
constexpr size_t kChunk = 256;

void check_size(std::string_view name, size_t size, size_t expected) {
  if (size != expected) throw InputError(name, " has ", size, " elements, expected ", expected);
}

}  // namespace

StepArrays::StepArrays(const GameInfo& info, size_t games)
    : observation(games * info.observation_size()),
      action_mask(games * info.actions),
      terminated(games),
      final_observation(observation.size()),
      player(games),
      reward(games) {}

BatchEnv::BatchEnv(std::shared_ptr<const Game> game, int games, uint64_t seed, int threads)
    : game_(std::move(game)), pool_(threads) {
  if (games < 1 || games > kMaxGames) {
    throw InputError("the number of games must be from 1 to ", kMaxGames, ", not ", games);
  }
  starts_ = {game_->initial_state()};
  states_.assign(games, starts_[0]);
  statuses_.assign(games, game_->status(starts_[0]));
  randoms_.resize(games);
  this->seed(seed);
}

void BatchEnv::seed(uint64_t seed) {
  for (size_t row = 0; row < randoms_.size(); ++row) randoms_[row] = Random(substream(seed, row));
}

template <class Work>
void BatchEnv::for_each_chunk(const Work& work) {
  pool_.run(static_cast<int>((states_.size() + kChunk - 1) / kChunk), [&](int chunk) {
    const size_t first = chunk * kChunk;
    work(first, std::span(states_).subspan(first, std::min(kChunk, states_.size() - first)));
  });
}

void BatchEnv::reset(const StepOutput& out, std::span<const State> starts) {
  check_sizes(out);
  if (starts.empty()) {
    starts_.assign(1, game_->initial_state());
  } else {
    check_size("states", starts.size(), states_.size());
    game_->check_unfinished(starts, "states");
    starts_.assign(starts.begin(), starts.end());
  }
  for (size_t row = 0; row < states_.size(); ++row) restart(row);
  std::ranges::fill(out.reward, 0.0F);
  std::ranges::fill(out.terminated, uint8_t{0});
  for_each_chunk(
      [&](size_t first, std::span<State> states) { write_positions(first, states, out); });
}

void BatchEnv::step(std::span<const Action> actions, const StepOutput& out) {
  check_sizes(out);
  check_legal(actions);
  const size_t observation_size = game_->info().observation_size();

  for_each_chunk([&](size_t first, std::span<State> states) {
    std::array<Status, kChunk> after;
    game_->play(states, actions.subspan(first, states.size()));
    game_->statuses(states, after.data());
    for (size_t i = 0; i < states.size(); ++i) {
      const size_t row = first + i;
      out.reward[row] = static_cast<float>(reward(after[i].result, statuses_[row].player));
      out.terminated[row] = after[i].over() ? 1 : 0;
      statuses_[row] = after[i];
      if (!after[i].over()) continue;
      if (!out.final_observation.empty()) {
        game_->observe(states.subspan(i, 1), &out.final_observation[row * observation_size]);
      }
      restart(row);
    }
    write_positions(first, states, out);
  });
}

void BatchEnv::random_actions(std::span<Action> out) {
  check_size("actions", out.size(), states_.size());
  for_each_chunk([&](size_t first, std::span<State> states) {
    game_->random_actions(states, &randoms_[first], &out[first]);
  });
}

void BatchEnv::restart(size_t row) {
  states_[row] = starts_[starts_.size() == 1 ? 0 : row];
  statuses_[row] = game_->status(states_[row]);
}

void BatchEnv::check_sizes(const StepOutput& out) const {
  const size_t games = states_.size();
  check_size("observation", out.observation.size(), games * game_->info().observation_size());
  check_size("action_mask", out.action_mask.size(), games * game_->info().actions);
  check_size("player", out.player.size(), games);
  check_size("reward", out.reward.size(), games);
  check_size("terminated", out.terminated.size(), games);
  if (!out.final_observation.empty()) {
    check_size("final_observation", out.final_observation.size(), out.observation.size());
  }
}

void BatchEnv::check_legal(std::span<const Action> actions) {
  check_size("actions", actions.size(), states_.size());
  std::atomic<bool> illegal = false;
  for_each_chunk([&](size_t first, std::span<State> states) {
    if (game_->first_illegal(states, &actions[first]) < states.size()) illegal = true;
  });
  if (illegal) game_->check_legal(states_, actions, "actions");
}

void BatchEnv::write_positions(size_t first, std::span<const State> states,
                               const StepOutput& out) const {
  game_->observe(states, &out.observation[first * game_->info().observation_size()]);
  game_->legal_masks(states, &out.action_mask[first * game_->info().actions]);
  for (size_t row = first; row < first + states.size(); ++row) {
    out.player[row] = static_cast<int8_t>(statuses_[row].player);
  }
}

}  // namespace stonezero
