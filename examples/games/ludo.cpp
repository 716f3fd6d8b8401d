// Ludo, for two to four players. A move is a placement that picks the token to move.
#include <stonezero/game.h>

using namespace stonezero;

struct Ludo {
  // How far a token has come: from its yard, round the track, and up its own lane.
  static constexpr int kYard = 0;
  static constexpr int kLane = 52;
  static constexpr int kHome = 57;
  static constexpr std::array kColours = {"#eaa9a2", "#a6d4b0", "#f5e69b", "#a9c2ea"};

  struct Position {
    Grid<15> board;
    std::array<std::array<std::uint8_t, 4>, 4> tokens{};  // by seat, the furthest first
    std::uint8_t die = 0;                                 // 0 while it is to be rolled
    Player mover = Player::kFirst;
  };

  explicit Ludo(Options& options) : players_(options.number("players", 4, 2, 4)) {
    for (int arm = 0; arm < 4; ++arm) {
      for (int steps = kYard; steps <= kHome; ++steps) routes_[arm][steps] = on_arm(arm, steps);
    }
    if (players_ == 2) std::swap(routes_[1], routes_[2]);  // they sit opposite
  }

  Description describe() const {
    Description game = {
        .name = "ludo",
        .players = {"Red", "Green", "Yellow", "Blue"},
        .seats = players_,
        .files = 15,
        .ranks = 15,
        .kinds = {{"token"}},
        .counters = {{"die", 6, /*shared=*/true}},
        .most_moves = 6,
        .rules =
            "Roll the die, and move one token so far clockwise round the track, and at last up "
            "your "
            "own lane. A token leaves its yard only on a 6, and reaches home only by an exact "
            "roll. "
            "A 6 earns another roll. Landing on a lone token of another colour sends it back to "
            "its yard, and nobody may land on two. The first to bring all four home wins.",
        .most_count = 4,
        .look = "lined",
        .ground = "#f7f2e6"};
    Grid<15, 15, bool> cells;
    for (int seat = 0; seat < 4; ++seat) {
      for (int steps = kYard; steps <= kHome; ++steps) {
        cells[routes_[seat][steps]] = true;
        if (seat >= players_ || (steps > 1 && steps < kLane)) continue;
        game.tints.push_back({routes_[seat][steps], kColours[seat]});
      }
    }
    for (const Square square : Grid<15>::squares()) {
      if (!cells[square]) game.holes.push_back(square);
    }
    return game;
  }

  Position initial() const {
    Position p;
    for (int seat = 0; seat < players_; ++seat)
      p.board[routes_[seat][kYard]] = Stone(nth_player(seat));
    return p;
  }

  Stone at(const Position& p, Square square) const { return p.board[square]; }
  Player player(const Position& p) const { return p.mover; }

  void annotate(const Position& p, Board& board) const {
    for (int seat = 0; seat < players_; ++seat) {
      for (const int steps : p.tokens[seat]) {
        board.set_count(routes_[seat][steps], board.count(routes_[seat][steps]) + 1);
      }
    }
    board.set_counter(0, p.die);
  }

  Position setup(const Board& board, Player mover) const {
    Position p = {{}, {}, static_cast<std::uint8_t>(board.counter(0)), mover};
    for (int seat = 0; seat < players_; ++seat) {
      const Stone own(nth_player(seat));
      for (int steps = kHome, found = 0; steps > kYard; --steps) {
        const Square square = routes_[seat][steps];
        const int count = board[square] == own ? board.count(square) : 0;
        for (int i = 0; i < count && found < 4; ++i) p.tokens[seat][found++] = steps;
      }
      for (const int steps : p.tokens[seat]) p.board[routes_[seat][steps]] = own;
    }
    return p;
  }

  Result result(const Position& p) const {
    for (int seat = 0; seat < players_; ++seat) {
      if (p.tokens[seat][3] == kHome) return win_for(nth_player(seat));
    }
    return Result::kNone;
  }

  void chances(const Position& p, ChanceList& list) const {
    for (int face = 1; p.die == 0 && face <= 6; ++face) list.add(face);
  }

