// Nine men's morris, with flying. Taking a man after a mill is a move of its own.
#include <stonezero/game.h>

using namespace stonezero;

struct NineMensMorris {
  enum Counter : std::uint8_t { kHand, kTaking };
  using Points = SquareSet<7>;

  struct Position {
    Grid<7> men;
    std::array<std::uint8_t, 2> hand = {9, 9};
    Player mover = Player::kFirst;
    bool taking = false;  // the mover has just made a mill
  };

  Description describe() const {
    Description game = {
        .name = "nine-mens-morris",
        .title = "Nine men's morris",
        .players = {"White", "Black"},
        .files = 7,
        .ranks = 7,
        .kinds = {{"man"}},
        .counters = {{"hand", 9}, {"taking", 1, true}},
        .turn_limit = 200,
        .rules =
            "Take turns to place your nine men, and then to slide one along a line to the next "
            "point. With only three left, you may fly to any point. Three in a line is a mill: "
            "take an opposing man, from a mill only if all are in one. A player with two men, or "
            "with no move, loses. It is drawn at a position's third time, or after 200 turns.",
        .repetition = "drawn",
        .history = 200,
        .hidden = {"taking"}};
    for (const Square square : Squares(7, 7)) {
      if (!points_.contains(square)) game.holes.push_back(square);
    }
    for (const auto& [middle, way] : kLines) game.links.push_back({middle - way, middle + way});
    return game;
  }

  Position initial() const { return {}; }

  Stone at(const Position& p, Square point) const { return p.men[point]; }
  Player player(const Position& p) const { return p.mover; }

  void annotate(const Position& p, Board& board) const {
    for (const Player side : kSides) board.set_counter(kHand, side, p.hand[index(side)]);
    board.set_counter(kTaking, p.taking ? 1 : 0);
  }

  Position setup(const Board& board, Player mover) const {
    Position p = {Grid<7>::from(board), {}, mover, board.counter(kTaking) > 0};
    for (const Player side : kSides) p.hand[index(side)] = board.counter(kHand, side);
    return p;
  }

  std::string validate(const Position& p) const {
    return std::max(left(p, kSides[0]), left(p, kSides[1])) > 9 ? "a side has over nine men" : "";
  }

  Result result(const Position& p) const {
    if (left(p, other(p.mover)) < 3) return win_for(p.mover);
    MoveList list;
    moves(p, list);
    return left(p, p.mover) < 3 || list.empty() ? win_for(other(p.mover)) : Result::kNone;
  }

  std::string ending(const Position& p) const {
    const Player loser = result(p) == Result::kFirstWins ? Player::kSecond : Player::kFirst;
    return std::string(loser == Player::kFirst ? "White" : "Black") +
           (left(p, loser) < 3 ? " has only two men." : " has no move.");
  }

  void moves(const Position& p, MoveList& list) const {
    const Points empty = p.men.where(Stone()) & points_;
    if (p.taking) {
      const Points theirs = p.men.where(Stone(other(p.mover)));
      const Points loose = theirs.without(mills(p, other(p.mover)));
      list.place_each(loose.empty() ? theirs : loose);
    } else if (p.hand[index(p.mover)] > 0) {
      list.place_each(empty);
    } else if (left(p, p.mover) == 3) {
      for (const Square from : p.men.where(Stone(p.mover))) {
        for (const Square to : empty) list.step(from, to);
      }
    } else {
      add_slides(p, list);
    }
  }

  Position play(Position p, Move move) const {
    p.men[move.from] = Stone();
    if (!p.taking) {
      p.hand[index(p.mover)] -= move.is_place() ? 1 : 0;
      p.men[move.to] = Stone(p.mover);
    }
    p.taking = mills(p, p.mover).contains(move.to) && p.men.count(Stone(other(p.mover))) > 0;
    if (!p.taking) p.mover = other(p.mover);
    return p;
  }

  bool irreversible(const Position& /*position*/, Move move) const { return move.is_place(); }
  int heuristic(const Position& p) const {
    return 100 * (left(p, p.mover) - left(p, other(p.mover)) + (p.taking ? 1 : 0));
  }

  std::string move_text(const Position& p, Move move) const {
    if (p.taking) return "x" + square_name(move.to);
    return (move.is_step() ? square_name(move.from) : "") + square_name(move.to);
  }
  Path path(const Position& p, Move move) const {
    if (p.taking) return {.over = move.to, .to = move.to};
    return move.is_step() ? Path{.from = move.from, .to = move.to} : Path{.to = move.to};
  }

 private:
  struct Line {
    Square middle;
    Offset way;  // to either end
  };
  // The four sides of each ring, and the four spokes.
  static constexpr auto kLines = [] {
    std::array<Line, 16> all{};
    for (int next = 0; const Offset out : kOrthogonal) {
      for (int ring = 1; ring <= 3; ++ring) {
        all[next++] = {Square{3, 3} + (out * ring), Offset{out.ranks, out.files} * ring};
      }
      all[next++] = {Square{3, 3} + (out * 2), out};
    }
    return all;
  }();
  static constexpr std::array kSides = {Player::kFirst, Player::kSecond};

  static int left(const Position& p, Player side) {
    return p.hand[index(side)] + p.men.count(Stone(side));
  }

  static void add_slides(const Position& p, MoveList& list) {
    for (const auto& [middle, way] : kLines) {
      for (const Square end : {middle - way, middle + way}) {
        if (p.men[middle] == Stone(p.mover) && p.men[end].empty()) list.step(middle, end);
        if (p.men[end] == Stone(p.mover) && p.men[middle].empty()) list.step(end, middle);
      }
    }
  }

  // The side's men that are in one.
  static Points mills(const Position& p, Player side) {
    Points men;
    for (const auto& [middle, way] : kLines) {
      const std::array line = {middle - way, middle, middle + way};
      const auto is_own = [&](Square point) { return p.men[point] == Stone(side); };
      if (std::ranges::all_of(line, is_own)) men |= Points::of(line);
    }
    return men;
  }

  Points points_ = [] {
    Points all;
    for (const auto& [middle, way] : kLines) all.add(middle - way).add(middle).add(middle + way);
    return all;
  }();
};

STONEZERO_GAME(NineMensMorris)
