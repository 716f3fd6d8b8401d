// Part of <stonezero/game.h>, and not for a game's own use: the boundary between StoneZero and a
// compiled game. Only C's types cross it, so the two may come from different compilers.
#pragma once

#include <cstddef>
#include <cstdint>

// NOLINTBEGIN(modernize-avoid-c-arrays,performance-enum-size)
namespace stonezero::abi {
extern "C" {

// Rises with any change under which an earlier build would be misread. Stored files find their
// builds, so earlier versions are still read: each struct only grows at its end.
constexpr std::uint32_t kVersion = 4;

constexpr int kLongestSide = 19;
constexpr int kMostSquares = kLongestSide * kLongestSide;
constexpr int kMostKinds = 26;
constexpr int kMostPlayers = 6;
constexpr int kNobody = kMostPlayers;  // as the owner of a neutral stone
constexpr int kMostOutcomes = 32768;   // their numbers are below it
constexpr int kMostCounters = 16;
constexpr int kMostMarks = 8;
constexpr int kTallestStack = 16;
constexpr int kMostFeaturePlanes = 16;
constexpr int kMostFeatureChoices = 32;
constexpr int kMostPositionBytes = 8192;

// What a game's code can put in a list of moves.
enum Form : std::uint32_t {
  kPlaces = 1,
  kPlacesKinds = 2,
  kSteps = 4,
  kStepsKinds = 8,
  kNames = 16,
  kOutcomes = 32,
};

struct Move {
  std::int32_t form;  // kPlaces, kSteps, kNames or kOutcomes
  std::int32_t kind;  // of stone; a named move's place among the names; an outcome's number
  std::int32_t from_file, from_rank, to_file;
  std::int32_t to_rank;  // of an outcome in a list: the bits of its weight, a float
};

// Squares are counted rank by rank. A stone is 0 for none, or as `stone_code` gives it.
struct Board {
  std::int32_t files, ranks, turns;
  std::int32_t counters[kMostCounters][2];
  std::uint8_t stones[kMostSquares];
  std::uint8_t marks[kMostSquares];  // a bit for each mark
  // From version 2. Only so many layers are in use: the counts, then the stones at each depth.
  std::int32_t layers;
  std::uint8_t piles[kTallestStack][kMostSquares];
  std::uint8_t slack[16];  // so that the last layer can be read in whole blocks
  // From version 3. The counters of players after the second are in use only if there are any.
  std::int32_t players;
  std::int32_t later_counters[kMostCounters][kMostPlayers - 2];
};

// Placements of the first kind of stone: for each rank, a bit for each file.
struct Placed {
  std::uint32_t ranks[kLongestSide];
};

struct Features {
  std::int32_t files, ranks, planes, numbers;
  std::int32_t values[kMostFeatureChoices], choices[kMostFeatureChoices];
  std::uint16_t squares[kMostSquares];  // a bit for each plane
};

struct Path {
  std::int32_t from_hand, has_from, has_over, has_to;
  std::int32_t from[2], over[2], to[2];  // file and rank
};

// Positions that lie `stride` bytes apart. Only `play` writes to them.
struct Rows {
  void* first;
  std::size_t stride, count;
};

// What a game may ask of StoneZero while it is made. If the user's value is bad, `option` gives
// null and the other two give 0.
struct Host {
  void* context;
  const char* (*option)(void* context, const char* name, const char* fallback, const char* choices,
                        int low, int high);
  void (*fact)(void* context, const char* key, const char* text, int first, int second);
  int (*fraction)(void* context, const char* name, double* value, double low, double high);
  int (*flag)(void* context, const char* name, int* value);
};

struct Dice {
  void* context;
  int (*below)(void* context, int bound);
};

// Each function gives null, or the message of what was thrown. That message and any other text
// belong to the calling thread, until its next call. An optional function that a game lacks is
// null.
using Failure = const char*;
using Text = Failure (*)(const void* rules, const void* position, const char** text);

struct Table {
  std::uint32_t version;
  std::uint32_t position_bytes;
  std::uint32_t forms;
  std::uint32_t counts_turns;  // the position holds its turn count, and `statuses` heeds the limit
  unsigned char* filler;       // in a checked build: what uninitialized variables will hold

  Failure (*create)(const Host* host, void** rules);
  void (*destroy)(void* rules);
  Failure (*initial)(const void* rules, void* position);
  Failure (*setup)(const void* rules, const Board* board, int player, void* position);
  Failure (*players)(const void* rules, Rows rows, std::uint8_t* out);
  // Two bytes a row: the player, plus kChanceBit where an outcome is due, and the result.
  Failure (*statuses)(const void* rules, Rows rows, std::uint8_t* out);
  // Each row has room for `room` moves. Its count may be larger.
  Failure (*moves)(const void* rules, Rows rows, Move* out, int room, int* counts);
  // `turned`, unless null, says for each row whether the player to move has changed.
  Failure (*play)(const void* rules, Rows rows, const Move* moves, std::uint8_t* turned);
  Failure (*boards)(const void* rules, Rows rows, Board* out);

  // The optional ones.
  Text validate, ending, summary, text;
  Failure (*parse)(const void* rules, const char* text, std::size_t size, void* position);
  Failure (*move_text)(const void* rules, const void* position, const Move* move,
                       const char** text);
  Failure (*path)(const void* rules, const void* position, const Move* move, Path* path);
  Failure (*score)(const void* rules, const void* position, int* by_player);
  Failure (*heuristic)(const void* rules, const void* position, int* value);
  Failure (*margin)(const void* rules, const void* position, float* value);
  Failure (*random_setup)(const void* rules, const Dice* dice, void* position);
  Failure (*features)(const void* rules, const void* position, Features* out);
  // An earlier build's table ends before this. Read it only if the description has that hint.
  Failure (*wins_in_one)(const void* rules, Rows rows, std::uint8_t* out);

  // From version 2. As `moves`, but it leaves out of the lists what it can set in `placed`.
  Failure (*moves_apart)(const void* rules, Rows rows, Move* out, int room, int* counts,
                         Placed* placed);
  Failure (*identity)(const void* rules, const void* position, void* identity);
  Failure (*irreversible)(const void* rules, const void* position, const Move* move, int* answer);
  // From version 3.
  Failure (*outcome_text)(const void* rules, const void* position, int outcome, const char** text);
  // From version 4. For each row, the outcome that lies so far through the weights, from 0 to 1.
  // It is negative if there are none or more than `most`, or one is unsound.
  Failure (*draw)(const void* rules, Rows rows, const double* shares, int most, Move* out);
};

}  // extern "C"

constexpr std::uint8_t kChanceBit = 128;

// Its number is in range, and its weight, given as a float's bits, is positive and finite.
constexpr bool is_sound_outcome(int outcome, std::int32_t weight) {
  return static_cast<unsigned>(outcome) < kMostOutcomes && weight > 0 && weight < 0x7F800000;
}

// The codes of the third player and later follow all the others. With a branch here, a compiler
// would no longer share the work between a game's equal calls.
constexpr std::uint8_t player_code(int kind, int player) {
  const int later = -static_cast<int>(player >= 2) & ((3 * kMostKinds) - 2 + kind);
  return static_cast<std::uint8_t>(1 + (3 * kind) + player + later);
}

constexpr std::uint8_t stone_code(int kind, int owner) {
  return owner == kNobody ? static_cast<std::uint8_t>(3 + (3 * kind)) : player_code(kind, owner);
}

// The inverse, by code. What is no stone has the kind -1, and is nobody's.
struct StoneParts {
  std::int8_t kinds[256];
  std::uint8_t owners[256];
};
[[gnu::visibility("hidden")]] inline constexpr StoneParts kStoneParts = [] {
  StoneParts parts{};
  for (std::int8_t& kind : parts.kinds) kind = -1;
  for (std::uint8_t& owner : parts.owners) owner = kNobody;
  for (int kind = 0; kind < kMostKinds; ++kind) {
    for (int owner = 0; owner <= kNobody; ++owner) {
      parts.kinds[stone_code(kind, owner)] = static_cast<std::int8_t>(kind);
      parts.owners[stone_code(kind, owner)] = static_cast<std::uint8_t>(owner);
    }
  }
  return parts;
}();

template <class AnyBoard>
constexpr auto& counter_of(AnyBoard& board, std::size_t counter, int player) {
  return player < 2 ? board.counters[counter][player] : board.later_counters[counter][player - 2];
}
}  // namespace stonezero::abi
// NOLINTEND(modernize-avoid-c-arrays,performance-enum-size)
