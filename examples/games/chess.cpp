// Chess. Positions are written in FEN, and moves as in UCI. Draws come at once, with no claim.
#include <stonezero/game.h>

using namespace stonezero;

struct Chess {
  enum Piece : std::uint8_t { kPawn, kKnight, kBishop, kRook, kQueen, kKing };
  enum Mark : std::uint8_t { kCastling, kEnPassant };
  enum Counter : std::uint8_t { kQuiet, kPlies };
  using Set = SquareSet<8>;

  struct Position {
    Grid<8> pieces;
    Set castling;    // the rooks that still may
    Set en_passant;  // the square behind a pawn that can be taken so
    Player mover = Player::kFirst;
    std::uint8_t quiet = 0;  // plies since a capture or a pawn's move
    std::uint16_t plies = 0;
  };

  Description describe() const {
    Description game = {
        .name = "chess",
        .players = {"White", "Black"},
        .files = 8,
        .ranks = 8,
        .counters = {{"quiet", 100, true}, {"plies", UINT16_MAX, true}},
        .marks = {"castling", "en-passant"},
        .steps = offsets(lines(kEightWays, 7), kKnightMoves),
        .most_moves = 256,
        .rules =
            "The usual game: checkmate wins. To castle, move the king two squares. It is drawn at "
            "once by stalemate, by a position's third time, by fifty moves each with no capture "
            "or pawn's move, and when neither side has the pieces to mate.",
        .repetition = "drawn",
        .history = 100,
        .ground = "#b58863",
        .hidden = {"quiet", "plies", "castling", "en-passant"}};
    for (const char* name : {"pawn", "knight", "bishop", "rook", "queen", "king"}) {
      game.kinds.push_back(
          {name, std::string(kLetters.substr(2 * game.kinds.size(), 2)), "", name});
    }
    for (const Square one : Squares(8, 1)) {
      for (const Square two : Squares(8, 1)) {
        if (std::abs(one.file - two.file) > 1) continue;
        game.steps_with_kinds.push_back({{{one.file, 6}, {two.file, 7}}});
        game.steps_with_kinds.push_back({{{one.file, 1}, {two.file, 0}}});
      }
    }
    return game;
  }

  Position initial() const { return parse("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -"); }

  Stone at(const Position& p, Square square) const { return p.pieces[square]; }
  Player player(const Position& p) const { return p.mover; }

  void annotate(const Position& p, Board& board) const {
    for (const Square rook : p.castling) board.mark(kCastling, rook);
    for (const Square passed : p.en_passant) board.mark(kEnPassant, passed);
    board.set_counter(kQuiet, p.quiet);
    board.set_counter(kPlies, p.plies);
  }

  Position setup(const Board& board, Player mover) const {
    Position p = {Grid<8>::from(board), {}, {}, mover};
    p.quiet = static_cast<std::uint8_t>(board.counter(kQuiet));
    p.plies = static_cast<std::uint16_t>(board.counter(kPlies));
    for (const Square rook : kCorners) {
      if (board.marked(kCastling, rook)) allow_castling(p, rook);
    }
    if (const auto passed = board.marked_square(kEnPassant)) allow_en_passant(p, *passed);
    return p;
  }

  std::string validate(const Position& p) const {
    for (const Player side : {p.mover, other(p.mover)}) {
      if (where(p, side, kKing).size() != 1) return "each side needs one king";
      for (const Square pawn : where(p, side, kPawn)) {
        if (pawn.rank % 7 == 0) return "a pawn is on the first or last rank";
      }
    }
    return in_check(p, other(p.mover)) ? "the side that is not to move is in check" : "";
  }

  Result result(const Position& p) const {
    MoveList list;
    Mover(p, list).add_king();
    if (list.empty()) moves(p, list);
    if (list.empty()) return in_check(p, p.mover) ? win_for(other(p.mover)) : Result::kDraw;
    return p.quiet >= 100 || too_bare(p) ? Result::kDraw : Result::kNone;
  }

