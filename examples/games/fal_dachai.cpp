// Fal Dachai with its usual rules, written plainly: the start for variants of your own.
#include <stonezero/game.h>

using namespace stonezero;

struct PlainFalDachai {
  static constexpr int kStones = 8;  // of each colour
  static constexpr int kHomeToWin = 3;
  static constexpr Square kNoChain = {-1, -1};
  static constexpr std::array kPlayers = {Player::kFirst, Player::kSecond};
  enum Counters : std::uint8_t { kHand, kBank, kHome };
  enum Marks : std::uint8_t { kChain };

  // A colour's stones that are off the board.
  struct Reserve {
    int hand = 3;
    int bank = 0;
    int home = 0;
  };

  struct Position {
    Grid<7> stones;
    Player mover = Player::kFirst;
    std::array<Reserve, 2> reserves{};
    Square chain = kNoChain;  // the stone that has just taken, and can take again
  };

  Description describe() const {
    return {.name = "plain-fal-dachai",
            .title = "Plain Fal Dachai",
            .players = {"Red", "White"},
            .files = 7,
            .ranks = 7,
            .counters = {{"hand", kStones}, {"bank", kStones}, {"home", kHomeToWin}},
            .marks = {"chain"},
            .steps = offsets(kKnightMoves, kEightWays),
            .named_moves = {"stop", "pass"},
            .turn_limit = 200,
            .rules =
                "On your turn, place a stone from your hand, move one like a knight, or hop over "
                "an adjacent opposing stone, which goes to the bank. You may go on hopping with "
                "the same stone. One that hops off the board goes home. A pass returns your banked "
                "stones to your hand. You win with three stones home, or when your opponent has "
                "none on the board."};
  }

  Position initial() const {
    Position p;
    for (int file = 1; file <= 5; ++file) {
      p.stones[{file, 1}] = Stone(Player::kFirst);
      p.stones[{file, 5}] = Stone(Player::kSecond);
    }
    return p;
  }

  Player player(const Position& p) const { return p.mover; }

  // With takes in all eight directions, a player who has a stone on the board always has a move.
  Result result(const Position& p) const {
    for (const Player side : kPlayers) {
      if (p.reserves[index(side)].home == kHomeToWin) return win_for(side);
    }
    if (on_board(p, Player::kFirst) + on_board(p, Player::kSecond) == 0) return Result::kDraw;
    for (const Player side : kPlayers) {
      if (on_board(p, side) == 0) return win_for(other(side));
    }
    return Result::kNone;
  }

  // A take is a step onto the stone that is taken, since the landing square may be off the board.
  void moves(const Position& p, MoveList& list) const {
    if (p.chain != kNoChain) {
      takes(p, p.chain, list);
      list.named("stop");
      return;
    }
    const Reserve& reserve = p.reserves[index(p.mover)];
    for (const Square square : p.stones.squares()) {
      if (p.stones[square].empty() && reserve.hand > 0) list.place(square);
      if (!p.stones[square].belongs_to(p.mover)) continue;
      for (const Offset way : kKnightMoves) {
        if (p.stones.holds(square + way, Stone())) list.step(square, square + way);
      }
      takes(p, square, list);
    }
    if (reserve.bank > 0) list.named("pass");
  }

  Position play(Position p, Move move) const {
    Reserve& reserve = p.reserves[index(p.mover)];
    p.chain = kNoChain;
    if (move.is("pass")) {
      reserve.hand += reserve.bank;
      reserve.bank = 0;
    } else if (move.is_place()) {
      p.stones[move.to] = Stone(p.mover);
      --reserve.hand;
    } else if (is_take(p, move)) {
      p.stones[move.from] = p.stones[move.to] = Stone();
      ++p.reserves[index(other(p.mover))].bank;
      if (p.stones.contains(landing(move))) {
        p.stones[landing(move)] = Stone(p.mover);
        if (can_take(p, landing(move))) p.chain = landing(move);
      } else {
        ++reserve.home;
      }
    } else if (move.is_step()) {
      std::swap(p.stones[move.from], p.stones[move.to]);
    }
    if (p.chain == kNoChain) p.mover = other(p.mover);
    return p;
  }

