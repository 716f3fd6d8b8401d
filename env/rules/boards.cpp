#include "env/rules/boards.h"

#include <algorithm>
#include <cstring>

#include "env/rules/description.h"

namespace stonezero {

char stone_letter(const contract::Description& game, uint8_t code) {
  const auto kind = static_cast<uint8_t>(abi::kStoneParts.kinds[code]);
  if (kind >= game.kinds.size()) return 0;
  const std::string& letters = game.kinds[kind].letters;
  const int owner = abi::kStoneParts.owners[code];
  if (letters.size() == 1) return owner == kNobody ? letters[0] : '\0';
  return owner < game.seats && letters[owner] != kNoLetter ? letters[owner] : '\0';
}

void map_squares(const abi::Board& board, std::span<const uint16_t> images, abi::Board& out) {
  std::memcpy(&out, &board, offsetof(abi::Board, stones));
  out.layers = board.layers;
  out.players = board.players;
  if (board.players > 2)
    std::memcpy(out.later_counters, board.later_counters, sizeof out.later_counters);
  for (size_t square = 0; square < images.size(); ++square) {
    out.stones[images[square]] = board.stones[square];
    out.marks[images[square]] = board.marks[square];
  }
  for (int layer = 0; layer < board.layers; ++layer) {
    for (size_t square = 0; square < images.size(); ++square) {
      out.piles[layer][images[square]] = board.piles[layer][square];
    }
  }
}

void pass_round(const contract::Description& game, int seats_on, abi::Board& board) {
  const size_t squares = static_cast<size_t>(board.files) * board.ranks;
  for (int depth = 0; depth < std::max(board.layers, 1); ++depth) {
    for (uint8_t& code : std::span(depth == 0 ? board.stones : board.piles[depth], squares)) {
      const int owner = abi::kStoneParts.owners[code];
      if (owner == kNobody) continue;
      code = stone_code(abi::kStoneParts.kinds[code], (owner + seats_on) % game.seats);
    }
  }
  for (size_t i = 0; i < game.counters.size(); ++i) {
    if (game.counters[i].shared) continue;
    std::array<int32_t, abi::kMostPlayers> passed{};
    for (int seat = 0; seat < game.seats; ++seat) {
      passed[(seat + seats_on) % game.seats] = counter_of(board, i, seat);
    }
    for (int seat = 0; seat < game.seats; ++seat) counter_of(board, i, seat) = passed[seat];
  }
}

bool same_board(const abi::Board& a, const abi::Board& b) {
  const size_t squares = static_cast<size_t>(a.files) * a.ranks;
  for (int layer = 0; layer < a.layers; ++layer) {
    if (std::memcmp(a.piles[layer], b.piles[layer], squares) != 0) return false;
  }
  if (a.players > 2 &&
      std::memcmp(a.later_counters, b.later_counters, sizeof a.later_counters) != 0) {
    return false;
  }
  return a.turns == b.turns && std::memcmp(a.counters, b.counters, sizeof a.counters) == 0 &&
         std::memcmp(a.stones, b.stones, squares) == 0 &&
         std::memcmp(a.marks, b.marks, squares) == 0;
}

}  // namespace stonezero
