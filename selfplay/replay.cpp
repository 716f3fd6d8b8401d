#include "selfplay/replay.h"

#include <atomic>
#include <cmath>

#include "env/rules/rule_book.h"

namespace stonezero {

// Gives the symmetries that the game contradicts. Skilled play reaches what random games miss:
// above all, endings. A test costs as much as several simulations, so it takes few of the other
// positions.
uint32_t ReplayWindow::admit_game(Shard& shard, size_t number) const {
  constexpr size_t kStride = 61;
  uint32_t contradicted = false_symmetries_;
  const size_t end = shard.games[number].samples;
  for (size_t i = number > 0 ? shard.games[number - 1].samples : 0; i < end; ++i) {
    Sample& sample = shard.samples[i];
    if (i + 1 == end || i % kStride == 0) {
      contradicted |= game_->false_symmetries(sample.state, sample.action, contradicted);
    }
    // A history is most of a state. Without it, a forbidden move is only one that was never chosen.
    const StateRef position = game_->bare_position(sample.state);
    if (position.words().size() < sample.state.words().size()) sample.state = position;
  }
  return contradicted;
}

void ReplayWindow::add(Shard shard, WindowLimits limits) {
  ThreadPool alone(1);
  add(std::move(shard), limits, alone);
}

void ReplayWindow::add(Shard shard, WindowLimits limits, ThreadPool& pool) {
  std::atomic<uint32_t> contradicted = false_symmetries_;
  pool.run(static_cast<int>(shard.games.size()),
           [&](int game) { contradicted |= admit_game(shard, game); });
  false_symmetries_ = contradicted;
  shards_.push_back(std::make_shared<const Shard>(std::move(shard)));
  size_ = 0;
  auto oldest = shards_.end();
  while (oldest != shards_.begin() && size_ < limits.samples && limits.games > 0) {
    const Shard& each = **--oldest;
    const size_t left_out = each.games.size() - std::min(each.games.size(), limits.games);
    size_ += each.samples.size() - (left_out > 0 ? each.games[left_out - 1].samples : 0);
    limits.games -= each.games.size() - left_out;
  }
  size_ = std::min(size_, limits.samples);
  shards_.erase(shards_.begin(), oldest);
  ends_.clear();
  for (const auto& kept : shards_) ends_.push_back(held() + kept->samples.size());
}

void ReplayWindow::add_ending(const Shard& shard, const Sample& sample, uint8_t symmetry,
                              size_t row, TrainingBatch& batch) const {
  const GameEnd& end = shard.game_of(sample);
  const Player mover = game_->status(sample.state).player;
  if (!batch.results.empty())
    batch.results[row] = FirstPlayerValue::from(end.result).for_mover(mover);
  if (batch.owners.empty()) return;
  const Sample& last = shard.samples[end.samples - 1];
  const size_t squares = batch.owners.size() / batch.values.size();
  game_->owners(game_->after(last.state, last.action), mover, symmetry,
                &batch.owners[row * squares]);
}

// A policy that has learned only to attack never samples a block, so the search would never find
// what one is worth. Near the end of a lost game, the winner's next placement is a likely one.
ReplayWindow::Block ReplayWindow::missed_block(const Shard& shard, const Sample& sample) const {
  constexpr float kFading = 0.9F;  // with each action before the end
  constexpr ptrdiff_t kFurthest = 48;
  const GameEnd& end = shard.game_of(sample);
  const ptrdiff_t left = &shard.samples[end.samples - 1] - &sample;
  if (left == 0 || left > kFurthest) return {};
  const Sample& next = *std::next(&sample);
  const Player opponent = other(game_->status(sample.state).player);
  if (end.result != win_for(opponent) || game_->status(next.state).player != opponent) return {};
  const abi::Move reply = game_->move(next.state, next.action);
  if (reply.form != abi::kPlaces) return {};
  for (const Action action : game_->legal_actions(sample.state)) {
    if (same_move(game_->move(sample.state, action), reply))
      return {action, std::pow(kFading, static_cast<float>(left))};
  }
  return {};
}

void ReplayWindow::draw(Random& random, TrainingBatch& batch, float block_share) const {
  const size_t rows = batch.values.size();
  const GameInfo& info = game_->info();

  // Three passes, so that each one's reads from main memory overlap.
  std::vector<std::pair<const Shard*, const Sample*>> picks(rows);
  for (auto& [shard, sample] : picks) {
    const size_t number = held() - 1 - random.below(static_cast<int>(size()));
    const auto end = std::ranges::upper_bound(ends_, number);
    shard = shards_[end - ends_.begin()].get();
    sample = &shard->samples[shard->samples.size() - (*end - number)];
    __builtin_prefetch(sample);
    __builtin_prefetch(&sample->entries);
  }

  std::vector<uint8_t> usable;
  for (int symmetry = 0; symmetry < info.symmetries; ++symmetry) {
    if ((false_symmetries_ >> symmetry & 1) == 0) usable.push_back(symmetry);
  }
  States states;
  std::vector<uint8_t> symmetries(rows);
  std::vector<std::span<const PolicyEntry>> policies(rows);
  for (size_t row = 0; row < rows; ++row) {
    const auto [shard, sample] = picks[row];
    states.push_back(sample->state);
    batch.values[row] = sample->value;
    if (const size_t kept = shares_kept(info); kept > 0) {
      std::copy_n(&shard->shares[(sample - shard->samples.data()) * kept], kept,
                  &batch.shares[row * kept]);
    }
    symmetries[row] = usable[random.below(static_cast<int>(usable.size()))];
    if (!batch.results.empty() || !batch.owners.empty())
      add_ending(*shard, *sample, symmetries[row], row, batch);
    policies[row] = shard->policy(*sample);
    __builtin_prefetch(policies[row].data());
  }
  game_->transform(states, symmetries.data());
  game_->describe(states, batch.positions);

  std::vector<uint16_t> places(info.actions);  // of the row's legal actions in its list
  for (size_t row = 0; row < rows; ++row) {
    uint16_t place = 0;
    for (const Action action : batch.positions.actions[row]) places[action] = place++;
    const auto [shard, sample] = picks[row];
    const Block block = block_share > 0 && info.is_duel() ? missed_block(*shard, *sample) : Block();
    const float moved = block_share * block.weight;
    const float total = total_weight(policies[row]) / (1 - moved);
    const std::span<const Action> image = game_->action_map(symmetries[row]);
    float* target = &batch.policies[row * batch.positions.actions.stride];
    std::fill_n(target, place, 0.0F);
    for (const PolicyEntry& entry : policies[row]) {
      target[places[image[entry.action]]] = static_cast<float>(entry.weight) / total;
    }
    if (moved > 0) target[places[image[block.action]]] += moved;
  }
}

}  // namespace stonezero
