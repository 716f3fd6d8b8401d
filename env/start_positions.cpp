#include "env/start_positions.h"

#include <algorithm>

#include "core/os/files.h"

namespace stonezero {
namespace {

// A comment begins with a # at the start of the line or after a space.
std::string_view without_comment(std::string_view line) {
  for (size_t at = line.find('#'); at != std::string_view::npos; at = line.find('#', at + 1)) {
    if (at == 0 || trim(line.substr(at - 1, 1)).empty()) return line.substr(0, at);
  }
  return line;
}

State unfinished_position(const Game& game, std::string_view text) {
  State state = text == "startpos" ? game.initial_state() : game.parse(text);
  if (game.status(state).over()) throw InputError("the game is over in this position");
  return state;
}

}  // namespace

States decode_start_positions(const Game& game, std::string_view bytes) {
  const size_t most =
      std::min(kMaxStartPositions, kMaxStartPositionsBytes / game.info().state_bytes);
  const std::string_view text = utf8_text(bytes);
  const char line_end = text.find('\n') == std::string_view::npos ? '\r' : '\n';
  States states;
  // Not `split`: a file of nothing but line ends would take 16 times its size.
  for (size_t start = 0, number = 1; start < text.size(); ++number) {
    const size_t end = std::min(text.find(line_end, start), text.size());
    const auto line = trim(without_comment(text.substr(start, end - start)));
    start = end + 1;
    if (line.empty()) continue;
    try {
      if (states.size() == most) throw InputError("a file may hold at most {} positions", most);
      states.push_back(unfinished_position(game, line));
    } catch (const InputError& error) {
      throw InputError("line {}: {}", number, error.what());
    }
  }
  if (states.empty()) throw InputError("it holds no position; write one on each line");
  return states;
}

States load_start_positions(const Game& game, const std::filesystem::path& path) {
  return decode_file(path, kMaxStartPositionsBytes,
                     [&](std::string_view bytes) { return decode_start_positions(game, bytes); });
}

}  // namespace stonezero
