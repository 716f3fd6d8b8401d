// The rule of repetition, for a game that declares one. Its states end with the moves since the
// last irreversible one, the position before those, and a key for each position on the way. A key
// only finds candidates: the moves are replayed to be sure. With no moves, all of that is zero.
#pragma once

#include <vector>

#include "env/include/stonezero/table.h"
#include "env/types.h"

namespace stonezero {

class RuleBook;

class History {
 public:
  explicit History(const RuleBook& book);  // which must outlive it

  size_t state_words() const { return moves_at_ + ((capacity_ + 1) / 2); }

  void play(uint64_t* state, const abi::Move& move) const;
  void prefetch(const uint64_t* state) const;  // what `play` will read

  // A draw at the third time, or the loss of a player whose every move was a forbidden one.
  Result verdict(StateRef state) const { return static_cast<Result>(state.data()[head_] >> 32); }

  // Takes them out of the list, and out of `placed` if it is given, unless no move would be left.
  // Returns the list's new length.
  int drop_forbidden(StateRef state, abi::Move* moves, int count, abi::Placed* placed) const;

  std::vector<abi::Move> moves(StateRef state) const;
  StateRef start(StateRef state) const;  // the bare position from which they were played

 private:
  size_t length(const uint64_t* state) const { return static_cast<uint32_t>(state[head_]); }
  abi::Move move_at(const uint64_t* state, size_t ply) const;
  uint64_t key(StateRef position) const;
  bool came_before(const uint64_t* state, StateRef position, uint64_t its_key, int times) const;
  bool find_suspects(StateRef state, abi::Placed& suspects) const;
  bool repeats(StateRef state, const abi::Move& move) const;
  void forget_oldest(uint64_t* state) const;
  void clear(uint64_t* state) const;

  const RuleBook* book_;
  bool forbidden_;
  bool by_stones_;  // a key is then a sum over each player's stones
  size_t capacity_;
  // Places in a state. The first is also the size of a position.
  size_t head_;
  size_t start_at_;
  size_t keys_at_;
  size_t moves_at_;
};

}  // namespace stonezero
