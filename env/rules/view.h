// All that is drawn of a game. The terminal, the pictures, the report and the page draw from this.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "env/rules/figures.h"
#include "env/types.h"

namespace stonezero {

class RuleBook;
namespace abi {
struct Move;
}

struct StoneStyle {
  char letter;
  std::string name;              // of its kind
  std::optional<Player> player;  // none if it is neutral
  int kind;
  std::string colour;           // #rrggbb
  std::string symbol;           // drawn on the stone
  std::vector<Outline> figure;  // if any, drawn in the stone's place
};

// What is the same in every position.
struct BoardStyle {
  struct Place {
    double right;  // in cells, from the usual centre of a1
    double up;
    double height;
  };
  struct Wall {
    std::array<int, 2> side;  // files and ranks to the cell beyond it
    int length;
  };

  std::string name;
  std::string title;
  std::vector<std::string> players;
  std::vector<std::string> colours;
  bool chance;
  std::map<std::string, std::array<int, 2>>
      ways;  // of the named moves that have one: files and ranks
  int files;
  int ranks;
  bool hexagonal;  // each rank then lies half a cell to the right of the one below
  std::string file_labels;
  bool drops;  // moves name a file and no rank
  std::vector<StoneStyle> stones;
  std::string rules;

  std::string look;                               // as in the description; empty for the usual one
  std::string ground;                             // #rrggbb, or empty
  std::map<std::string, Place> places;            // of the squares that are drawn elsewhere
  std::vector<std::array<std::string, 2>> links;  // lines from one square to another
  std::vector<std::string> dots;                  // squares that have one, where lines meet
  std::map<std::string, Wall> walls;              // by their marks
  std::map<std::string, std::string> tints;       // #rrggbb, by square
  int widest_pile;                                // in letters
};

struct View {
  struct Counter {
    std::string name;
    std::vector<int> values;  // by seat, or one that all share
  };
  struct Mark {
    std::string name;
    std::vector<std::string> squares;
  };

  static constexpr char kEmpty = '.';
  static constexpr char kHole = ' ';

  std::vector<std::string> rows;  // the far rank first, with a letter for each square
  struct Pile {
    int count;
    std::string under;  // the letters of the stones under the top one, from the top down
  };
  std::map<std::string, Pile> piles;  // by square, for those that have either
  std::vector<Counter> counters;
  std::vector<Mark> marks;
  Player mover;
  std::optional<int> turns_left;
  std::vector<std::string> summary;  // sentences on what the rows do not show
  std::string ending;                // why a finished game ended, if that is known
};

// Squares are names, and empty where a move has none.
struct MovePath {
  std::string move;
  std::string from;  // or "hand"
  std::string over;
  std::string to;
  std::optional<std::array<int, 2>> exit;  // in place of `to`: a file and a rank beyond the edge
  std::string kind;                        // of stone, in a game whose moves choose one
  bool outcome = false;
  std::vector<int> dice;  // the faces that an outcome shows, if it is a roll
};

BoardStyle board_style(const RuleBook& book, bool drops);
View view_of(const RuleBook& book, StateRef state);
MovePath path_of(const RuleBook& book, StateRef state, const abi::Move& move);

}  // namespace stonezero
