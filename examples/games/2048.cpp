// 2048, a solo game whose payoff is its score.
#include <stonezero/game.h>

using namespace stonezero;

struct Game2048 {
  static constexpr int kLargest = 17;  // no board can hold more than 2 to this power
  static constexpr std::array<std::string_view, 4> kSlides = {"up", "right", "down", "left"};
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
    static constexpr auto kTiles = [] {
      std::array<Stone, 256> tiles{};
      for (int power = 1; power <= kLargest; ++power) tiles[power] = Stone::neutral(power - 1);
      return tiles;
    }();
    return kTiles[p.tiles[((4U * square.rank) + square.file) % 16]];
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
    // Play cannot pass this sum, since just below it sixteen tiles must all differ.
    int sum = 4 * p.due;
    for (const int power : p.tiles) sum += 1 << power & ~1;
    if (sum >= 2 << kLargest) return "the tiles add up to more than any game can reach";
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
#pragma GCC unroll 4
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
    // The board is turned so that the slide is downward, and then turned back.
    const bool sideways = (bit_of(move.name[0]) & (bit_of('l') | bit_of('r'))) != 0;
    const bool back = (bit_of(move.name[0]) & (bit_of('u') | bit_of('r'))) != 0;
    Ranks ranks = flipped(transposed(std::bit_cast<Ranks>(p.tiles), sideways), back);
    p.points += slide_down(ranks);
    p.tiles = std::bit_cast<decltype(p.tiles)>(transposed(flipped(ranks, back), sideways));
    p.due = 1;
  }

  std::string ending(const Position& /*position*/) const { return "No tile can slide."; }

 private:
  using Words = std::array<std::uint64_t, 2>;  // a byte to a square
  using Ranks = std::array<std::uint32_t, 4>;  // likewise
  static constexpr std::uint32_t kOnes = 0x01010101;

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

  // A slide's way cannot be guessed, so these three serve to turn the board without a branch.
  static constexpr int bit_of(char letter) { return 1 << (letter - 'a'); }

  static Ranks transposed(Ranks ranks, bool wanted) {
    const auto exchange = [&](int low, int high, int shift, std::uint32_t mask) {
      const std::uint32_t differ = (ranks[low] >> shift ^ ranks[high]) & mask * wanted;
      ranks[low] ^= differ << shift;
      ranks[high] ^= differ;
    };
    exchange(0, 1, 8, 0x00FF00FF);
    exchange(2, 3, 8, 0x00FF00FF);
    exchange(0, 2, 16, 0x0000FFFF);
    exchange(1, 3, 16, 0x0000FFFF);
    return ranks;
  }

  static Ranks flipped(const Ranks& ranks, bool wanted) {
    const std::uint32_t mask = ~0U * wanted;
    const std::uint32_t outer = (ranks[0] ^ ranks[3]) & mask;
    const std::uint32_t inner = (ranks[1] ^ ranks[2]) & mask;
    return {ranks[0] ^ outer, ranks[1] ^ inner, ranks[2] ^ inner, ranks[3] ^ outer};
  }

  // 255 in each byte that is 0.
  static std::uint32_t blank(std::uint32_t rank) {
    return (~(rank + 0x7F7F7F7F) >> 7 & kOnes) * 255;
  }

  // In the mask's files, this rank's tile goes, and those above it move down.
  static void remove(Ranks& ranks, int rank, std::uint32_t mask) {
#pragma GCC unroll 3
    for (; rank < 3; ++rank) ranks[rank] ^= (ranks[rank] ^ ranks[rank + 1]) & mask;
    ranks[3] &= ~mask;
  }

  // All four files at once. Returns the points.
  static int slide_down(Ranks& ranks) {
#pragma GCC unroll 3
    for (int rank = 2; rank >= 0; --rank) remove(ranks, rank, blank(ranks[rank]));
    std::uint64_t made = 0;  // a file that joins on rank 0 cannot also on rank 2
#pragma GCC unroll 3
    for (int rank = 0; rank < 3; ++rank) {
      const std::uint32_t joined = blank(ranks[rank] ^ ranks[rank + 1]) & ~blank(ranks[rank]);
      ranks[rank] += joined & kOnes;
      remove(ranks, rank + 1, joined);
      made |= std::uint64_t{ranks[rank] & joined} << (rank % 2 * 32);
    }
    int points = 0;
#pragma GCC unroll 8
    for (int byte = 0; byte < 8; ++byte) points += 1 << (made >> (8 * byte) & 31) & ~1;
    return points;
  }
};

STONEZERO_GAME(Game2048)
