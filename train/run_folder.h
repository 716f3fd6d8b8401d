#pragma once

#include <filesystem>

#include "nn/model.h"
#include "selfplay/replay.h"
#include "train/config.h"
#include "train/metrics.h"

namespace stonezero {

// Where a run keeps its files. It never takes over a folder that holds another run's.
class RunFolder {
 public:
  // With an empty path it takes the first free runs/<game>-<n>. Throws an InputError.
  RunFolder(const std::filesystem::path& path, const TrainConfig& config);

  const std::filesystem::path& path() const { return path_; }
  void save(const Model& model) const;
  void log(const Metrics& metrics) const;

  // Stores the window's new shards, and deletes those that have left it. `played` counts all the
  // shards that it has been given.
  void mirror(const Game& game, const ReplayWindow& window, int64_t played);

 private:
  std::filesystem::path shard_path(int64_t number) const;

  std::filesystem::path path_;
  int64_t first_shard_ = 0;  // the stored shards are those from here
  int64_t end_shard_ = 0;    // to just before here
};

}  // namespace stonezero
