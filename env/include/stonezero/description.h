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
  std::string letters{};  // one for each player; only one for a neutral stone
  std::string symbol{};   // drawn on the stone
  std::string figure{};   // drawn in its place, such as "knight"
  std::string colour{};   // of a neutral stone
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

// A game names these members in this order, so that must not change.
struct Description {
  // Where a square is drawn, in cells from the usual centre of a1.
  struct Place {
    Square square{};
    double right = 0;
    double up = 0;
    double height = 1;
  };
  // A mark that is drawn along one side of its cell, and on toward higher files or ranks.
  struct Wall {
    std::string mark{};
    Offset side{};
    int length = 1;
  };

  struct Tint {
    Square square{};
    std::string colour{};
  };

  std::string name{};
  std::string title{};
  std::array<std::string, abi::kMostPlayers> players = {"Black", "White"};
  std::array<std::string, abi::kMostPlayers> colours{};
  int seats = 0;  // how many of those players take part; by default, all that are named
  int files = 0;
  int ranks = 0;
  Cells cells = Cells::kSquare;
  std::vector<Square> holes{};
  std::vector<Kind> kinds{};
  std::vector<Counter> counters{};
  std::vector<std::string> marks{};
  std::vector<Offset> steps{};
  std::vector<std::string> named_moves = {"pass"};
  std::vector<Offset>
      named_ways{};  // where the first of those go, so that they turn with the board
  int most_moves = 0;
  int turn_limit = 0;
  std::vector<Symmetry> symmetries{};
  std::string rules{};
  // Hints for the search.
  double value_scale = 1;
  bool repeats = true;
  bool wins_in_one = false;
  bool stones_stay = false;  // a placement adds the mover's stone, and leaves their others

  std::string repetition{};  // "forbidden", or "drawn" at the third time
  int history = 256;         // how many moves back a repetition is looked for
  int most_count = 0;
  int tallest_stack = 1;
  std::vector<std::array<Square, 2>> steps_with_kinds{};  // if only some steps can name a kind

  // How it is drawn.
  std::string look{};    // "chequered", "lined", "crossings", "points", "pits" or "backgammon"
  std::string ground{};  // the board's colour
  std::vector<Place> places{};
  std::vector<std::array<Square, 2>> links{};
  std::vector<Wall> walls{};
  std::vector<std::string> hidden{};  // marks and counters
  std::vector<Tint> tints{};          // cells that have a colour of their own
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

  double fraction(const std::string& name, double fallback, double lowest, double highest) {
    check(host_->fraction(host_->context, name.c_str(), &fallback, lowest, highest) != 0);
    return fallback;
  }

  // It is off by default, and is then no part of the game's identity.
  bool flag(const std::string& name) {
    int on = 0;
    check(host_->flag(host_->context, name.c_str(), &on) != 0);
    return on != 0;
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
    check(value != nullptr);
    return value;
  }
  static void check(bool accepted) {
    if (!accepted) throw std::invalid_argument("bad option");  // StoneZero knows why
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
