#include "train/run_folder.h"

#include <cerrno>
#include <cstdio>
#include <iomanip>

#include "core/error.h"
#include "core/files.h"
#include "selfplay/shard_file.h"

namespace stonezero {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kConfigName = "config.yaml";
constexpr std::string_view kMetricsName = "metrics.jsonl";

// False if the folder is taken. Of two runs that race for it, only one can create the file.
bool claim(const fs::path& folder) {
  std::error_code failure;
  fs::create_directories(folder, failure);
  if (!failure) {
    for (const std::string_view name : {kConfigName, kRunModelName, kRunShardsName}) {
      if (fs::exists(folder / name)) return false;
    }
    std::FILE* file = std::fopen((folder / kMetricsName).c_str(), "wx");
    if (file != nullptr && std::fclose(file) == 0) return true;
    failure = {errno, std::generic_category()};
    if (failure == std::errc::file_exists) return false;
  }
  throw InputError(folder.string(), ": cannot be used as a run folder: ", failure.message());
}

}  // namespace

RunFolder::RunFolder(const fs::path& path, const TrainConfig& config) : path_(path) {
  if (path.empty()) {
    int number = 0;
    do {
      path_ = concat("runs/", config.game, "-", ++number);
    } while (!claim(path_));
  } else if (!claim(path)) {
    throw InputError(path.string(), ": already holds a run's files; give --out a new folder");
  }
  write_file_atomically(path_ / kConfigName, config_text(config));
}

void RunFolder::save(const Model& model) const { save_model(model, path_ / kRunModelName); }

void RunFolder::log(const Metrics& metrics) const {
  append_to_file(path_ / kMetricsName, metrics.json() + "\n");
}

void RunFolder::mirror(const Game& game, const ReplayWindow& window, int64_t played) {
  std::error_code ignored;  // a failure to write is reported, and a file left over does no harm
  fs::create_directory(path_ / kRunShardsName, ignored);
  const int64_t oldest = played - std::ssize(window.shards());
  for (int64_t number = std::max(end_shard_, oldest); number < played; ++number) {
    save_shard(game, window.shards()[number - oldest], shard_path(number));
  }
  end_shard_ = played;
  for (; first_shard_ < oldest; ++first_shard_) fs::remove(shard_path(first_shard_), ignored);
}

fs::path RunFolder::shard_path(int64_t number) const {
  return path_ / kRunShardsName / concat(std::setw(10), std::setfill('0'), number, kShardSuffix);
}

}  // namespace stonezero
