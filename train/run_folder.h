#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "core/os/files.h"

namespace stonezero {

constexpr std::string_view kRunConfigName = "config.yaml";
constexpr std::string_view kRunMetricsName = "metrics.jsonl";
constexpr std::string_view kRunLockName = "lock";

bool holds_run(const std::filesystem::path& folder);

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
