// Files of game records.
#pragma once

#include <filesystem>
#include <string_view>

#include "agent/arena/game_record.h"
#include "core/os/line_file.h"
#include "env/registry.h"

namespace stonezero {

// Game `number`, from 1, replayed under its rules. A damaged entry keeps its number, and costs no
// other game. Nothing is compiled. A list of moves is one game, of `listed`. They throw an
// InputError that gives the cause.
using ListedGame = std::shared_ptr<const Game>;
StoredRecord decode_record(std::string_view bytes, size_t number,
                           const ListedGame& listed = nullptr, const GameFinder& find = find_game);
StoredRecord load_record(const std::filesystem::path& path, size_t number,
                         const ListedGame& listed = nullptr);
StoredRecord load_last_record(const std::filesystem::path& path,
                              const ListedGame& listed = nullptr);

// Adds each game to a file as it ends, so that an interrupted match keeps those played.
class RecordWriter {
 public:
  // Warns of damage in the file. Throws an InputError if it holds something other than records.
  explicit RecordWriter(const std::filesystem::path& path);

  void add(const Game& game, const GameRecord& record) { file_.add(record_line(game, record)); }
  void add_lines(std::string lines) { file_.add(std::move(lines)); }  // of record_line's

 private:
  LineFile file_;
};

}  // namespace stonezero
