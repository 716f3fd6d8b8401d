#include "env/notation.h"

#include "core/error.h"

namespace stonezero {

std::string square_name(int square) {
  return {static_cast<char>('a' + (square % 8)), static_cast<char>('1' + (square / 8))};
}

std::optional<int> parse_square(std::string_view text, const GameInfo& info) {
  const std::string name = lower(text);
  if (name.size() != 2) return std::nullopt;
  const int file = name[0] - 'a';
  const int rank = name[1] - '1';
  if (file < 0 || file >= info.files || rank < 0 || rank >= info.ranks) return std::nullopt;
  return (8 * rank) + file;
}

std::vector<std::string_view> position_fields(std::string_view text,
                                              const std::vector<std::string_view>& names) {
  auto fields = words(text);
  if (fields.size() != names.size()) {
    throw InputError("expected {} fields ({}), found {}", names.size(), join(names, "; "),
                     fields.size());
  }
  return fields;
}

std::vector<Bitboard> parse_board(std::string_view text, std::string_view letters,
                                  const GameInfo& info) {
  const auto rows = split(text, '/');
  if (std::ssize(rows) != info.ranks) {
    throw InputError("board: expected {} ranks, found {}", info.ranks, rows.size());
  }
  std::vector<Bitboard> boards(letters.size());
  int rank = info.ranks;
  for (const std::string_view row : rows) {
    --rank;
    int64_t file = 0;
    for (const char letter : row) {
      if (letter >= '1' && letter <= '9') {
        file += letter - '0';
        continue;
      }
      const size_t kind = letters.find(letter);
      if (kind == std::string_view::npos) {
        throw InputError("board: unknown letter {} on rank {}; the stones are {}",
                         quote({&letter, 1}), rank + 1, join(letters, ", "));
      }
      if (file < info.files) boards[kind] |= bit((8 * rank) + static_cast<int>(file));
      ++file;
    }
    if (file != info.files) {
      throw InputError("board: rank {} has {} squares, expected {}", rank + 1, file, info.files);
    }
  }
  return boards;
}

std::string board_text(std::span<const Bitboard> boards, std::string_view letters,
                       const GameInfo& info) {
  std::string text;
  for (int rank = info.ranks - 1; rank >= 0; --rank) {
    for (int file = 0; file < info.files; ++file) {
      size_t kind = 0;
      while (kind < boards.size() && !has(boards[kind], (8 * rank) + file)) ++kind;
      if (kind < boards.size()) {
        text += letters[kind];
      } else if (!text.empty() && text.back() >= '1' && text.back() <= '8') {
        ++text.back();
      } else {
        text += '1';
      }
    }
    if (rank > 0) text += '/';
  }
  return text;
}

Player parse_side(std::string_view text, std::string_view letters) {
  const size_t side = text.size() == 1 ? letters.find(lower(text)) : std::string_view::npos;
  if (side == std::string_view::npos) {
    throw InputError("side to move: expected {}, found {}", join(letters, " or "), quote(text));
  }
  return static_cast<Player>(side);
}

}  // namespace stonezero
