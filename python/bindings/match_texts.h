// A match's games as text: the histories that its functions see, and its records.
#pragma once

#include <map>
#include <string>

#include "agent/arena/arena.h"
#include "python/bindings/bindings.h"

namespace stonezero::python {

constexpr int kRecordsInAPart = 256;

// The moves and outcomes of the games in play, as tuples of texts. Each text is made once.
class Histories {
 public:
  explicit Histories(const Game& game) : game_(&game) {}

  void note(std::span<const GameSoFar> rows) { rows_.assign(rows.begin(), rows.end()); }
  void count_finished() { ++finished_; }

  // Of the rows that were just noted. Call with the GIL.
  py::list current() {
    lines_.erase(lines_.begin(), lines_.lower_bound(finished_));
    py::list histories;
    for (const GameSoFar& row : rows_) {
      const auto [place, is_new] = lines_.try_emplace(row.number);
      Line& line = place->second;
      if (is_new) {
        line.end = row.origin;
        extend(line, row.opening);
        line.end = row.record->start;  // which has forgotten the opening's repetitions
      }
      extend(line, std::span(row.record->actions).subspan(line.recorded));
      line.recorded = row.record->actions.size();
      histories.append(py::tuple(line.moves));
    }
    return histories;
  }

 private:
  struct Line {
    py::list moves;
    State end;
    size_t recorded = 0;  // of the record's actions, so many are in `moves`
  };

  void extend(Line& line, std::span<const Action> actions) {
    for (const Action action : actions) {
      const std::string text = game_->move_text(line.end, action);
      line.moves.append(texts_.try_emplace(text, text).first->second);
      line.end = game_->after(line.end, action);
    }
  }

  const Game* game_;
  std::vector<GameSoFar> rows_;
  int finished_ = 0;
  std::map<int, Line> lines_;  // by number
  std::map<std::string, py::str> texts_;
};

// Hands `keep` the lines of a record file, a part at a time, until it returns False.
class Recorder {
 public:
  Recorder(const Game& game, std::array<std::string, 2> names, py::handle keep, int pair_size)
      : game_(&game),
        names_(std::move(names)),
        keep_(keep),
        pair_size_(pair_size),
        open_(!keep.is_none()) {}

  // These two are called without the GIL.
  void add(const GameRecord& played) {
    if (!open_) return;
    GameRecord record = played;
    for (int seat = 0; seat < std::ssize(record.players); ++seat) {
      record.players[seat] = names_[seat == games_ % pair_size_ ? 0 : 1];
    }
    part_ += record_line(*game_, record);
    if (++games_ % kRecordsInAPart == 0) flush();
  }

  void flush() {
    if (part_.empty()) return;
    const WithGil locked;
    open_ = call_python(keep_, py::make_tuple(py::bytes(part_))).cast<bool>();
    part_.clear();
  }

 private:
  const Game* game_;
  std::array<std::string, 2> names_;
  py::handle keep_;
  int pair_size_;
  bool open_;
  int games_ = 0;
  std::string part_;
};

}  // namespace stonezero::python
