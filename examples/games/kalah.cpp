// Kalah, with six pits a side and four seeds in each. South has the pits b1 to g1 and the store h1,
// and North has g2 to b2 and the store a2.
#include <stonezero/game.h>

using namespace stonezero;

struct Kalah {
  static constexpr int kSeeds = 48;

  struct Position {
    std::array<std::uint8_t, 14> seeds{};  // in the order of sowing, from South's first pit
    Player mover = Player::kFirst;
  };

  Description describe() const {
    return {.name = "kalah",
            .players = {"South", "North"},
            .colours = {"gold", "green"},
            .files = 8,
            .ranks = 2,
            .holes = {{0, 0}, {7, 1}},
            .rules =
                "Empty one of your six pits, and sow its seeds one by one anticlockwise, into your "
                "own store on your right but not your opponent's. If the last falls in your store, "
                "move again. If it falls in an empty pit of yours and the pit opposite has seeds, "
                "it goes to your store with them. When either side's pits are empty, the other "
                "stores what is left on theirs, and the fuller store wins.",
            .repeats = false,
            .most_count = kSeeds,
            .look = "pits",
            .places = {{{0, 1}, 0, 0.5, 2}, {{7, 0}, 7, 0.5, 2}}};
  }

  Position initial() const { return {{4, 4, 4, 4, 4, 4, 0, 4, 4, 4, 4, 4, 4, 0}}; }

  Stone at(const Position& /*position*/, Square /*square*/) const { return {}; }
  Player player(const Position& p) const { return p.mover; }

  void annotate(const Position& p, Board& board) const {
    for (int pit = 0; pit < 14; ++pit) board.set_count(square_of(pit), p.seeds[pit]);
  }

  Position setup(const Board& board, Player mover) const {
    Position p = {{}, mover};
    for (int pit = 0; pit < 14; ++pit) p.seeds[pit] = board.count(square_of(pit));
    return p;
  }

  std::string validate(const Position& p) const {
    return held(p, Player::kFirst) + held(p, Player::kSecond) > kSeeds ? "there are over 48 seeds"
                                                                       : "";
  }

  Result result(const Position& p) const {
    if (!is_over(p)) return Result::kNone;
    const int lead = held(p, p.mover) - held(p, other(p.mover));
    return lead == 0 ? Result::kDraw : win_for(lead > 0 ? p.mover : other(p.mover));
  }

  void moves(const Position& p, MoveList& list) const {
    for (int pit = store(p.mover) - 6; pit < store(p.mover); ++pit) {
      if (p.seeds[pit] > 0) list.place(square_of(pit));
    }
  }

  Position play(Position p, Move move) const {
    int pit = move.to.rank == 0 ? move.to.file - 1 : 13 - move.to.file;
    for (int hand = std::exchange(p.seeds[pit], 0); hand > 0; --hand) {
      pit = (pit + (pit + 1 == store(other(p.mover)) ? 2 : 1)) % 14;
      ++p.seeds[pit];
    }
    const bool own_pit = pit / 7 == index(p.mover) && pit != store(p.mover);
    if (own_pit && p.seeds[pit] == 1 && p.seeds[12 - pit] > 0) {
      p.seeds[store(p.mover)] +=
          std::exchange(p.seeds[pit], 0) + std::exchange(p.seeds[12 - pit], 0);
    }
    if (pit != store(p.mover)) p.mover = other(p.mover);
    if (!is_over(p)) return p;
    Position end = {{}, p.mover};
    for (const Player side : {Player::kFirst, Player::kSecond})
      end.seeds[store(side)] = held(p, side);
    return end;
  }

  int score(const Position& p, Player side) const { return p.seeds[store(side)]; }
  int heuristic(const Position& p) const {
    return 100 * (score(p, p.mover) - score(p, other(p.mover)));
  }
  std::string ending(const Position& /*position*/) const { return "One side's pits ran empty."; }

 private:
  static int store(Player side) { return (7 * index(side)) + 6; }
  static Square square_of(int pit) { return pit < 7 ? Square{pit + 1, 0} : Square{13 - pit, 1}; }

  // In the side's pits and store.
  static int held(const Position& p, Player side) {
    int total = 0;
    for (int pit = store(side) - 6; pit <= store(side); ++pit) total += p.seeds[pit];
    return total;
  }
  bool is_over(const Position& p) const {
    const auto is_bare = [&](Player side) { return held(p, side) == score(p, side); };
    return is_bare(Player::kFirst) || is_bare(Player::kSecond);
  }
};

STONEZERO_GAME(Kalah)
