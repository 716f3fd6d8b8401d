// DerivedGame's passes for the batch environment.
#include <algorithm>
#include <numeric>
#include <utility>

#include "core/bit_ops.h"
#include "core/per_thread.h"
#include "env/derived/derived_game.h"
#include "env/include/stonezero/board.h"
#include "env/rules/description.h"

namespace stonezero {
namespace {

constexpr size_t kChunk = 8;  // rows in one call of the game, whose boards and moves stay in cache
constexpr int kMostDeals = 1000;

void prefetch_bytes(const void* first, size_t bytes) {
  for (size_t at = 0; at < bytes; at += 64)
    __builtin_prefetch(static_cast<const char*>(first) + at);
}

}  // namespace

// Plays outcomes until none is due.
void DerivedGame::roll(const LiveGames& games, size_t first, size_t count, Status* statuses) const {
  std::array<double, kChunk> shares;
  std::array<abi::Move, kChunk> outcomes;
  for (size_t i = 0, rolls = 0; i < count;) {
    size_t run = 0;  // of rows that all roll, in one call of the game
    for (; i + run < count && statuses[i + run].chance; ++run)
      shares[run] = games.randoms[first + i + run].fraction();
    if (run == 0) {
      ++i;
      rolls = 0;
      continue;
    }
    const MutableStateSpan part = games.states.subspan(first + i, run);
    if (rolls++ == info().longest_game()) fail("no player ever gets to move again", part[0]);
    book().draw(part, shares.data(), max_legal_, outcomes.data());
    book().play(part, outcomes.data());
    book().statuses(part, &statuses[i]);
  }
}

// A game that chance ends before anyone has moved is begun again.
Status DerivedGame::begin_game(const LiveGames& games, size_t row) const {
  for (int deal = 0; deal < kMostDeals; ++deal) {
    games.states.set(row, games.start(row));
    if (!info().chance) return {book().player(games.states[row])};
    Status status = book().status(games.states[row]);
    roll(games, row, 1, &status);
    if (!status.over()) return status;
  }
  fail("chance ends the game before anyone can move", games.start(row));
}

// After a step that has ended a game, or that may have changed its score.
void DerivedGame::pay(StateRef state, Result result, Player mover, int earlier_score, size_t row,
                      const StepOutput& out) const {
  const int seats = info().seats;
  const Payoffs paid = seats == 1 ? payoffs(state) : shares_of(result, seats);
  out.reward[row] = static_cast<float>(seats == 1 ? paid[0] - earlier_score
                                                  : zero_sum_reward(paid[index(mover)], seats));
  if (out.terminated[row] == 0 || out.payoffs.empty()) return;
  std::copy_n(paid.begin(), seats, &out.payoffs[row * seats]);
}

void DerivedGame::restart(const LiveGames& games, const StepOutput& out) const {
  std::array<Status, kChunk> now;
  for (size_t first = games.first; first < games.end; first += kChunk) {
    const size_t count = std::min(kChunk, games.end - first);
    for (size_t row = first; row < first + count; ++row) {
      now[row - first] = begin_game(games, row);
      if (out.action_mask.empty()) continue;
      out.reward[row] = 0;
      out.terminated[row] = 0;
    }
    present(games, first, count, now.data(), out);
  }
}

void DerivedGame::step(const LiveGames& games, const Action* actions, const StepOutput& out) const {
  std::array<Player, kChunk> movers;
  std::array<abi::Move, kChunk> moves;
  std::array<Status, kChunk> now;
  std::array<int, kChunk> scores{};
  const bool scored = book().pays_score();
  for (size_t first = games.first; first < games.end; first += kChunk) {
    const MutableStateSpan part = games.states.subspan(first, std::min(kChunk, games.end - first));
    book().players(part, movers.data());
    for (size_t i = 0; i < part.size(); ++i) moves[i] = move(movers[i], actions[first + i]);
    for (size_t i = 0; scored && i < part.size(); ++i) scores[i] = book().scores(part[i])[0];
    book().play(part, moves.data());
    book().statuses(part, now.data());
    if (info().chance) roll(games, first, part.size(), now.data());
    for (size_t i = 0, row = first; i < part.size(); ++i, ++row) {
      out.reward[row] = 0;
      out.terminated[row] = now[i].over() ? 1 : 0;
      if (scored || now[i].over()) pay(part[i], now[i].result, movers[i], scores[i], row, out);
      if (!now[i].over()) continue;
      if (!out.final_observation.empty()) {
        observe_as(part[i], now[i].player, &out.final_observation[row * info().observation_size()]);
      }
      now[i] = begin_game(games, row);
    }
    present(games, first, part.size(), now.data(), out);
  }
}

// The first kind's placements are the first actions. Returns whether there is any.
template <Isa Set>
bool DerivedGame::mark_placements(StateRef state, Player mover, const abi::Placed& placed,
                                  uint64_t* legal, uint8_t* mask) const {
  uint32_t any = 0;
  uint32_t stray = 0;
  for (int rank = 0; rank < abi::kLongestSide; ++rank) {
    any |= placed.ranks[rank];
    stray |= placed.ranks[rank] & ~cells_.ranks[rank];
  }
  if (any == 0) return false;
  if (stray != 0) book().moves(state);  // which says what is wrong

  // First a bit for each square, and then a byte.
  const size_t files = info().files;
  std::array<uint8_t, ByteMap::kRoom> by_square;
  uint8_t* next = by_square.data();
  uint64_t word = 0;
  size_t filled = 0;
  for (const uint64_t bits : std::span(placed.ranks, info().ranks)) {
    word |= bits << filled;
    filled += files;
    if (filled < 64) continue;
    BitOps<Set>::template expand<64>(word, std::exchange(next, next + 64));
    filled -= 64;
    word = bits >> (files - filled);
  }
  BitOps<Set>::template expand<64>(word, next);

  const size_t cells = book().geometry().cells().size();
  const ByteMap& squares = placement_squares_[index(mover)];
  std::array<uint8_t, ByteMap::kRoom> turned;
  if (!squares.empty()) squares.apply<Set>(by_square.data(), turned.data());
  const uint8_t* by_action = squares.empty() ? by_square.data() : turned.data();
  for (size_t first = 0; first < cells; first += 32) {
    const uint64_t bits = detail::equal_bytes(by_action + first, 1) |
                          detail::equal_bytes(by_action + first + 16, 1) << 16;
    legal[first / 64] |= bits << (first % 64);
  }
  if (mask != nullptr) std::copy_n(by_action, cells, mask);
  return true;
}

void DerivedGame::present(const LiveGames& games, size_t first, size_t count,
                          const Status* statuses, const StepOutput& out) const {
  auto& moves = per_thread<std::vector<abi::Move>, struct ChunkMoves>();
  if (moves.size() < kChunk * max_legal_) moves.resize(kChunk * max_legal_);
  const StateSpan part = games.states.subspan(first, count);
  const size_t words = info().action_words();
  const size_t size = space_.size();
  const bool shown = !out.action_mask.empty();

  std::array<int, kChunk> counts;
  std::array<Action, kMostLegalMoves> actions;
  std::array<abi::Placed, kChunk> placed;
  const bool places = (book().table().forms & abi::kPlaces) != 0;
  book().list_moves(part, moves.data(), max_legal_, counts.data(),
                    places ? placed.data() : nullptr);
  std::fill_n(&games.legal[first * words], count * words, 0);
  if (shown) std::fill_n(&out.action_mask[first * size], count * size, 0);
  std::array<bool, kChunk> any_placed{};
  with_isa([&]<Isa Set>(IsaTag<Set>) {
    for (size_t i = 0, row = first; places && i < count; ++i, ++row) {
      any_placed[i] =
          mark_placements<Set>(part[i], statuses[i].player, placed[i], &games.legal[row * words],
                               shown ? &out.action_mask[row * size] : nullptr);
    }
  });
  for (size_t i = 0, row = first; i < count; ++i, ++row) {
    if (any_placed[i] && counts[i] == 0) continue;
    number_moves(part[i], statuses[i].player, &moves[i * max_legal_], counts[i], actions.data());
    for (const Action action : std::span(actions.data(), counts[i])) {
      games.legal[(row * words) + (action / 64)] |= bit(action % 64);
      if (shown) out.action_mask[(row * size) + action] = 1;
    }
  }
  if (shown) show(games, first, count, statuses, out);
}

// The observation is empty where features will take its place.
void DerivedGame::show(const LiveGames& games, size_t first, size_t count, const Status* statuses,
                       const StepOutput& out) const {
  for (size_t i = 0; i < count; ++i)
    out.player[first + i] = static_cast<int8_t>(statuses[i].player);
  if (out.observation.empty()) return;

  const StateSpan part = games.states.subspan(first, count);
  const size_t size = space_.size();
  std::array<abi::Board, kChunk> boards;
  book().boards(part, boards.data());
  for (size_t i = 0, row = first; i < count; ++i, ++row) {
    // The arrays outgrow the core's caches, and are read in bursts that it would not foresee.
    if (const size_t ahead = row + kChunk; ahead < games.end) {
      prefetch_bytes(&out.observation[ahead * info().observation_size()],
                     info().observation_size());
      prefetch_bytes(&out.action_mask[ahead * size], size);
      prefetch_bytes(games.states.data(ahead), 8 * (book().position_words() + 1));
      if (const History* history = book().history(part[i]))
        history->prefetch(games.states.data(ahead));
    }
    inputs_.observe(boards[i], statuses[i].player,
                    &out.observation[row * info().observation_size()]);
  }
}

MoveSquares DerivedGame::squares_of(const uint8_t* mask, Player mover) const {
  MoveSquares squares(book().geometry());
  const size_t size = space_.size();
  size_t first = 0;
  if ((book().table().forms & abi::kPlaces) != 0 && placement_squares_[index(mover)].empty()) {
    first = book().geometry().squares();  // these actions are the squares' own numbers
    std::copy_n(mask, first, squares.flags.data());
    squares.count = std::accumulate(mask, mask + first, 0);
  }
  const auto add = [&](size_t action) {
    squares.add(space_.move(on_board_[index(mover)][action]));
    ++squares.count;
  };
  for (; first + 16 <= size; first += 16) {
    for (uint64_t bits = detail::equal_bytes(mask + first, 1); bits != 0;)
      add(first + pop_lowest(bits));
  }
  for (; first < size; ++first) {
    if (mask[first] != 0) add(first);
  }
  return squares;
}

void DerivedGame::write_features(StateSpan states, const uint8_t* masks, uint8_t* rows) const {
  const size_t size = info().features;
  for (size_t row = 0; row < states.size(); ++row, masks += space_.size(), rows += size) {
    if (row + 1 < states.size()) prefetch_bytes(rows + size, size);
    const StateRef state = states[row];
    const Status status = info().chance ? book().status(state) : Status{book().player(state)};
    if (inputs_.sees_moves()) {
      const MoveSquares legal = squares_of(masks, status.player);
      inputs_.write_features(state, status, rows, &legal);
    } else {
      inputs_.write_features(state, status, rows, nullptr);
    }
  }
}

void DerivedGame::draw_actions(const LiveGames& games, Random* randoms, Action* out) const {
  const size_t words = info().action_words();
  with_isa([&]<Isa Set>(IsaTag<Set>) {
    for (size_t row = games.first; row < games.end; ++row) {
      const uint64_t* legal = &games.legal[row * words];
      int total = 0;
      for (const uint64_t word : std::span(legal, words)) total += count(word);
      const int chosen = randoms[row].below(total);
      // With no branch, since which word it is cannot be guessed.
      int word = 0;
      int before = 0;
      for (int seen = 0; const uint64_t bits : std::span(legal, words)) {
        seen += count(bits);
        word += seen <= chosen ? 1 : 0;
        before = seen <= chosen ? seen : before;
      }
      out[row] =
          static_cast<Action>((64 * word) + BitOps<Set>::select(legal[word], chosen - before));
    }
  });
}

}  // namespace stonezero
