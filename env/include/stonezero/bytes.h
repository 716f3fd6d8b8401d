// Part of <stonezero/game.h>, and not for a game's own use: positions as bytes. They are compared
// and hashed that way, so the padding between a position's members is set to zero.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstring>
#include <new>
#include <type_traits>

namespace stonezero::detail {

// An aligned copy of a stored position.
template <class Position>
class Loaded {
 public:
  explicit Loaded(const void* bytes) { std::memcpy(bytes_.data(), bytes, sizeof(Position)); }
  const Position& operator*() const {
    return *std::launder(reinterpret_cast<const Position*>(bytes_.data()));
  }

 private:
  alignas(Position) std::array<unsigned char, sizeof(Position)> bytes_;
};

// The same with no copy, where the rows' own alignment will do. A small position is still copied
// for reading, so that it can stay in registers.
#ifdef STONEZERO_CHECKED
template <class Position>
concept UsedInPlace = false;
#else
template <class Position>
concept UsedInPlace = alignof(Position) <= 8;
#endif
template <UsedInPlace Position>
  requires(sizeof(Position) > 32)
class Loaded<Position> {
 public:
  explicit Loaded(const void* bytes) : position_(static_cast<const Position*>(bytes)) {}
  const Position& operator*() const { return *std::launder(position_); }

 private:
  const Position* position_;
};

// GCC's __builtin_clear_padding clears the wrong bytes after a long array, and Clang has none. So
// padding is found at compile time: it is the bytes that a constant expression cannot read.
template <class Position>
using Bytes = std::array<unsigned char, sizeof(Position)>;

template <class Position>
constexpr bool read_bytes(std::size_t first, std::size_t size) {
  const auto bytes = std::bit_cast<Bytes<Position>>(std::bit_cast<Position>(Bytes<Position>{}));
  int sum = 0;
  for (std::size_t i = first; i < first + size; ++i) sum += bytes[i];
  return sum == 0;
}

template <class Position>
constexpr bool copy_through_bytes() {
  const auto position = std::bit_cast<Position>(Bytes<Position>{});
  [[maybe_unused]] const auto copy =
      std::bit_cast<Position>(std::bit_cast<Bytes<Position>>(position));
  return true;
}

template <class Position, std::size_t First, std::size_t Size>
concept Unpadded = requires { typename std::bool_constant<read_bytes<Position>(First, Size)>; };

// False with a union, whose spare bytes change, or with a byte that is only partly padding.
template <class Position>
concept HasKnownBytes = std::has_unique_object_representations_v<Position> ||
                        requires { typename std::bool_constant<copy_through_bytes<Position>()>; };

template <class Position, std::size_t First = 0, std::size_t Size = sizeof(Position)>
void clear_padding([[maybe_unused]] Position& position) {
  if constexpr (Unpadded<Position, First, Size>) {
    return;
  } else if constexpr (Size == 1) {
    reinterpret_cast<unsigned char*>(&position)[First] = 0;
  } else {
    clear_padding<Position, First, Size / 2>(position);
    clear_padding<Position, First + (Size / 2), Size - (Size / 2)>(position);
  }
}

// In the build that `stonezero check` makes, uninitialized variables hold this byte, which it
// varies.
#ifdef STONEZERO_CHECKED
inline unsigned char filler = 0;
[[gnu::noinline]] inline void fill_stack() {
  std::array<unsigned char, 32'768> below;
  std::memset(below.data(), filler, below.size());
  asm volatile("" : : "r"(below.data()) : "memory");
}
#else
inline void fill_stack() {}
#endif

// Stores the position that `make` returns.
template <class Position, class Make>
void store(void* bytes, const Make& make) {
  alignas(Position) std::array<unsigned char, sizeof(Position)> room;
#ifdef STONEZERO_CHECKED
  room.fill(filler);
#endif
  void* place = room.data();
  fill_stack();
  Position& position = *new (place) Position(make());
  if constexpr (!std::has_unique_object_representations_v<Position>) clear_padding(position);
  std::memcpy(bytes, &position, sizeof position);
}

// Has `change` alter a stored position.
template <class Position, class Change>
void alter(void* bytes, const Change& change) {
  if constexpr (UsedInPlace<Position>) {
    Position& position = *std::launder(static_cast<Position*>(bytes));
    change(position);
    if constexpr (!std::has_unique_object_representations_v<Position>) clear_padding(position);
  } else {
    store<Position>(bytes, [&] {
      Position position = *Loaded<Position>(bytes);
      change(position);
      return position;
    });
  }
}

}  // namespace stonezero::detail
