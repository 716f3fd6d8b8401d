#include "train/run_folder.h"

#include <cerrno>
#include <cstdio>

#include "core/error.h"
#include "core/files.h"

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
    if (fs::exists(folder / kConfigName) || fs::exists(folder / kRunModelName)) return false;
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

}  // namespace stonezero
