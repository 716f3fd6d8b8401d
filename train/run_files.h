// The names in a run's folder, which docs/formats.md describes. nn/model.h has the model's, and
// selfplay/shard_file.h the shards'.
#pragma once

#include <filesystem>
#include <string_view>

namespace stonezero {

constexpr std::string_view kRunConfigName = "config.yaml";
constexpr std::string_view kRunHistoryName = "history.json";
constexpr std::string_view kRunMetricsName = "metrics.jsonl";
constexpr std::string_view kRunPositionsName = "start-positions.txt";
constexpr std::string_view kRunStartName = "start-model.safetensors";
constexpr std::string_view kRunCheckpointsName = "checkpoints";
constexpr std::string_view kRunRatingsName = "ratings.json";
constexpr std::string_view kRunRatedName = "rated";  // the folder of the latest rated models
constexpr std::string_view kRunKeptModelPrefix = "model-kept-";  // then a number
constexpr std::string_view kRunLockName = "lock";

inline bool holds_run(const std::filesystem::path& folder) {
  std::error_code unreadable;
  return !folder.empty() && (exists(folder / kRunMetricsName, unreadable) ||
                             exists(folder / kRunCheckpointsName, unreadable));
}

}  // namespace stonezero