  std::string ending(const Position& p) const {
    if (result(p) != Result::kDraw) return "Checkmate.";
    if (too_bare(p)) return "Neither side can mate.";
    return p.quiet >= 100 ? "Fifty moves have passed with no capture or pawn's move."
                          : "Stalemate.";
  }

  void moves(const Position& p, MoveList& list) const {
    const Mover mover(p, list);
    mover.add_king();
    mover.add_pawns();
    mover.add_pieces();
  }

  Position play(const Position& before, Move move) const {
    Position p = moved(before, move.from, move.to);
    const Offset way = move.to - move.from;
    const int kind = before.pieces[move.from].kind();
    if (move.kind != kPawn) p.pieces[move.to] = Stone(p.mover, move.kind);
    if (kind == kKing && std::abs(way.files) == 2) {
      p = moved(p, {way.files > 0 ? 7 : 0, move.to.rank}, move.from + (way / 2));
    }
    p.quiet = irreversible(before, move) ? 0 : p.quiet + 1;
    p.plies += p.plies < UINT16_MAX ? 1 : 0;
    p.mover = other(p.mover);
    p.castling = p.en_passant = {};
    for (const Square rook : before.castling.without(Set().add(move.to))) allow_castling(p, rook);
    if (kind == kPawn && std::abs(way.ranks) == 2) allow_en_passant(p, move.from + (way / 2));
    return p;
  }

  Position identity(const Position& p) const {
    return {p.pieces, p.castling, p.en_passant, p.mover};
  }
  bool irreversible(const Position& p, Move move) const {
    return p.pieces[move.from].kind() == kPawn || !p.pieces[move.to].empty();
  }

  int heuristic(const Position& p) const {
    int lead = 0;
    for (int kind = kPawn; const int worth : {100, 300, 320, 500, 900}) {
      lead += worth * (where(p, p.mover, kind).size() - where(p, other(p.mover), kind).size());
      ++kind;
    }
    return lead;
  }

  std::string move_text(const Position& /*position*/, Move move) const {
    const std::string text = square_name(move.from) + square_name(move.to);
    return move.kind == kPawn ? text : text + kLetters[(2 * move.kind) + 1];
  }

  std::string text(const Position& p) const {
    std::string fen;
    for (const Square seen : Squares(8, 8)) {
      const Stone piece = p.pieces[{seen.file, 7 - seen.rank}];
      if (seen.file == 0 && seen.rank > 0) fen += '/';
      if (!piece.empty()) {
        fen += kLetters[(2 * piece.kind()) + index(piece.owner())];
      } else if (seen.file > 0 && fen.back() <= '8') {
        ++fen.back();
      } else {
        fen += '1';
      }
    }
    fen += p.mover == Player::kFirst ? " w " : " b ";
    for (int i = 0; i < 4; ++i) fen.append(p.castling.contains(kCorners[i]) ? 1 : 0, kRights[i]);
    fen += p.castling.empty() ? "- " : " ";
    fen += p.en_passant.empty() ? "-" : square_name(*p.en_passant.begin());
    return fen + " " + std::to_string(p.quiet) + " " + std::to_string(1 + (p.plies / 2));
  }

  // The two counts may be left out. Rights that the pieces do not bear out are dropped.
  Position parse(const std::string& fen) const {
    std::vector<std::string> fields = {""};
    for (const char each : fen) {
      if (each > ' ') fields.back() += each;
      if (each <= ' ' && !fields.back().empty()) fields.emplace_back();
    }
    need(fields.size() == 4 || fields.size() == 6, "a FEN has six fields, or the first four");
    fields.insert(fields.end(), {"0", "1"});
    Position p = {read_pieces(fields[0]), {}, {}};
    need(fields[1] == "w" || fields[1] == "b", "the side to move is w or b");
    p.mover = fields[1] == "w" ? Player::kFirst : Player::kSecond;
    for (const char right : fields[2] == "-" ? "" : fields[2]) {
      need(kRights.find(right) != std::string_view::npos, "the castling rights are of KQkq, or -");
      allow_castling(p, kCorners[kRights.find(right)]);
    }
    const Square passed = {fields[3][0] - 'a', p.mover == Player::kFirst ? 5 : 2};
    need(fields[3] == "-" || (Grid<8>::contains(passed) && fields[3] == square_name(passed)),
         "the en passant square is behind a pawn that has just moved, or -");
    if (fields[3] != "-") allow_en_passant(p, passed);
    for (const std::string& count : {fields[4], fields[5]}) {
      need(count.size() < 5 && count.find_first_not_of("0123456789") == std::string::npos,
           "the last two fields are numbers under 10000");
    }
    p.quiet = std::min(std::stoi(fields[4]), 100);
    p.plies = (2 * std::max(std::stoi(fields[5]) - 1, 0)) + index(p.mover);
    return p;
  }

