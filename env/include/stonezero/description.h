// Part of <stonezero/game.h>: what a game says of itself, and its rule options.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "square.h"
#include "table.h"

// Every member has an initializer, so that no compiler warns of one that a game leaves out.
// NOLINTBEGIN(readability-redundant-member-init)
namespace stonezero::contract {

enum class Cells : std::uint8_t { kSquare, kHexagonal };

struct Kind {
  std::string name{};
  std::string letters{};  // the first player's and the second's; one letter for a neutral stone
  std::string symbol{};   // drawn on the stone
};

// A number from 0 to `most` that each player has, or that they share.
struct Counter {
  std::string name{};
  int most = 0;
  bool shared = false;
};

// Each stands for all that repeating it, and combining it with the others, gives.
enum class Symmetry : std::uint8_t {
  kNone,
  kMirrorFiles,
  kMirrorRanks,
  kMirrorDiagonal,  // through a1: files and ranks are exchanged
  kMirrorAntiDiagonal,
  kHalfTurn,
  kQuarterTurn,
  kThirdTurn,  // this and the next need hexagonal cells
  kSixthTurn,
};

struct Description {
  std::string name{};
  std::string title{};
  std::array<std::string, 2> players = {"Black", "White"};
  std::array<std::string, 2> colours{};
  int files = 0;
  int ranks = 0;
  Cells cells = Cells::kSquare;
  std::vector<Square> holes{};
  std::vector<Kind> kinds{};
  std::vector<Counter> counters{};
  std::vector<std::string> marks{};
  std::vector<Offset> steps{};
  std::vector<std::string> named_moves = {"pass"};
  int most_moves = 0;
  int turn_limit = 0;
  std::vector<Symmetry> symmetries{};
  std::string rules{};
  // Hints for the search.
  double value_scale = 1;
  bool repeats = true;
  bool wins_in_one = false;
};

// For `Description::steps`: the offsets of some lists, such as kEightWays and kKnightMoves.
template <class... Lists>
std::vector<Offset> offsets(const Lists&... lists) {
  std::vector<Offset> all;
  (all.insert(all.end(), lists.begin(), lists.end()), ...);
  return all;
}

// Each of the ways, at every distance from 1 to `farthest`.
template <class List>
std::vector<Offset> lines(const List& ways, int farthest) {
  std::vector<Offset> all;
  for (const Offset way : ways) {
    for (int distance = 1; distance <= farthest; ++distance) all.push_back(way * distance);
  }
  return all;
}

// A game's constructor asks for each of its rule options, which also declares it.
class Options {
 public:
  explicit Options(const abi::Host& host) : host_(&host) {}

  int number(const std::string& name, int fallback, int lowest, int highest) {
    return std::stoi(ask(name, std::to_string(fallback), "", lowest, highest));
  }

  // The first is the default.
  std::string choice(const std::string& name, std::initializer_list<std::string_view> choices) {
    if (choices.size() == 0) throw std::invalid_argument("the option " + name + " has no choices");
    std::string all;
    for (const std::string_view each : choices) all.append(each).push_back('\n');
    return ask(name, std::string(*choices.begin()), all, 0, 0);
  }

 private:
  std::string ask(const std::string& name, const std::string& fallback, const std::string& choices,
                  int lowest, int highest) {
    const char* value = host_->option(host_->context, name.c_str(), fallback.c_str(),
                                      choices.c_str(), lowest, highest);
    if (value == nullptr) throw std::invalid_argument("bad option");  // StoneZero knows why
    return value;
  }

  const abi::Host* host_;
};

// For `random_setup`. The same seed draws the same numbers on every machine.
class Random {
 public:
  explicit Random(const abi::Dice& dice) : dice_(&dice) {}

  int below(int bound) { return dice_->below(dice_->context, bound); }  // from 0
  int between(int lowest, int highest) { return lowest + below(highest - lowest + 1); }

 private:
  const abi::Dice* dice_;
};

}  // namespace stonezero::contract
// NOLINTEND(readability-redundant-member-init)
