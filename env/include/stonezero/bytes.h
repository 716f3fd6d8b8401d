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

#if __has_builtin(__builtin_clear_padding)

template <class Position>
void clear_padding(Position& position) {
  __builtin_clear_padding(&position);
}

#else

// Reading padding is no constant expression, so this is one only for a range that has none.
template <class Position>
constexpr bool read_bytes(std::size_t first, std::size_t size) {
  const auto bytes = std::bit_cast<std::array<unsigned char, sizeof(Position)>>(Position{});
  int sum = 0;
  for (std::size_t i = first; i < first + size; ++i) sum += bytes[i];
  return sum >= 0;
}

template <class Position, std::size_t First, std::size_t Size>
concept Unpadded = requires { typename std::bool_constant<read_bytes<Position>(First, Size)>; };

template <class Position, std::size_t First = 0, std::size_t Size = sizeof(Position)>
void clear_padding(Position& position) {
  static_assert(Unpadded<Position, 0, 0>,
                "with this compiler, a Position that has padding between its members must have no "
                "bit-fields, unions or pointers; order the members from the largest down");
  if constexpr (!Unpadded<Position, 0, 0> || Unpadded<Position, First, Size>) {
    return;
  } else if constexpr (Size == 1) {
    reinterpret_cast<unsigned char*>(&position)[First] = 0;
  } else {
    clear_padding<Position, First, Size / 2>(position);
    clear_padding<Position, First + (Size / 2), Size - (Size / 2)>(position);
  }
}

#endif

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

}  // namespace stonezero::detail
