#include "agent/arena/record_file.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <sstream>

#include "agent/arena/move_list.h"
#include "core/log.h"
#include "core/os/files.h"

namespace stonezero {
namespace {

constexpr size_t kMaxRecordBytes = size_t{1} << 31;
constexpr size_t kMostDamaged = 1000;  // reading stops there, since each may cost a whole pass
constexpr size_t kDamagedShown = 5;
constexpr std::string_view kOpening = R"({"format":"stonezero-game")";  // of the lines we write
// Around games: spaces, the marks of a list, and UTF-8's byte-order mark.
constexpr std::string_view kBetween = " \t\r\n[],\xEF\xBB\xBF";

// Of the comment or Markdown fence that begins the text, or 0. A record whose first byte is damaged
// is neither.
size_t remark_size(std::string_view text) {
  if (!text.starts_with('#') && !text.starts_with("//") && !text.starts_with("```")) return 0;
  const std::string_view line = text.substr(0, text.find('\n'));
  return line.find(R"("moves")") == std::string_view::npos ? line.size() : 0;
}

// Steps through a file's entries: objects on a line each, over many lines, or in a list.
class Entries {
 public:
  explicit Entries(std::string_view bytes)
      : in_(std::string(utf8_text(bytes))), text_(in_.view()) {}

  size_t count() const { return count_; }

  // False at the end. `object` is discarded if the entry is not JSON.
  bool next(nlohmann::json& object) {
    while (true) {
      const size_t start = std::min(text_.find_first_not_of(kBetween, end_), text_.size());
      const std::string_view marks = text_.substr(end_, start - end_);
      open_lists_ += std::ranges::count(marks, '[') - std::ranges::count(marks, ']');
      if (start == text_.size() || damaged_.size() == kMostDamaged) return false;
      if (const size_t size = remark_size(text_.substr(start)); size > 0) {
        end_ = start + size;
        continue;
      }
      if (!read(start, object)) damaged_.push_back(start);
      // Stray bytes after a game, on its line, stand for no game of their own.
      if (count_ > 0 && text_[start] != '{' && marks.find('\n') == std::string_view::npos) continue;
      ++count_;
      return true;
    }
  }

  // For the user, once all are read. Empty if the file is whole.
  std::string damage() const {
    if (damaged_.empty()) return open_lists_ > 0 ? "its list of games is cut short" : "";
    std::vector<std::string> lines;
    for (const size_t start : std::span(damaged_).first(std::min(damaged_.size(), kDamagedShown))) {
      lines.push_back(std::to_string(1 + std::ranges::count(text_.substr(0, start), '\n')));
    }
    if (damaged_.size() > kDamagedShown) lines.emplace_back("...");
    const bool one = damaged_.size() == 1;
    return formatted("{} of its {} entries {}{}{}", damaged_.size(), count_,
                     one ? "is damaged, at line " : "are damaged, at lines ", join(lines, ", "),
                     damaged_.size() == kMostDamaged ? "; the rest of it is not read" : "");
  }

 private:
  // Moves past the entry. False if it is no record.
  bool read(size_t start, nlohmann::json& object) {
    try {
      in_.clear();
      in_.seekg(static_cast<std::streamoff>(start)) >> object;
      end_ = in_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in);
      if (is_record(object)) return true;
    } catch (const nlohmann::json::exception&) {
      object = nlohmann::json::value_t::discarded;
    }
    end_ = next_game(start);
    return false;
  }

  // After damage: a line that begins an object, or a record that was written onto a torn line.
  size_t next_game(size_t start) const {
    size_t at = start;
    while ((at = text_.find('{', at + 1)) != std::string_view::npos) {
      const std::string_view rest = trim(text_.substr(at + 1, 100));
      if (text_[at - 1] == '\n' || rest.starts_with(R"("format")")) return at;
    }
    return text_.size();
  }

  std::istringstream in_;
  std::string_view text_;  // the stream's
  size_t end_ = 0;         // of the last entry
  size_t count_ = 0;
  int64_t open_lists_ = 0;
  std::vector<size_t> damaged_;  // where each begins
};

void check_can_take_records(std::string_view bytes) {
  Entries entries(bytes);
  bool has_games = false;
  for (nlohmann::json object; entries.next(object);) has_games = has_games || is_record(object);
  // The first line may be all that a full disk let through.
  const std::string_view opening = trim(bytes.substr(0, kOpening.size()));
  const bool torn_at_once = !opening.empty() && kOpening.starts_with(opening);
  if (!has_games && !torn_at_once && !trim(bytes).empty())
    throw InputError("it holds something else");
  if (const std::string damage = entries.damage(); !damage.empty()) {
    warn("the file of records is added to, but " + damage);
  }
}

std::filesystem::path checked(const std::filesystem::path& path) {
  try {
    std::error_code absent;
    if (is_regular_file(path, absent)) decode_file(path, kMaxRecordBytes, check_can_take_records);
    return path;
  } catch (const InputError& error) {
    throw InputError("games are added only to a file of game records; {}", error.what());
  }
}

}  // namespace

StoredRecord decode_record(std::string_view bytes, size_t number, const ListedGame& listed,
                           const GameFinder& find) {
  if (is_move_list(utf8_text(bytes)) && listed != nullptr) {
    if (number != 1)
      throw InputError("it has no game {}, since a list of moves is one game", number);
    return {listed, read_move_list(*listed, utf8_text(bytes)), 1, ""};
  }
  Entries entries(bytes);
  StoredRecord wanted;
  for (nlohmann::json object; entries.next(object);) {
    if (entries.count() != number) continue;
    if (object.is_discarded()) throw InputError("game {} is not valid JSON", number);
    try {
      wanted = replay_record(object, find);
    } catch (const InputError& error) {
      throw InputError("game {}: {}", number, error.what());
    }
  }
  wanted.games_in_file = entries.count();
  wanted.damage = entries.damage();
  if (wanted.game) return wanted;
  throw InputError("it has no game {}, since it holds {}{}{}", number, entries.count(),
                   wanted.damage.empty() ? "" : "; ", wanted.damage);
}

StoredRecord load_record(const std::filesystem::path& path, size_t number,
                         const ListedGame& listed) {
  return decode_file(path, kMaxRecordBytes,
                     [&](std::string_view bytes) { return decode_record(bytes, number, listed); });
}

StoredRecord load_last_record(const std::filesystem::path& path, const ListedGame& listed) {
  return decode_file(path, kMaxRecordBytes, [&](std::string_view bytes) {
    Entries entries(bytes);
    size_t last = 1;
    for (nlohmann::json object; entries.next(object);) {
      if (is_record(object)) last = entries.count();
    }
    return decode_record(bytes, last, listed);
  });
}

RecordWriter::RecordWriter(const std::filesystem::path& path) : file_(checked(path)) {}

}  // namespace stonezero
