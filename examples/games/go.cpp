// Go, with area scoring, simple ko and no suicide. Stones that are left on the board are alive.
#include <stonezero/game.h>

#include <algorithm>

using namespace stonezero;

struct Go {
  struct Position {
    Grid<19> stones;  // a smaller board uses its near left corner
    Player mover = Player::kFirst;
    std::int8_t passes = 0;  // in a row
    std::int8_t ko_file = -1;
    std::int8_t ko_rank = -1;
    std::int8_t unused = 0;
    std::int16_t played = 0;
  };
  enum Counter : std::uint8_t { kPasses, kMoves };

  int size;
  double komi;

  explicit Go(Options& options)
      : size(options.number("size", 9, 3, 19)),
        komi(std::stoi(options.choice("komi", {"7.5", "6.5", "5.5", "0.5"})) + 0.5) {}

  Description describe() const {
    return {
        .name = "go",
        .files = size,
        .ranks = size,
        .counters = {{"passes", 2, true}, {"moves", longest(), true}},
        .marks = {"ko"},
        .rules =
            "Take turns to place a stone, or pass. A chain with no empty neighbour is captured. "
            "You may not leave your own chain so, or take back a single stone at once. After two "
            "passes, or twice as many moves as there are points, each player scores their stones "
            "and the empty points that only they surround. White adds the komi."};
  }

  Position initial() const { return {}; }

  Stone at(const Position& p, Square point) const { return p.stones[point]; }
  Player player(const Position& p) const { return p.mover; }

  void annotate(const Position& p, Board& board) const {
    board.set_counter(kPasses, p.passes);
    board.set_counter(kMoves, p.played);
    if (p.ko_file >= 0) board.mark(0, ko(p));
  }

  Position setup(const Board& board, Player mover) const {
    Position p = {Grid<19>::from(board), mover, static_cast<std::int8_t>(board.counter(kPasses))};
    p.played = static_cast<std::int16_t>(board.counter(kMoves));
    set_ko(p, board.marked_square(0).value_or(kNowhere));
    return p;
  }

  Result result(const Position& p) const {
    if (p.passes < 2 && p.played < longest()) return Result::kNone;
    const int lead = score(p, Player::kFirst) - score(p, Player::kSecond);
    return win_for(lead > komi ? Player::kFirst : Player::kSecond);
  }

  void moves(const Position& p, MoveList& list) const {
    const Points empty = empty_points(p);
    const Points beside_empty = beside(empty);
    for (const Square point : empty& beside_empty) list.place(point);
    Liberties liberties(p.stones, size);
    for (const Square point : empty.without(beside_empty)) {
      // It must join a chain of its own that has another liberty, or take one that has none.
      const auto lets_it_live = [&](Offset way) {
        const Square next = point + way;
        return Squares(size, size).contains(next) &&
               liberties.beyond(point, next) == p.stones[next].belongs_to(p.mover);
      };
      if (point != ko(p) && std::ranges::any_of(kOrthogonal, lets_it_live)) list.place(point);
    }
    list.named("pass");
  }

  Position play(Position p, Move move) const {
    set_ko(p, kNowhere);
    p.passes = static_cast<std::int8_t>(move.is_place() ? 0 : p.passes + 1);
    if (move.is_place()) place(p, move.to);
    ++p.played;
    p.mover = other(p.mover);
    return p;
  }

  // Stones, and the empty points from which no stone of the opponent's can be reached.
  int score(const Position& p, Player side) const {
    const Points empty = empty_points(p);
    const auto reach = [&](Player player) {
      Points area = p.stones.where(Stone(player));
      for (Points front = area; !front.empty(); area |= front)
        front = (beside(front) & empty).without(area);
      return area;
    };
    return reach(side).without(reach(other(side))).size();
  }

 private:
  using Points = SquareSet<19>;
  static constexpr Square kNowhere = {-1, -1};

  int longest() const { return 2 * size * size; }

  static Square ko(const Position& p) { return {p.ko_file, p.ko_rank}; }
  static void set_ko(Position& p, Square point) {
    p.ko_file = static_cast<std::int8_t>(point.file);
    p.ko_rank = static_cast<std::int8_t>(point.rank);
  }

  static Points beside(const Points& points) {
    return (points + Offset{1, 0}) | (points + Offset{-1, 0}) | (points + Offset{0, 1}) |
           (points + Offset{0, -1});
  }
  Points empty_points(const Position& p) const { return p.stones.where(Stone()) & board_; }

  // Asks of one position's chains whether they have a liberty other than a given point.
  class Liberties {
   public:
    Liberties(const Grid<19>& stones, int size) : stones_(&stones), board_(size, size) {}

    bool beyond(Square point, Square chain) {
      ++search_;
      return reaches_one(point, chain);
    }

   private:
    bool reaches_one(Square except, Square from) {
      seen_[from] = search_;
      for (const Offset way : kOrthogonal) {
        const Square next = from + way;
        if (board_.contains(next) && (*stones_)[next].empty() && next != except) return true;
      }
      return std::ranges::any_of(kOrthogonal, [&](Offset way) {
        const Square next = from + way;
        return stones_->holds(next, (*stones_)[from]) && seen_[next] != search_ &&
               reaches_one(except, next);
      });
    }

    const Grid<19>* stones_;
    Squares board_;
    Grid<19, 19, std::uint16_t> seen_;  // by which search
    std::uint16_t search_ = 0;
  };

  // Gives the number of stones.
  static int remove_chain(Grid<19>& stones, Square point, Stone stone) {
    if (!stones.holds(point, stone)) return 0;
    stones[point] = Stone();
    int removed = 1;
    for (const Offset way : kOrthogonal) removed += remove_chain(stones, point + way, stone);
    return removed;
  }

  void place(Position& p, Square point) const {
    const Stone theirs(other(p.mover));
    const bool surrounded = std::ranges::all_of(kOrthogonal, [&](Offset way) {
      return !Squares(size, size).contains(point + way) || p.stones[point + way] == theirs;
    });
    Liberties liberties(p.stones, size);
    int taken = 0;
    for (const Offset way : kOrthogonal) {
      if (!p.stones.holds(point + way, theirs) || liberties.beyond(point, point + way)) continue;
      taken += remove_chain(p.stones, point + way, theirs);
      set_ko(p, surrounded && taken == 1 ? point + way : kNowhere);
    }
    p.stones[point] = Stone(p.mover);
  }

  Points board_ = [this] {
    Points points;
    for (const Square point : Squares(size, size)) points.add(point);
    return points;
  }();
};

STONEZERO_GAME(Go)