 private:
  static constexpr std::string_view kLetters = "PpNnBbRrQqKk";
  static constexpr std::string_view kRights = "KQkq";
  static constexpr std::array<Square, 4> kCorners = {{{7, 0}, {0, 0}, {7, 7}, {0, 7}}};

  static void need(bool holds, const char* rule) {
    if (!holds) throw std::invalid_argument(rule);
  }

  static Grid<8> read_pieces(const std::string& ranks) {
    Grid<8> pieces;
    Square next = {0, 7};
    for (const char each : ranks + "/") {
      const auto letter = static_cast<int>(kLetters.find(each));
      need(next.rank >= 0 && (next.file == 8) == (each == '/'),
           "the board has 8 ranks of 8 squares");
      need(letter >= 0 || each == '/' || (each >= '1' && each <= '8' - next.file),
           "a rank has the letters PNBRQK or pnbrqk, and counts of its empty squares");
      if (letter >= 0) pieces[next] = Stone(static_cast<Player>(letter % 2), letter / 2);
      next += each == '/' ? Offset{-8, -1} : Offset{letter >= 0 ? 1 : each - '0', 0};
    }
    need(next.rank < 0, "the board has 8 ranks of 8 squares");
    return pieces;
  }

  static Set where(const Position& p, Player side, int kind) {
    return p.pieces.where(Stone(side, kind));
  }
  static int forward(Player side) { return side == Player::kFirst ? 1 : -1; }
  static Set sliders(const Position& p, Player side, int kind) {
    return where(p, side, kind) | where(p, side, kQueen);
  }

  static Set attacks(const Position& p, Player side, Set empty) {
    const Set pawns = where(p, side, kPawn) + Offset{0, forward(side)};
    Set all = (pawns + Offset{1, 0}) | (pawns + Offset{-1, 0});
    all |= where(p, side, kKnight) + kKnightMoves;
    all |= where(p, side, kKing) + kEightWays;
    all |= sliders(p, side, kRook).rays(kOrthogonal, empty);
    return all | sliders(p, side, kBishop).rays(kDiagonal, empty);
  }

  static bool in_check(const Position& p, Player side) {
    return !(attacks(p, other(side), p.pieces.where(Stone())) & where(p, side, kKing)).empty();
  }

  static bool too_bare(const Position& p) {
    const auto both = [&](int kind) {
      return where(p, p.mover, kind) | where(p, other(p.mover), kind);
    };
    if (!(both(kPawn) | both(kRook) | both(kQueen)).empty()) return false;
    int shades = 0;
    for (const Square bishop : both(kBishop)) shades |= 1 << ((bishop.file + bishop.rank) % 2);
    return both(kKnight).empty() ? shades != 0b11 : (both(kKnight) | both(kBishop)).size() == 1;
  }

  // With a pawn that is taken en passant gone too.
  static Position moved(Position p, Square from, Square to) {
    if (p.pieces[from].kind() == kPawn && p.en_passant.contains(to)) {
      p.pieces[{to.file, from.rank}] = Stone();
    }
    p.pieces[to] = p.pieces[from];
    p.pieces[from] = Stone();
    return p;
  }

  static void allow_castling(Position& p, Square rook) {
    const Player side = rook.rank == 0 ? Player::kFirst : Player::kSecond;
    if (p.pieces[rook] == Stone(side, kRook) && p.pieces[{4, rook.rank}] == Stone(side, kKing)) {
      p.castling.add(rook);
    }
  }

