// 2048, a solo game whose payoff is its score.
#include <stonezero/game.h>

using namespace stonezero;

struct Game2048 {
  static constexpr int kLargest = 17;  // no board can hold more than 2 to this power
  static constexpr std::array kSlides = {"up", "right", "down", "left"};
  enum Counters : std::uint8_t { kPoints, kDue };

  struct Position {
    std::array<std::uint8_t, 16> tiles{};  // rank by rank: powers of 2, and 0 for none
    std::int32_t points = 0;
    std::int32_t due = 0;  // tiles that are yet to appear
  };

  Description describe() const {
    const std::array colours = {"#f1e8da", "#eedcb8", "#f0ae72", "#ee8f55", "#e8704f", "#d94a2e",
                                "#ecd27a", "#e9c758", "#e5ba38", "#dfaa1c", "#d49500", "#3f3a33"};
    std::vector<Kind> kinds;
    for (int power = 1; power <= kLargest; ++power) {
      const std::string number = std::to_string(1 << power);
      kinds.push_back({.name = "tile-" + number,
                       .letters = {static_cast<char>('a' + power - 1)},
                       .symbol = number,
                       .figure = "tile",
                       .colour = colours[std::min<std::size_t>(power, colours.size()) - 1]});
    }
    return {.name = "2048",
            .players = {"Player"},
            .files = 4,
            .ranks = 4,
            .kinds = kinds,
            .counters = {{"points", 4'000'000, /*shared=*/true}, {"due", 2, /*shared=*/true}},
            .named_moves = {kSlides.begin(), kSlides.end()},
            .named_ways = {{0, 1}, {1, 0}, {0, -1}, {-1, 0}},
            .most_moves = 32,
            .rules =
                "Slide all the tiles one way. Two equal tiles that meet become one of twice the "
                "number, which is added to your score. Then a 2 appears on an empty square, or one "
                "time in ten a 4. The game ends when nothing can slide.",
            .repeats = false,
            .look = "lined",
            .ground = "#cdbfb0",
            .hidden = {"points", "due"}};
  }

  Position initial() const { return {.due = 2}; }
  Player player(const Position& /*position*/) const { return Player::kFirst; }
  int score(const Position& p, Player /*side*/) const { return p.points; }

  Stone at(const Position& p, Square square) const {
    const int power = p.tiles[(4 * square.rank) + square.file];
    return power == 0 ? Stone() : Stone::neutral(power - 1);
  }

  void annotate(const Position& p, Board& board) const {
    board.set_counter(kPoints, p.points);
    board.set_counter(kDue, p.due);
  }

  Position setup(const Board& board, Player /*mover*/) const {
    Position p = {.points = board.counter(kPoints), .due = board.counter(kDue)};
    for (int square = 0; square < 16; ++square)
      p.tiles[square] = board[{square % 4, square / 4}].kind() + 1;
    return p;
  }

  std::string validate(const Position& p) const {
    const auto empty = std::ranges::count(p.tiles, 0);
    if (empty < p.due) return "the tiles that are due have no room";
    return empty == 16 && p.due == 0 ? "there is no tile" : "";
  }

  Result result(const Position& p) const {
    return p.due == 0 && open_slides(p) == 0 ? Result::kOver : Result::kNone;
  }

  // An outcome is twice its square's number, and one more for a 4.
  void chances(const Position& p, ChanceList& list) const {
    if (p.due == 0) return;
    for (unsigned empty = zeros(std::bit_cast<Words>(p.tiles)); empty != 0; empty &= empty - 1) {
      list.add(2 * std::countr_zero(empty), 9);
      list.add((2 * std::countr_zero(empty)) + 1, 1);
    }
  }

  std::string outcome_text(const Position& /*position*/, int outcome) const {
    return square_name({outcome / 2 % 4, outcome / 8}) + (outcome % 2 == 0 ? "=2" : "=4");
  }

  void moves(const Position& p, MoveList& list) const {
    const unsigned open = open_slides(p);
    for (int way = 0; way < 4; ++way) {
      if ((open >> way & 1) != 0) list.named(kSlides[way]);
    }
  }

  void play(Position& p, Move move) const {
    if (move.is_outcome()) {
      p.tiles[move.outcome / 2] = 1 + (move.outcome % 2);
      --p.due;
      return;
    }
    // The square that each line slides toward, and the step from there along the line.
    const bool upright = move.is("up") || move.is("down");
    const bool far = move.is("up") || move.is("right");
    const int along = upright ? 4 : 1;
    for (int line = 0; line < 4; ++line) {
      slide(p, (line * (upright ? 1 : 4)) + (far ? 3 * along : 0), far ? -along : along);
    }
    p.due = 1;
  }

  std::string ending(const Position& /*position*/) const { return "No tile can slide."; }

 private:
  using Words = std::array<std::uint64_t, 2>;  // a byte to a square

  // A bit for each byte that is 0. None is over 127.
  static unsigned zeros(const Words& words) {
    unsigned bits = 0;
    for (int half = 0; half < 2; ++half) {
      const std::uint64_t tops = ~(words[half] + 0x7F7F7F7F7F7F7F7F) & 0x8080808080808080;
      bits |= static_cast<unsigned>(tops * 0x0002040810204081 >> 56) << (8 * half);
    }
    return bits;
  }

  // A bit for each of kSlides.
  static unsigned open_slides(const Position& p) {
    constexpr unsigned kNotLastFile = 0x7777;
    const auto [low, high] = std::bit_cast<Words>(p.tiles);
    const unsigned empty = zeros({low, high});
    const unsigned full = 0xFFFF ^ empty;
    const unsigned in_file = zeros({low ^ (low >> 32 | high << 32), high ^ high >> 32}) & full;
    const unsigned in_rank = zeros({low ^ low >> 8, high ^ high >> 8}) & full & kNotLastFile;
    const std::array ways = {
        in_file | (full & empty >> 4), in_rank | (full & empty >> 1 & kNotLastFile),
        in_file | (empty & full >> 4), in_rank | (empty & full >> 1 & kNotLastFile)};
    unsigned open = 0;
    for (int way = 0; way < 4; ++way) open |= (ways[way] != 0 ? 1U : 0U) << way;
    return open;
  }

  // The line is held a byte to a tile, so that closing a gap is a shift.
  static void slide(Position& p, int first, int step) {
    std::uint32_t line = 0;
    for (int i = 3; i >= 0; --i) {
      const std::uint32_t tile = p.tiles[first + (i * step)];
      line = tile == 0 ? line : line << 8 | tile;
    }
    for (int i = 0; i < 4; ++i) {
      const int tile = static_cast<int>(line & 255);
      const int joined =
          tile != 0 && tile < kLargest && tile == static_cast<int>(line >> 8 & 255) ? 1 : 0;
      p.tiles[first + (i * step)] = tile + joined;
      p.points += joined << (tile + 1);
      line >>= 8 << joined;
    }
  }
};

STONEZERO_GAME(Game2048)
