#pragma once

#include <filesystem>

#include "nn/model.h"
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

 private:
  std::filesystem::path path_;
};

}  // namespace stonezero
