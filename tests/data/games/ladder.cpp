// Pick a square: a1 is a step up your ladder, and any other drops you to the bottom. Random games
// never reach the top, so they miss every rule about it. Tests edit this text.
#include <stonezero/game.h>

using namespace stonezero;

struct Ladder {
  struct Position {
    std::array<int, 2> up = {};
    Player mover = Player::kFirst;
  };

  static constexpr int kTop = 8;

  Description describe() const {
    return {.name = "ladder",
            .players = {"Black", "White"},
            .files = 4,
            .ranks = 4,
            .counters = {{"up", kTop}},
            .turn_limit = 30};
  }
  Position initial() const { return {}; }
  Player player(const Position& p) const { return p.mover; }
  Stone at(const Position& /*p*/, Square /*square*/) const { return {}; }
  void annotate(const Position& p, Board& board) const {
    board.set_counter(0, Player::kFirst, p.up[0]);
    board.set_counter(0, Player::kSecond, p.up[1]);
  }
  Position setup(const Board& board, Player mover) const {
    return {{board.counter(0, Player::kFirst), board.counter(0, Player::kSecond)}, mover};
  }
  Result result(const Position& p) const {
    const Player last = other(p.mover);
    return p.up[index(last)] == kTop ? win_for(last) : Result::kNone;
  }
  void moves(const Position& /*p*/, MoveList& list) const {
    for (const Square square : Squares(4, 4)) list.place(square);
  }
  Position play(Position p, Move move) const {
    int& up = p.up[index(p.mover)];
    up = move.to == Square{0, 0} ? up + 1 : 0;
    p.mover = other(p.mover);
    return p;
  }
  void features(const Position& p, Features& out) const {
    out.one_of(p.up[index(p.mover)] % 2, 2);
    out.one_of(p.up[index(other(p.mover))] % 2, 2);
  }
};

STONEZERO_GAME(Ladder)