  // Only where the capture is legal, so that positions are equal when their moves are.
  static void allow_en_passant(Position& p, Square passed) {
    const Square pawn = passed - Offset{0, forward(p.mover)};
    if (!p.pieces.holds(pawn, Stone(other(p.mover), kPawn)) || !p.pieces[passed].empty()) return;
    p.en_passant.add(passed);
    const auto takes = [&](Square from) {
      return p.pieces.holds(from, Stone(p.mover, kPawn)) &&
             !in_check(moved(p, from, passed), p.mover);
    };
    if (!takes(pawn + Offset{1, 0}) && !takes(pawn + Offset{-1, 0})) p.en_passant = {};
  }

  // What one position's moves have in common.
  class Mover {
   public:
    Mover(const Position& p, MoveList& list) : p_(&p), list_(&list) {
      for (int kind = kPawn; kind <= kKing; ++kind) enemies_ |= where(p, other(p.mover), kind);
    }

    void add_king() const {
      for (const Square from : king_) {
        const Set ends = (king_ + kEightWays) & (empty_ | enemies_);
        for (const Square to : ends.without(attacked_)) list_->step(from, to);
        for (const Square rook : p_->castling) {
          const Offset way = {rook.file == 7 ? 1 : -1, 0};
          const Set passage = king_ | (king_ + way) | (king_ + (2 * way));
          if (king_.rays(std::array{way}, empty_).contains(rook) && (passage & attacked_).empty()) {
            list_->step(from, from + (2 * way));
          }
        }
      }
    }

    void add_pawns() const {
      const Set pawns = where(*p_, p_->mover, kPawn);
      const Offset ahead = {0, forward(p_->mover)};
      const Set unmoved = pawns.without(pawns + (-2 * ahead) + (2 * ahead));  // on the second rank
      add_pawns((pawns + ahead) & empty_, ahead);
      add_pawns((((unmoved + ahead) & empty_) + ahead) & empty_, 2 * ahead);
      for (const Offset way : {ahead + Offset{1, 0}, ahead + Offset{-1, 0}}) {
        add_pawns((pawns + way) & (enemies_ | p_->en_passant), way);
      }
    }

    void add_pieces() const {
      const auto add = [&](Set pieces, const auto& reach) {
        for (const Square from : pieces) {
          for (const Square to : reach(Set().add(from)) & (empty_ | enemies_)) {
            if (is_safe(from, to)) list_->step(from, to);
          }
        }
      };
      add(where(*p_, p_->mover, kKnight), [&](Set from) { return from + kKnightMoves; });
      add(sliders(*p_, p_->mover, kBishop), [&](Set from) { return from.rays(kDiagonal, empty_); });
      add(sliders(*p_, p_->mover, kRook), [&](Set from) { return from.rays(kOrthogonal, empty_); });
    }

   private:
    void add_pawns(Set ends, Offset way) const {
      for (const Square to : ends) {
        if (!is_safe(to - way, to)) continue;
        const bool promotes = to.rank % 7 == 0;
        if (!promotes) list_->step(to - way, to);
        for (int kind = kQueen; promotes && kind > kPawn; --kind) list_->step(to - way, to, kind);
      }
    }

    // Out of check, only an attacked piece in the king's sight can uncover one, or en passant.
    bool is_safe(Square from, Square to) const {
      const bool risky =
          !(king_ & attacked_).empty() || shields_.contains(from) || p_->en_passant.contains(to);
      return !risky || !in_check(moved(*p_, from, to), p_->mover);
    }

    const Position* p_;
    MoveList* list_;
    Set enemies_;
    Set king_ = where(*p_, p_->mover, kKing);
    Set empty_ = p_->pieces.where(Stone());
    Set attacked_ = attacks(*p_, other(p_->mover), empty_ | king_);
    Set shields_ = king_.rays(kEightWays, empty_) & attacked_;
  };
};

STONEZERO_GAME(Chess)
