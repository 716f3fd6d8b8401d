// DerivedGame's passes for the batch environment.
#include <algorithm>

#include "core/bit_ops.h"
#include "env/derived/derived_game.h"
#include "env/rules/description.h"

namespace stonezero {
namespace {

constexpr size_t kChunk = 8;  // rows in one call of the game, whose boards and moves stay in cache

}  // namespace

void DerivedGame::restart(const LiveGames& games, const StepOutput& out) const {
  std::array<Status, kChunk> now;
  for (size_t first = games.first; first < games.end; first += kChunk) {
    const size_t count = std::min(kChunk, games.end - first);
    for (size_t row = first; row < first + count; ++row) {
      games.states.set(row, games.start(row));
      if (out.observation.empty()) continue;
      out.reward[row] = 0;
      out.terminated[row] = 0;
    }
    book().statuses(games.states.subspan(first, count), now.data());
    present(games, first, count, now.data(), out);
  }
}

void DerivedGame::step(const LiveGames& games, const Action* actions, const StepOutput& out) const {
  std::array<Player, kChunk> movers;
  std::array<abi::Move, kChunk> moves;
  std::array<Status, kChunk> now;
  for (size_t first = games.first; first < games.end; first += kChunk) {
    const MutableStateSpan part = games.states.subspan(first, std::min(kChunk, games.end - first));
    book().players(part, movers.data());
    for (size_t i = 0; i < part.size(); ++i) moves[i] = move(movers[i], actions[first + i]);
    book().play(part, moves.data());
    book().statuses(part, now.data());
    for (size_t i = 0, row = first; i < part.size(); ++i, ++row) {
      out.reward[row] = static_cast<float>(reward(now[i].result, movers[i]));
      out.terminated[row] = now[i].over() ? 1 : 0;
      if (!now[i].over()) continue;
      if (!out.final_observation.empty()) {
        observe_as(part[i], now[i].player, &out.final_observation[row * info().observation_size()]);
      }
      part.set(i, games.start(row));
      now[i] = {book().player(part[i])};
    }
    present(games, first, part.size(), now.data(), out);
  }
}

void DerivedGame::present(const LiveGames& games, size_t first, size_t count,
                          const Status* statuses, const StepOutput& out) const {
  thread_local std::vector<abi::Move> moves;
  if (moves.size() < kChunk * max_legal_) moves.resize(kChunk * max_legal_);
  const StateSpan part = games.states.subspan(first, count);
  const size_t words = info().action_words();
  const size_t size = space_.size();
  const bool shown = !out.observation.empty();

  std::array<int, kChunk> counts;
  std::array<Action, kMostLegalMoves> actions;
  book().list_moves(part, moves.data(), max_legal_, counts.data());
  std::fill_n(&games.legal[first * words], count * words, 0);
  if (shown) std::fill_n(&out.action_mask[first * size], count * size, 0);
  for (size_t i = 0, row = first; i < count; ++i, ++row) {
    number_moves(part[i], statuses[i].player, &moves[i * max_legal_], counts[i], actions.data());
    for (const Action action : std::span(actions.data(), counts[i])) {
      games.legal[(row * words) + (action / 64)] |= bit(action % 64);
      if (shown) out.action_mask[(row * size) + action] = 1;
    }
  }
  if (!shown) return;

  std::array<abi::Board, kChunk> boards;
  book().boards(part, boards.data());
  for (size_t i = 0, row = first; i < count; ++i, ++row) {
    inputs_.observe(boards[i], statuses[i].player,
                    &out.observation[row * info().observation_size()]);
    out.player[row] = static_cast<int8_t>(statuses[i].player);
  }
}

void DerivedGame::draw_actions(const LiveGames& games, Random* randoms, Action* out) const {
  const size_t words = info().action_words();
  for (size_t row = games.first; row < games.end; ++row) {
    const uint64_t* legal = &games.legal[row * words];
    int total = 0;
    for (const uint64_t word : std::span(legal, words)) total += count(word);
    int chosen = randoms[row].below(total);
    int word = 0;
    while (chosen >= count(legal[word])) chosen -= count(legal[word++]);
    out[row] =
        static_cast<Action>((64 * word) + BitOps<Isa::kPortable>::select(legal[word], chosen));
  }
}

}  // namespace stonezero
