// What a solver knows of the positions that it has searched. Nothing is ever dropped.
#pragma once

#include <array>
#include <cstdint>

#include "core/buffer.h"
#include "core/random.h"
#include "env/state.h"

namespace stonezero {

// On the first player's reward under perfect play.
struct Bounds {
  int8_t low = -1;
  int8_t high = 1;
  uint16_t actions = 0;  // in a proof of a win for either side, against its longest defence

  bool exact() const { return low == high; }
};

class BoundsTable {
 public:
  // 128 bits of a state's hash. Among a billion positions, two share one with a chance of 1e-21.
  using Key = std::array<uint64_t, 2>;

  struct Entry {
    Key key;  // all zero in a free slot
    Bounds bounds;
    std::array<uint16_t, 2> no_win_within;  // actions, by player
  };

  explicit BoundsTable(size_t bytes) : most_bytes_(bytes) {}

  static Key key_of(StateRef state) {
    Key key = {0, kGoldenGamma};
    uint64_t place = 0;
    for (const uint64_t word : state.words()) {
      place += kGoldenGamma;
      if (word == 0) continue;  // most of a small board in a large grid
      key = {mix64(key[0] + word) + place, mix64(key[1] ^ word) - place};
    }
    return {mix64(key[0]) | 1, key[1]};
  }

  // A blank one if the position is new.
  Entry find(const Key& key) const {
    const Entry& entry = slots_[place_of(key)];
    return entry.key == key ? entry : Entry{key, {}, {}};
  }

  // False if the memory is used up.
  bool store(const Entry& entry) {
    if (4 * size_ >= 3 * slots_.size() && !grow()) return false;
    Entry& slot = slots_[place_of(entry.key)];
    size_ += slot.key == entry.key ? 0 : 1;
    slot = entry;
    return true;
  }

 private:
  size_t place_of(const Key& key) const {
    const size_t mask = slots_.size() - 1;
    size_t place = (key[0] >> 1) & mask;
    while (slots_[place].key[0] != 0 && slots_[place].key != key) place = (place + 1) & mask;
    return place;
  }

  // Both sizes are held for a moment.
  bool grow() {
    if (3 * slots_.size() * sizeof(Entry) > most_bytes_) return false;
    const Buffer<Entry> old = std::exchange(slots_, Buffer<Entry>(2 * slots_.size()));
    for (const Entry& entry : old) {
      if (entry.key[0] != 0) slots_[place_of(entry.key)] = entry;
    }
    return true;
  }

  size_t most_bytes_;
  size_t size_ = 0;
  Buffer<Entry> slots_{1024};
};

}  // namespace stonezero
