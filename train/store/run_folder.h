#pragma once

#include <filesystem>
#include <string>

#include "core/os/files.h"
#include "train/run_files.h"

namespace stonezero {

// The highest-numbered runs/<game>-<n> that holds a run, or an empty path.
std::filesystem::path newest_run(const std::string& game);

// A run's folder, which no other process can have while this lives.
class RunFolder {
 public:
  // A new run never takes a folder that holds another's files; with an empty path it takes the next
  // runs/<game>-<n>. Throws an InputError.
  RunFolder(const std::filesystem::path& path, const std::string& game, bool resume);

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  FileLock lock_;
};

}  // namespace stonezero
