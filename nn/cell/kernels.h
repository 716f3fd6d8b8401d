// The cell net's arithmetic, one position at a time. The rules of nn/kernels/kernels.h apply.
#pragma once

#include <cstdint>

namespace stonezero::cell {

constexpr int kSlab = 32;  // channels come in these
constexpr int kMostChannels = 128;
constexpr int kTile = 9;       // squares are multiplied in these
constexpr float kCeiling = 8;  // of a square's activations, so that 16 bits hold them

// What a block gathers for a square: its 3x3 neighbours, its four lines, and its chain.
constexpr int kTaps = 9;
constexpr int kLineWays = 4;
constexpr int kSources = kTaps + kLineWays + 1;

// On the board's mean and maximum, which brings them to about one size for the summary.
constexpr float kMeanGain = 3;
constexpr float kTopGain = 0.3F;

// A *board* is (places, channels): the squares inside a frame of zeros, then a spare place, then
// two for the summary. *Groups* are (rows, channels): the ranks, the files, the lines along which
// rank + file is the same, those along which rank - file is, and then the chains.
struct Grid {
  int ranks;
  int files;
  int channels;
  int blocks;
  int codes;
  int squares;
  int tiled_squares;  // rounded up; those past the end lie at the spare place
  int stride;         // places from one rank to the next
  int places;
  int lines;
  int group_rows;
  float line_share;          // of each square in a line's pooled value
  const uint16_t* place_of;  // by tiled square
  const uint16_t* holes;     // their places
  int hole_count;
};

// A row of the tensor `inputs` that is added at one place.
struct Mark {
  uint16_t place;
  uint16_t row;
};

struct Position {
  const uint16_t* codes;        // by place
  const uint16_t* chain_of;     // by place; chain 0 is none, and pools to zero
  const uint16_t* stones;       // their places, chain after chain
  const uint16_t* chain_ends;   // by chain: the stones in it and in those before
  const float* shares;          // by chain: one over its size
  const int32_t* short_shares;  // by stone: the same in 15 bits, in both halves
  const Mark* marks;
  const uint16_t* numbers;  // rows of `inputs` that are added everywhere
  int stone_count;
  int chains;
  int mark_count;
  int number_count;
};

// An action's row of the policy, and the two places whose channels that row is multiplied by.
struct Site {
  uint16_t kind;
  uint16_t from;
  uint16_t to;
};

struct Actions {
  const Site* sites;  // by action
  const uint16_t* legal;
  int count;
};

// Weights, or their gradients. CellSpec gives the shapes.
struct Tensors {
  float* stem;
  float* stem_bias;
  float* inputs;
  float* gather;
  float* mix;
  float* mix_bias;
  float* pool;
  float* summary;
  float* summary_bias;
  float* owners;
  float* owners_bias;
  float* policy;
  float* policy_bias;
};

// What a forward pass leaves for the backward one. All start as zeros.
struct Activations {
  float* boards;    // (blocks + 1, a board): after the stem and after each block
  float* gathered;  // (blocks, tiled squares, channels)
  float* groups;    // (blocks + 2, groups); the last two are scratch space
  float* means;     // (blocks, channels)
  float* pooled;    // (2, channels): the summary's input
};

// The loss's slopes, and scratch space.
struct Slopes {
  const float* logits;      // by legal action
  const float* summary;     // (2 * channels), from the heads that read it
  const int8_t* owners;     // the targets, by square
  float owner_factor;       // of the sum of their squared errors
  const float* mix_turned;  // (blocks, outputs, inputs)
  float* boards;            // (2, a board), which start as zeros
  float* rows;              // (tiled squares, channels), likewise
};

struct FloatKernels {
  void (*trunk)(const Grid& grid, const Position& position, const Tensors& weights,
                const Activations& out);
  // From the last board, to which it adds the summary. `pooled` is as in Activations.
  void (*heads)(const Grid& grid, const Tensors& weights, Actions actions, float* board,
                float* pooled, float* logits);
  // Adds to the gradients.
  void (*backward)(const Grid& grid, const Position& position, const Tensors& weights,
                   Actions actions, const Activations& forward, const Slopes& slopes,
                   const Tensors& gradients);
};

// The trunk in 16-bit fixed point. No sum can overflow, but for the stem's, which saturates.
constexpr int kStemBits = 10;  // after the binary point
constexpr int kBoardBits = 12;
struct ShortTensors {
  const int16_t* stem;  // this and the next two have kStemBits
  const int16_t* stem_bias;
  const int16_t* inputs;
  const int16_t* gather;  // 15 bits; a channel's are scaled so that their sizes add up to under 1
  const int16_t* mix;     // (blocks, inputs / 2, outputs, 2), which undoes that scale
  const int* mix_bits;    // by block
};

struct ShortActivations {
  int16_t* board;  // these start as zeros
  int16_t* gathered;
  int16_t* groups;
};

// Gives the last board, in floats.
using IntegerTrunk = void (*)(const Grid& grid, const Position& position, const Tensors& weights,
                              const ShortTensors& shorts, const ShortActivations& scratch,
                              float* board);

struct Kernels {
  const FloatKernels* floats;
  IntegerTrunk integer_trunk;  // null where floats are as fast
};

// Those of the current instruction set.
Kernels current_kernels();

}  // namespace stonezero::cell
