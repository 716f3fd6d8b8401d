#include "agent/arena/move_list.h"

#include <algorithm>

namespace stonezero {
namespace {

constexpr size_t kLargestMoveList = 1 << 20;

std::optional<Result> written_result(std::string_view word) {
  if (word == "1-0") return Result::kFirstWins;
  if (word == "0-1") return Result::kSecondWins;
  if (word == "1/2-1/2" || word == "½-½") return Result::kDraw;
  return word == "*" ? std::optional(Result::kNone) : std::nullopt;
}

// Without a number such as "12." or "12)" before it, and a remark such as "!?" after it.
std::string_view bare_move(std::string_view word) {
  const size_t digits = std::min(word.find_first_not_of("0123456789"), word.size());
  const size_t start = std::min(word.find_first_not_of(".):", digits), word.size());
  if (start > digits) word.remove_prefix(start);
  return word.substr(0, word.find_last_not_of("!?+#.") + 1);
}

class MoveReader {
 public:
  explicit MoveReader(const Game& game) : game_(&game), state_(game.initial_state()) {
    record_.players.assign(game.info().player_names().begin(), game.info().player_names().end());
    record_.start = state_;
  }

  // A game's own moves may look like anything, so the word is first tried as it stands.
  void read(std::string_view word) {
    if (try_move(word)) return;
    if (const size_t mark = word.find_first_of(",;"); mark != std::string_view::npos) {
      for (const std::string_view part : split(word, word[mark])) read(part);
    } else if (const auto result = written_result(word);
               result && !said_ && game_->info().seats == 2) {
      said_ = result;
    } else if (const std::string_view move = bare_move(word); !move.empty() && !try_move(move)) {
      if (said_ || game_->status(state_).over()) {
        throw InputError("{} comes after the end of the game", quote(word));
      }
      throw InputError("{} is not a legal move of {} at position {}, where one is written as {}",
                       quote(move), game_->info().name, game_->text(state_),
                       game_->legal_moves(state_)[0]);
    }
  }

  GameRecord finish() {
    if (record_.actions.empty()) throw InputError("it holds no record and no move");
    record_.result = game_->status(state_).result;
    const Result said = said_.value_or(Result::kNone);
    if (said == Result::kNone || said == record_.result) return record_;
    if (record_.result != Result::kNone) {
      throw InputError("its result is {}, but its moves give {}", result_name(said),
                       result_name(record_.result));
    }
    record_.result = said;
    record_.ending = said == Result::kDraw ? "agreement" : "resignation";
    return record_;
  }

 private:
  bool try_move(std::string_view move) {
    const std::vector<Action> legal = game_->legal_actions(state_);
    const auto found = std::ranges::find(
        legal, lower(move), [&](Action action) { return lower(game_->move_text(state_, action)); });
    if (said_ || found == legal.end()) return false;
    if (record_.actions.size() == game_->info().longest_game()) {
      throw InputError("a game may have at most {} moves", record_.actions.size());
    }
    record_.actions.push_back(*found);
    state_ = game_->after(state_, *found);
    return true;
  }

  const Game* game_;
  State state_;
  GameRecord record_;
  std::optional<Result> said_;
};

}  // namespace

bool is_move_list(std::string_view text) {
  text = trim(text);
  const bool sgf = text.starts_with('(') && trim(text.substr(1)).starts_with(';');
  const bool pgn = text.size() > 1 && text[0] == '[' && text[1] >= 'A' && text[1] <= 'Z';
  if (sgf || pgn) {
    throw InputError("it is in {}, which StoneZero does not read; give its moves as a plain list",
                     sgf ? "SGF" : "PGN");
  }
  return !text.empty() && text[0] != '[' && text.find_first_of("{\"") == std::string_view::npos;
}

GameRecord read_move_list(const Game& game, std::string_view text) {
  if (text.size() > kLargestMoveList) {
    throw InputError("a list of moves may have at most {} bytes", kLargestMoveList);
  }
  MoveReader reader(game);
  const char line_end = text.find('\n') == std::string_view::npos ? '\r' : '\n';
  for (int number = 1; const std::string_view line : split(text, line_end)) {
    try {
      for (const std::string_view word : words(line)) {
        if (word.starts_with('#') || word.starts_with("//") || word.starts_with("```")) break;
        reader.read(word);
      }
    } catch (const InputError& error) {
      throw InputError("line {}: {}", number, error.what());
    }
    ++number;
  }
  return reader.finish();
}

}  // namespace stonezero