  // The position as a board with counters and marks, and back.

  Stone at(const Position& p, Square square) const { return p.stones[square]; }

  void annotate(const Position& p, Board& board) const {
    for (const Player side : kPlayers) {
      board.set_counter(kHand, side, p.reserves[index(side)].hand);
      board.set_counter(kBank, side, p.reserves[index(side)].bank);
      board.set_counter(kHome, side, p.reserves[index(side)].home);
    }
    if (p.chain != kNoChain) board.mark(kChain, p.chain);
  }

  Position setup(const Board& board, Player mover) const {
    Position p = {Grid<7>::from(board), mover};
    for (const Player side : kPlayers) {
      p.reserves[index(side)] = {board.counter(kHand, side), board.counter(kBank, side),
                                 board.counter(kHome, side)};
    }
    p.chain = board.marked_square(kChain).value_or(kNoChain);
    return p;
  }

  // What is wrong with a position that someone typed.
  std::string validate(const Position& p) const {
    for (const Player side : kPlayers) {
      const auto [hand, bank, home] = p.reserves[index(side)];
      if (on_board(p, side) + hand + bank + home == kStones) continue;
      return name(side) + "'s hand,bank,home: the stones must add up to " + std::to_string(kStones);
    }
    if (p.reserves[0].home == kHomeToWin && p.reserves[1].home == kHomeToWin) {
      return "home: both players have won";
    }
    if (p.chain == kNoChain) return "";
    if (p.stones[p.chain].belongs_to(p.mover) && can_take(p, p.chain)) return "";
    return "chain square: it must hold a stone of the mover's with a take to make";
  }

  // How moves and endings are written and drawn.

  std::string move_text(const Position& p, Move move) const {
    if (move.is_place()) return "@" + square_name(move.to);
    if (!move.is_step()) return std::string(move.name);
    return square_name(move.from) + (is_take(p, move) ? "x" : "") + square_name(move.to);
  }

  Path path(const Position& p, Move move) const {
    if (move.is_place()) return {.from_hand = true, .to = move.to};
    if (is_take(p, move)) return {.from = move.from, .over = move.to, .to = landing(move)};
    return move.is_step() ? Path{.from = move.from, .to = move.to} : Path{};
  }

  std::string ending(const Position& p) const {
    if (result(p) == Result::kDraw) return "The board is empty.";
    const Player winner = result(p) == Result::kFirstWins ? Player::kFirst : Player::kSecond;
    if (p.reserves[index(winner)].home == kHomeToWin) return name(winner) + " has gone home.";
    return name(other(winner)) + " has no stone on the board.";
  }

  // For training and for alphabeta: the mover's lead.

  int heuristic(const Position& p) const { return worth(p, p.mover) - worth(p, other(p.mover)); }
  float margin(const Position& p) const {
    const auto lead = static_cast<float>(heuristic(p));
    return lead / (std::abs(lead) + 1200);
  }

 private:
  static std::string name(Player side) { return side == Player::kFirst ? "Red" : "White"; }
  static int on_board(const Position& p, Player side) { return p.stones.count(Stone(side)); }
  static Square landing(Move take) { return take.to + (take.to - take.from); }
  static bool is_take(const Position& p, Move move) {
    return move.is_step() && !p.stones[move.to].empty();
  }

  static void takes(const Position& p, Square from, MoveList& list) {
    for (const Offset way : kEightWays) {
      const Square behind = from + way * 2;
      const bool room = !p.stones.contains(behind) || p.stones[behind].empty();
      if (room && p.stones.holds(from + way, Stone(other(p.mover)))) list.step(from, from + way);
    }
  }

  static bool can_take(const Position& p, Square from) {
    MoveList list;
    takes(p, from, list);
    return !list.empty();
  }

  static int worth(const Position& p, Player side) {
    const auto [hand, bank, home] = p.reserves[index(side)];
    return (100 * on_board(p, side)) + (75 * hand) + (35 * bank) + (400 * home);
  }
};

STONEZERO_GAME(PlainFalDachai)
