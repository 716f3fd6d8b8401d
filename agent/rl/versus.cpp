#include "agent/rl/versus.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "env/endless.h"

namespace stonezero {
namespace {

// An opponent who moves first may end a game before the learner has acted; it is then dealt again.
constexpr int kMaxDeals = 100;

}  // namespace

void Versus::reset(std::span<const uint32_t> rows, StateSpan starts, Pool pool) {
  game_->check_unfinished(starts, "position");
  std::vector<size_t> waiting(rows.size());  // places in `rows`
  std::iota(waiting.begin(), waiting.end(), 0);
  for (int deal = 0; deal < kMaxDeals && !waiting.empty(); ++deal) {
    std::vector<uint32_t> dealt;
    States states;
    for (const size_t place : waiting) {
      Episode& episode = episodes_[rows[place]];
      episode = {{}, episode.random};
      episode.seat = config_.seat ? *config_.seat
                                  : static_cast<Player>(episode.random.below(game_->info().seats));
      if (pool.size() > 1) episode.opponent = episode.random.below(static_cast<int>(pool.size()));
      dealt.push_back(rows[place]);
      states.push_back(starts.empty() ? game_->random_opening(game_->initial_state(),
                                                              config_.opening_moves, episode.random)
                                      : State(starts[place]));
    }
    let_opponent_act(dealt, std::move(states), pool);
    for (const uint32_t row : dealt) episodes_[row].reward = 0;
    std::erase_if(waiting, [&](size_t place) { return !episodes_[rows[place]].terminated; });
  }
  if (waiting.empty()) return;
  throw InputError(
      "the opponent ended {} games in a row before your first action; choose another seat, "
      "position or rules",
      kMaxDeals);
}

void Versus::step(std::span<const Action> actions, Pool pool) {
  std::vector<uint32_t> rows;
  std::vector<Action> legal;
  for (uint32_t row = 0; row < episodes_.size(); ++row) {
    Episode& episode = episodes_[row];
    if (episode.ended()) continue;
    episode.truncated = ++episode.steps == config_.max_steps;
    if (game_->is_legal(episode.state, actions[row])) {
      rows.push_back(row);
      legal.push_back(actions[row]);
    } else if (config_.illegal_loses) {
      episode.terminated = episode.illegal = true;
      episode.reward = -1;
    } else {
      throw game_->illegal_action("action", actions[row], row, episode.state);
    }
  }
  const States before = states_of(rows);
  States states = before;
  game_->play(states, legal);
  let_opponent_act(rows, std::move(states), pool);
  for (size_t i = 0; game_->info().seats == 1 && i < rows.size(); ++i) {
    Episode& episode = episodes_[rows[i]];
    episode.reward =
        static_cast<float>(game_->payoffs(episode.state)[0] - game_->payoffs(before[i])[0]);
  }
}

void Versus::observe(std::span<const uint32_t> rows, uint8_t* planes, uint8_t* masks) const {
  const GameInfo& info = game_->info();
  const States states = states_of(rows);
  game_->observe(states, planes);
  game_->legal_masks(states, masks);
  for (size_t i = 0; i < rows.size(); ++i) {
    const Episode& episode = episodes_[rows[i]];
    if (!episode.terminated) continue;
    game_->observe_as(episode.state, episode.seat, &planes[i * info.observation_size()]);
    std::fill_n(&masks[i * info.actions], info.actions, uint8_t{0});
  }
}

void Versus::write_features(std::span<const uint32_t> rows, uint8_t* features,
                            uint8_t* masks) const {
  const GameInfo& info = game_->info();

  const States states = states_of(rows);
  game_->legal_masks(states, masks);
  for (size_t first = 0, end = 0; first < rows.size(); first = ++end) {
    while (end < rows.size() && !episodes_[rows[end]].terminated) ++end;
    game_->write_features(StateSpan(states).subspan(first, end - first),
                          &masks[first * info.actions], &features[first * info.features]);
    if (end == rows.size()) return;
    std::fill_n(&features[end * info.features], info.features, uint8_t{0});
    std::fill_n(&masks[end * info.actions], info.actions, uint8_t{0});
  }
}

States Versus::states_of(std::span<const uint32_t> rows) const {
  States states;
  for (const uint32_t row : rows) states.push_back(episodes_[row].state);
  return states;
}

// Each opponent is asked once, about all of its games.
std::vector<Action> Versus::replies(std::span<const uint32_t> rows, StateSpan states,
                                    std::span<const uint64_t> seeds, Pool pool) const {
  if (pool.size() == 1) return pool[0](states, seeds);
  std::map<uint32_t, std::vector<size_t>> places;  // in `rows`, by opponent
  for (size_t i = 0; i < rows.size(); ++i) places[episodes_[rows[i]].opponent].push_back(i);
  std::vector<Action> actions(rows.size());
  for (const auto& [opponent, own] : places) {
    States own_states;
    std::vector<uint64_t> own_seeds;
    for (const size_t place : own) {
      own_states.push_back(states[place]);
      own_seeds.push_back(seeds[place]);
    }
    const std::vector<Action> chosen = pool[opponent](own_states, own_seeds);
    for (size_t i = 0; i < own.size(); ++i) actions[own[i]] = chosen[i];
  }
  return actions;
}

// `states` are the rows' new ones. In a chain the opponent acts again, so this goes in rounds.
void Versus::let_opponent_act(std::vector<uint32_t> rows, States states, Pool pool) {
  std::vector<Status> statuses(rows.size());
  std::vector<uint64_t> seeds;
  for (size_t round = 0;; ++round) {
    for (size_t i = 0; game_->info().chance && i < rows.size(); ++i) {
      states.set(i, game_->resolved(states[i], episodes_[rows[i]].random));
    }
    game_->statuses(states, statuses.data());
    seeds.clear();
    for (size_t i = 0; i < rows.size(); ++i) {
      Episode& episode = episodes_[rows[i]];
      episode.state = states[i];
      episode.terminated = statuses[i].over();
      episode.reward = 0;
      if (const int seats = game_->info().seats; episode.terminated && seats > 1) {
        episode.reward = static_cast<float>(
            zero_sum_reward(shares_of(statuses[i].result, seats)[index(episode.seat)], seats));
      }
      if (episode.terminated || statuses[i].player == episode.seat) continue;
      rows[seeds.size()] = rows[i];
      states.set(seeds.size(), states[i]);
      seeds.push_back(episode.random.next());
    }
    if (seeds.empty()) return;
    rows.resize(seeds.size());
    states.truncate(seeds.size());
    check_not_endless(*game_, states[0], round);
    const std::vector<Action> actions = replies(rows, states, seeds, pool);
    game_->check_legal(states, actions, "the opponent's action");
    game_->play(states, actions);
  }
}

}  // namespace stonezero