  void moves(const Position& p, MoveList& list) const {
    for (int last = -1; const int steps : p.tokens[index(p.mover)]) {
      if (std::exchange(last, steps) != steps && can_move(p, steps))
        list.place(own_square(p, steps));
    }
  }

  void play(Position& p, Move move) const {
    auto& own = p.tokens[index(p.mover)];
    if (move.is_outcome()) {
      p.die = move.outcome;
      if (std::ranges::any_of(own, [&](int steps) { return can_move(p, steps); })) return;
    } else {
      const int from = steps_to(p, move.to);
      const int to = target(p, from);
      const Square landing = own_square(p, to);
      if (captures(p, landing)) {
        const int seat = index(p.board[landing].owner());
        p.board[routes_[seat][kYard]] = p.board[landing];
        for (std::uint8_t& steps : p.tokens[seat])
          steps = routes_[seat][steps] == landing ? kYard : steps;
        std::ranges::sort(p.tokens[seat], std::ranges::greater());
      }
      *std::ranges::find(own, from) = to;
      std::ranges::sort(own, std::ranges::greater());
      if (std::ranges::count(own, from) == 0) p.board[move.to] = Stone();
      p.board[landing] = Stone(p.mover);
    }
    if (std::exchange(p.die, 0) != 6) p.mover = player_after(p.mover, players_);
  }

  Path path(const Position& p, Move move) const {
    return {.from = move.to, .to = own_square(p, target(p, steps_to(p, move.to)))};
  }
  std::string move_text(const Position& p, Move move) const {
    return square_name(move.to) + square_name(own_square(p, target(p, steps_to(p, move.to))));
  }
  std::string ending(const Position& /*position*/) const { return "All four tokens are home."; }

  // How far each player has come, round the table, and the tokens that could be taken.
  void features(const Position& p, Features& out) const {
    Grid<15, 15, bool> exposed;
    Player side = p.mover;
    for (int i = 0; i < players_; ++i, side = player_after(side, players_)) {
      int total = 0;
      for (const int steps : p.tokens[index(side)]) {
        total += steps == kYard ? 0 : steps + 12;
        for (int to = steps + 1; to < kLane && to <= (steps == kYard ? 1 : steps + 6); ++to) {
          const Square square = routes_[index(side)][to];
          exposed[square] |= !p.board[square].empty() && !p.board[square].belongs_to(side);
        }
      }
      out.one_of(total / 6, 48);
    }
    out.squares([&](Square square) { return exposed[square]; });
  }

 private:
  // The first arm is on the left, and each is a quarter turn clockwise from the last.
  static Square on_arm(int arm, int steps) {
    Square square = steps == kYard ? Square{3, 11} : Square{steps - kLane + 1, 7};
    if (steps > kYard && steps < kLane) {
      arm += (steps - 1) / 13;
      const int along = (steps - 1) % 13;
      square = along < 5 ? Square{along + 1, 8}
                         : Square{std::max(6, along - 4), std::min(14, along + 4)};
    }
    for (; arm > 0; --arm) square = {square.rank, 14 - square.file};
    return square;
  }

  Square own_square(const Position& p, int steps) const { return routes_[index(p.mover)][steps]; }
  int steps_to(const Position& p, Square square) const {
    return *std::ranges::find(p.tokens[index(p.mover)], square,
                              [&](int steps) { return own_square(p, steps); });
  }
  static int target(const Position& p, int steps) { return steps == kYard ? 1 : steps + p.die; }
  static bool captures(const Position& p, Square landing) {
    return !p.board[landing].empty() && !p.board[landing].belongs_to(p.mover);
  }

  bool can_move(const Position& p, int steps) const {
    if (steps == kYard ? p.die != 6 : steps + p.die > kHome) return false;
    const Square landing = own_square(p, target(p, steps));
    if (!captures(p, landing)) return true;
    const int seat = index(p.board[landing].owner());
    return std::ranges::count(p.tokens[seat], landing,
                              [&](int each) { return routes_[seat][each]; }) == 1;
  }

  int players_;
  std::array<std::array<Square, kHome + 1>, 4> routes_{};  // by seat
};

STONEZERO_GAME(Ludo)
