// A game that passes its checks and then lets a run down, as the environment tells it to. The
// players fill the board, and whoever holds a1 wins.
#include <stonezero/game.h>

#include <cstdlib>
#include <stdexcept>
#include <thread>

using namespace stonezero;

struct Fickle {
  struct Position {
    Grid<3> stones;
    Player mover = Player::kFirst;
  };

  bool holder_loses = std::getenv("FICKLE_HOLDER_LOSES") != nullptr;
  bool fails_on_threads = std::getenv("FICKLE_FAILS_ON_THREADS") != nullptr;
  std::thread::id first_thread = std::this_thread::get_id();

  Description describe() const { return {.name = "fickle", .files = 3, .ranks = 3}; }
  Position initial() const { return {}; }
  Stone at(const Position& p, Square square) const { return p.stones[square]; }
  Player player(const Position& p) const { return p.mover; }
  Position setup(const Board& board, Player mover) const { return {Grid<3>::from(board), mover}; }

  Result result(const Position& p) const {
    if (p.stones.count(Stone()) > 0) return Result::kNone;
    const Player holder = p.stones[{0, 0}].owner();
    return win_for(holder_loses ? other(holder) : holder);
  }

  void moves(const Position& p, MoveList& list) const {
    for (const Square square : p.stones.squares()) {
      if (p.stones[square].empty()) list.place(square);
    }
  }

  Position play(Position p, Move move) const {
    if (fails_on_threads && std::this_thread::get_id() != first_thread) {
      throw std::runtime_error("not on this thread");
    }
    p.stones[move.to] = Stone(p.mover);
    p.mover = other(p.mover);
    return p;
  }
};

STONEZERO_GAME(Fickle)
