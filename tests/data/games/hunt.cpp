// A fox must get past the hounds to the first rank. The sides have different stones and moves.
#include <stonezero/game.h>

using namespace stonezero;

struct Hunt {
  static constexpr Stone kFox = Stone(Player::kFirst, 0);
  static constexpr Stone kHound = Stone(Player::kSecond, 1);
  static constexpr Square kHole = {9, 0};

  struct Position {
    Grid<10> stones;
    Player mover;  // padding follows
    int spare;
  };

  Description describe() const {
    return {.name = "hunt",
            .players = {"Fox", "Hounds"},
            .files = 10,
            .ranks = 10,
            .holes = {kHole},
            .kinds = {{"fox", "F-"}, {"hound", "-h"}},
            .steps = offsets(kEightWays)};
  }

  Position initial() const {
    Position p = {{}, Player::kFirst, 0};
    p.stones[{5, 9}] = kFox;
    for (int file = 0; file < 9; ++file) p.stones[{file, 0}] = kHound;
    return p;
  }

  Stone at(const Position& p, Square square) const {
    if (square == kHole) std::abort();
    return p.stones[square];
  }
  Player player(const Position& p) const { return p.mover; }
  Position setup(const Board& board, Player mover) const {
    return {Grid<10>::from(board), mover, 0};
  }

  Result result(const Position& p) const {
    for (const Square square : Squares(10, 1)) {
      if (p.stones[square] == kFox) return Result::kFirstWins;
    }
    MoveList list;
    moves(p, list);
    return list.empty() ? win_for(other(p.mover)) : Result::kNone;
  }

  void moves(const Position& p, MoveList& list) const {
    for (const Square from : p.stones.squares()) {
      if (!p.stones[from].belongs_to(p.mover)) continue;
      for (const int files : {-1, 0, 1}) {
        const Square to = from + Offset{files, p.mover == Player::kFirst ? -1 : 1};
        if (to != kHole && p.stones.holds(to, Stone())) list.step(from, to);
      }
    }
  }

  Position play(Position p, Move move) const {
    std::swap(p.stones[move.from], p.stones[move.to]);
    p.mover = other(p.mover);
    return p;
  }
};

STONEZERO_GAME(Hunt)
