// Go, with area scoring, positional superko and no suicide. Stones left on the board are alive.
#include <stonezero/game.h>

using namespace stonezero;

struct Go {
  using Points = SquareSet<19>;

  struct Position {
    Grid<19> stones{};  // a smaller board uses its near left corner
    Points atari{};     // the stones whose chain has only one liberty
    Points ko{};  // superko covers it too, but this shows it to a net and in a position's text
    Player mover = Player::kFirst;
    std::uint8_t passes = 0;  // in a row
    std::uint16_t played = 0;
  };
  enum Counter : std::uint8_t { kPasses, kMoves };

  int size;
  double komi;

  explicit Go(Options& options)
      : size(options.number("size", 9, 3, 19)), komi(options.fraction("komi", 7.5, -361, 361)) {}

  Description describe() const {
    return {
        .name = "go",
        .files = size,
        .ranks = size,
        .counters = {{"passes", 2, true}, {"moves", longest(), true}},
        .marks = {"ko"},
        .rules =
            "Take turns to place a stone, or pass. A chain with no empty neighbour is captured. "
            "You may not leave your own chain so, or make a board that there has been before. "
            "After two passes, or twice as many moves as there are points, each player scores "
            "their stones and the empty points that only they surround. White adds the komi.",
        .stones_stay = true,
        .repetition = "forbidden",
        .history = longest(),
        .look = "crossings",
        .hidden = {"passes", "moves"}};
  }

  Position initial() const { return {}; }

  Stone at(const Position& p, Square point) const { return p.stones[point]; }
  Player player(const Position& p) const { return p.mover; }

  void annotate(const Position& p, Board& board) const {
    board.set_counter(kPasses, p.passes);
    board.set_counter(kMoves, p.played);
    if (!p.ko.empty()) board.mark(0, *p.ko.begin());
  }

  Position setup(const Board& board, Player mover) const {
    Position p = {.stones = Grid<19>::from(board), .mover = mover};
    p.passes = board.counter(kPasses);
    p.played = board.counter(kMoves);
    if (const auto ko = board.marked_square(0)) p.ko.add(*ko);
    count_liberties(p, board_.without(plainly_safe(p)));
    return p;
  }

  Result result(const Position& p) const {
    if (p.passes < 2 && p.played < longest()) return Result::kNone;
    const int lead = score(p, Player::kFirst) - score(p, Player::kSecond);
    return lead == komi ? Result::kDraw : win_for(lead > komi ? Player::kFirst : Player::kSecond);
  }

  std::string ending(const Position& /*position*/) const {
    return "The board is counted, and White adds the komi.";
  }

  Position identity(const Position& p) const { return {p.stones}; }

  // A stone needs an empty neighbour, a friend with another liberty, or a chain to capture.
  void moves(const Position& p, MoveList& list) const {
    const Points empty = empty_points(p);
    const Points friends = p.stones.where(Stone(p.mover));
    const Points support = empty | friends.without(p.atari) | p.atari.without(friends);
    list.place_each(((support + kOrthogonal) & empty).without(p.ko));
    list.named("pass");
  }

  void play(Position& p, Move move) const {
    p.ko = {};
    p.passes = move.is_place() ? 0 : p.passes + 1;
    if (move.is_place()) place(p, move.to);
    ++p.played;
    p.mover = other(p.mover);
  }

  // Stones, and the empty points from which no stone of the opponent's can be reached.
  int score(const Position& p, Player side) const {
    const Points empty = empty_points(p);
    const auto reach = [&](Player player) { return spread(p.stones.where(Stone(player)), empty); };
    return reach(side).without(reach(other(side))).size();
  }

 private:
  int longest() const { return 2 * size * size; }
  Points empty_points(const Position& p) const { return p.stones.where(Stone()) & board_; }

  // The chains in which one stone alone has two liberties.
  Points plainly_safe(const Position& p) const {
    const Points empty = empty_points(p);
    Points once;
    Points twice;
    for (const Offset way : kOrthogonal) {
      twice |= once & (empty + way);
      once |= empty + way;
    }
    const Points black = p.stones.where(Stone(Player::kFirst));
    const Points white = board_.without(empty | black);
    return spread(twice & black, black) | spread(twice & white, white);
  }

  // The points, and those that can be reached from them through `within`.
  static Points spread(Points area, const Points& within) {
    for (Points front = area; !front.empty(); area |= front)
      front = ((front + kOrthogonal) & within).without(area);
    return area;
  }

  // Brings `atari` up to date for the chains on these points.
  void count_liberties(Position& p, const Points& points) const {
    const Points empty = empty_points(p);
    const Points black = p.stones.where(Stone(Player::kFirst));
    const Points white = board_.without(empty | black);
    for (Points left = points & (black | white); !left.empty();) {
      const Square first = *left.begin();
      const Points& same = black.contains(first) ? black : white;
      Points chain = Points().add(first);
      bool safe = false;
      for (Points before; chain != before && (!safe || !(chain & p.atari).empty());) {
        const Points around = (before = chain) + kOrthogonal;
        safe = (around & empty).size() > 1;
        chain |= around & same;
      }
      p.atari = safe ? p.atari.without(chain) : p.atari | chain;
      left = left.without(chain);
    }
  }

  static void capture(Position& p, Square point, Points& taken) {
    if (!p.stones.holds(point, Stone(other(p.mover)))) return;
    p.stones[point] = Stone();
    taken.add(point);
    for (const Offset way : kOrthogonal) capture(p, point + way, taken);
  }

  void place(Position& p, Square point) const {
    p.stones[point] = Stone(p.mover);
    Points taken;
    bool alone = true;
    for (const Offset way : kOrthogonal) {
      alone &= !p.stones.holds(point + way, Stone(p.mover));
      if (p.atari.contains(point + way)) capture(p, point + way, taken);
    }
    p.atari = p.atari.without(taken);
    const Points changed = Points(taken).add(point);
    count_liberties(p, changed | (changed + kOrthogonal));
    if (alone && taken.size() == 1 && p.atari.contains(point)) p.ko = taken;
  }

  Points board_ = Points::of(Squares(size, size));
};

STONEZERO_GAME(Go)
