#include "train/store/run_folder.h"

#include <cerrno>
#include <cstdio>

#include "nn/model.h"
#include "selfplay/shard_file.h"

namespace stonezero {
namespace {

namespace fs = std::filesystem;

fs::path default_path(const std::string& game, int64_t number) {
  return formatted("runs/{}-{}", game, number);
}

int64_t last_number(const std::string& game) {
  int64_t last = 0;
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator("runs", absent)) {
    const std::string name = entry.path().filename().string();
    const int64_t number = parse_integer(split(name, '-').back()).value_or(0);
    if (number < 1'000'000'000 && entry.path() == default_path(game, number) &&
        holds_run(entry.path())) {
      last = std::max(last, number);
    }
  }
  return last;
}

// False if the folder is taken. Of two runs that race for it, only one can create the file.
bool claim(const fs::path& folder) {
  std::error_code failure;
  fs::create_directories(folder, failure);
  if (!failure) {
    for (const std::string_view name :
         {kRunConfigName, kRunModelName, kRunShardsName, kRunCheckpointsName, kRunRatingsName,
          kRunRatedName, kRunPositionsName, kRunStartName}) {
      if (fs::exists(folder / name)) return false;
    }
    std::FILE* file = std::fopen((folder / kRunMetricsName).c_str(), "wx");
    if (file != nullptr && std::fclose(file) == 0) return true;
    failure = {errno, std::generic_category()};
    if (failure == std::errc::file_exists) return false;
  }
  throw InputError("{}: cannot be used as a run folder: {}", folder.string(), failure.message());
}

fs::path new_folder(const fs::path& path, const std::string& game) {
  if (path.empty()) {
    int64_t number = last_number(game) + 1;
    while (!claim(default_path(game, number))) ++number;
    return default_path(game, number);
  }
  if (claim(path)) return path;
  throw InputError("{}: already holds a run's files; give --out a new folder{}", path.string(),
                   holds_run(path) ? ", or go on with that run by --resume" : "");
}

}  // namespace

fs::path newest_run(const std::string& game) {
  const int64_t last = last_number(game);
  return last == 0 ? fs::path() : default_path(game, last);
}

// The lock has a file of its own: on SMB, a locked file refuses every other descriptor.
RunFolder::RunFolder(const fs::path& path, const std::string& game, bool resume)
    : path_(resume ? path : new_folder(path, game)), lock_(path_ / kRunLockName) {
  if (!lock_.held()) throw InputError("{}: another run is using this folder", path_.string());
  if (resume) remove_partial_writes(path_);
}

}  // namespace stonezero
