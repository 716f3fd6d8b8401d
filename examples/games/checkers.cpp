// Checkers, or English draughts. Each jump of a chain is a move of its own.
#include <stonezero/game.h>

using namespace stonezero;

struct Checkers {
  enum Piece : std::uint8_t { kMan, kKing };
  static constexpr int kLongestQuiet = 80;

  struct Position {
    Grid<8> pieces;
    SquareSet<8> jumper;  // the piece that is in the middle of a chain
    Player mover = Player::kFirst;
    std::uint8_t quiet = 0;  // moves since a jump or a man's move
  };

  Description describe() const {
    return {.name = "checkers",
            .players = {"Red", "White"},
            .files = 8,
            .ranks = 8,
            .kinds = {{"man", "rw"}, {"king", "RW", "♛"}},
            .counters = {{"quiet", kLongestQuiet, true}},
            .marks = {"jumper"},
            .steps = lines(kDiagonal, 2),
            .rules =
                "A man moves one square diagonally forward, and a king either way. You must jump "
                "an opposing piece if you can, which takes it, and jump on with the same piece "
                "while you can. A man that reaches the far rank becomes a king, and stops there. "
                "A player with no move loses. It is drawn at a position's third time, or after "
                "forty moves each with no jump or man's move.",
            .repetition = "drawn",
            .history = kLongestQuiet,
            .ground = "#4f7f5a",
            .hidden = {"quiet", "jumper"}};
  }

  Position initial() const {
    Position p;
    for (const Square square : Squares(8, 3)) {
      if (!is_dark(square)) continue;
      p.pieces[square] = Stone(Player::kFirst);
      p.pieces[{7 - square.file, 7 - square.rank}] = Stone(Player::kSecond);
    }
    return p;
  }

  Stone at(const Position& p, Square square) const { return p.pieces[square]; }
  Player player(const Position& p) const { return p.mover; }

  void annotate(const Position& p, Board& board) const {
    board.set_counter(0, p.quiet);
    for (const Square square : p.jumper) board.mark(0, square);
  }

  Position setup(const Board& board, Player mover) const {
    Position p = {Grid<8>::from(board), {}, mover, static_cast<std::uint8_t>(board.counter(0))};
    if (const auto square = board.marked_square(0)) go_on_from(p, *square);
    return p;
  }

  std::string validate(const Position& p) const {
    for (const Square square : Squares(8, 8)) {
      if (!is_dark(square) && !p.pieces[square].empty()) return "a piece is on a light square";
    }
    return "";
  }

  Result result(const Position& p) const {
    MoveList list;
    moves(p, list);
    if (list.empty()) return win_for(other(p.mover));
    return p.quiet >= kLongestQuiet ? Result::kDraw : Result::kNone;
  }

  std::string ending(const Position& p) const {
    if (result(p) == Result::kDraw) return "Forty moves have passed with no jump or man's move.";
    return p.mover == Player::kFirst ? "Red has no move." : "White has no move.";
  }

  void moves(const Position& p, MoveList& list) const {
    for (const Offset way : kDiagonal) {
      for (const Square to : landings(p, way)) list.step(to - (2 * way), to);
    }
    if (!list.empty()) return;
    for (const Offset way : kDiagonal) {
      for (const Square to : (movers(p, way) + way) & p.pieces.where(Stone()))
        list.step(to - way, to);
    }
  }

  Position play(Position p, Move move) const {
    const Stone piece = p.pieces[move.from];
    const bool crowned = piece.kind() == kMan && move.to.rank % 7 == 0;
    p.quiet = irreversible(p, move) ? 0 : p.quiet + 1;
    p.pieces[move.from] = Stone();
    p.pieces[move.to] = crowned ? Stone(p.mover, kKing) : piece;
    p.jumper = {};
    if (const auto over = path(p, move).over) {
      p.pieces[*over] = Stone();
      if (!crowned) go_on_from(p, move.to);
    }
    if (p.jumper.empty()) p.mover = other(p.mover);
    return p;
  }

  Path path(const Position& /*position*/, Move move) const {
    const Offset way = move.to - move.from;
    if (std::abs(way.ranks) == 1) return {.from = move.from, .to = move.to};
    return {.from = move.from, .over = move.from + (way / 2), .to = move.to};
  }

  Position identity(const Position& p) const { return {p.pieces, p.jumper, p.mover}; }
  bool irreversible(const Position& p, Move move) const {
    return p.pieces[move.from].kind() == kMan || path(p, move).over;
  }

  int heuristic(const Position& p) const {
    const auto worth = [&](Player side) {
      return (100 * p.pieces.count(Stone(side, kMan))) + (150 * p.pieces.count(Stone(side, kKing)));
    };
    return worth(p.mover) - worth(other(p.mover));
  }

 private:
  static bool is_dark(Square square) { return (square.file + square.rank) % 2 == 0; }

  // The mover's pieces that may go that way.
  static SquareSet<8> movers(const Position& p, Offset way) {
    SquareSet<8> pieces = p.pieces.where(Stone(p.mover, kKing));
    if ((way.ranks > 0) == (p.mover == Player::kFirst))
      pieces |= p.pieces.where(Stone(p.mover, kMan));
    return p.jumper.empty() ? pieces : pieces & p.jumper;
  }

  // Where their jumps that way end.
  static SquareSet<8> landings(const Position& p, Offset way) {
    const Player rival = other(p.mover);
    const SquareSet<8> prey =
        p.pieces.where(Stone(rival, kMan)) | p.pieces.where(Stone(rival, kKing));
    return (((movers(p, way) + way) & prey) + way) & p.pieces.where(Stone());
  }

  // Makes the piece the jumper, if it has a jump.
  static void go_on_from(Position& p, Square square) {
    p.jumper.add(square);
    const auto jumps = [&](Offset way) { return !landings(p, way).empty(); };
    if (std::ranges::none_of(kDiagonal, jumps)) p.jumper = {};
  }
};

STONEZERO_GAME(Checkers)
