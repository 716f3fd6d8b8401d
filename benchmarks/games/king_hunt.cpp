// Chess in which taking the king wins. It has no castling or double step, and pawns become queens.
#include <stonezero/game.h>

using namespace stonezero;

struct KingHunt {
  enum Piece : std::uint8_t { kPawn, kKnight, kBishop, kRook, kQueen, kKing };
  struct Position {
    Grid<8> pieces;
    Player mover = Player::kFirst;
  };

  Description describe() const {
    return {.name = "king-hunt",
            .files = 8,
            .ranks = 8,
            .kinds = {{"pawn", "Pp"},
                      {"knight", "Nn"},
                      {"bishop", "Bb"},
                      {"rook", "Rr"},
                      {"queen", "Qq"},
                      {"king", "Kk"}},
            .turn_limit = 200};
  }

  Position initial() const {
    Position p;
    for (int file = 0;
         const Piece piece : {kRook, kKnight, kBishop, kQueen, kKing, kBishop, kKnight, kRook}) {
      p.pieces[{file, 0}] = Stone(Player::kFirst, piece);
      p.pieces[{file, 1}] = Stone(Player::kFirst, kPawn);
      p.pieces[{file, 6}] = Stone(Player::kSecond, kPawn);
      p.pieces[{file++, 7}] = Stone(Player::kSecond, piece);
    }
    return p;
  }

  Stone at(const Position& p, Square square) const { return p.pieces[square]; }
  Player player(const Position& p) const { return p.mover; }
  Position setup(const Board& board, Player mover) const { return {Grid<8>::from(board), mover}; }

  Result result(const Position& p) const {
    return p.pieces.count(Stone(p.mover, kKing)) == 0 ? win_for(other(p.mover)) : Result::kNone;
  }

  void moves(const Position& p, MoveList& list) const {
    for (const Square from : p.pieces.squares()) {
      if (!p.pieces[from].belongs_to(p.mover)) continue;
      const int piece = p.pieces[from].kind();
      if (piece == kPawn) pawn_moves(p, from, list);
      if (piece == kKnight) piece_moves(p, from, kKnightMoves, list);
      if (piece == kBishop || piece >= kQueen) piece_moves(p, from, kDiagonal, list);
      if (piece >= kRook) piece_moves(p, from, kOrthogonal, list);
    }
    if (list.empty()) list.named("pass");
  }

  Position play(Position p, Move move) const {
    if (move.is_step()) {
      const bool promotes = p.pieces[move.from].kind() == kPawn && move.to.rank % 7 == 0;
      p.pieces[move.to] = promotes ? Stone(p.mover, kQueen) : p.pieces[move.from];
      p.pieces[move.from] = Stone();
    }
    p.mover = other(p.mover);
    return p;
  }

 private:
  static void piece_moves(const Position& p, Square from, const auto& ways, MoveList& list) {
    const bool slides = p.pieces[from].kind() != kKnight && p.pieces[from].kind() != kKing;
    for (const Offset way : ways) {
      for (Square to = from + way; p.pieces.contains(to); to += way) {
        if (!p.pieces[to].belongs_to(p.mover)) list.step(from, to);
        if (!slides || !p.pieces[to].empty()) break;
      }
    }
  }

  static void pawn_moves(const Position& p, Square from, MoveList& list) {
    for (const int aside : {-1, 0, 1}) {
      const Square to = from + Offset{aside, p.mover == Player::kFirst ? 1 : -1};
      if (!p.pieces.contains(to)) continue;
      if (aside == 0 ? p.pieces[to].empty() : p.pieces[to].belongs_to(other(p.mover)))
        list.step(from, to);
    }
  }
};

STONEZERO_GAME(KingHunt)
