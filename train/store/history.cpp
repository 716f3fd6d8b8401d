#include "train/store/history.h"

#include "core/hash.h"
#include "core/json.h"
#include "core/log.h"
#include "core/os/files.h"
#include "env/start_positions.h"
#include "train/config/config.h"
#include "train/run_files.h"

namespace stonezero {
namespace {

namespace fs = std::filesystem;

constexpr int kFormatVersion = 1;
constexpr size_t kMaxHistoryBytes = 1 << 26;
constexpr const char* kWeightsKey = "start_from_hash";

std::string weights_hash(const Net& net) {
  Hash hash;
  for (const Buffer<float>& tensor : net.tensors) {
    hash.add_text({reinterpret_cast<const char*>(tensor.data()), tensor.size() * sizeof(float)});
  }
  return hash.text();
}

// Files count by what they hold, since one path may hold different things in turn.
Json settings_of(const TrainConfig& config) {
  Json settings = Json::object();
  for (const auto& [key, value] : stored_values(config)) settings[key] = value;
  if (fs::path(config.start_from).filename() == kRunStartName)
    settings["start_from"] = kRunStartName;
  if (config.selfplay.positions) {
    const auto game = game_of(config);
    Hash hash;
    for (const StateRef state : *config.selfplay.positions) hash.add_text(game->text(state));
    settings[kPositionsKey] = hash.text();
  }
  return settings;
}

// Those that trained any of the iterations up to `last`.
Json stored_stages(const fs::path& path, int last) {
  Json stages = Json::array();
  if (!fs::exists(path)) return stages;
  try {
    const Json file = Json::parse(read_file(path, kMaxHistoryBytes));
    if (file.at("format_version") != kFormatVersion) throw InputError("it is of another version");
    for (const Json& stage : file.at("stages")) {
      if (!stage.at("settings").is_object()) throw InputError("it is damaged");
      if (count_of(stage.at("first_iteration")) <= last) stages.push_back(stage);
    }
    return stages;
  } catch (const std::exception&) {
    const std::string aside = path.string() + ".unread";
    fs::rename(path, aside);
    warn(
        formatted("{} cannot be read, so it begins again; it is kept as {}", path.string(), aside));
    return Json::array();
  }
}

// For a run that has kept no history, its config is all that is known.
Json earlier_settings(const fs::path& run, const TrainConfig& config) {
  if (!fs::exists(run / kRunConfigName)) return settings_of(config);
  TrainConfig earlier = load_config(run / kRunConfigName, {});
  if (!earlier.positions_file.empty() && fs::exists(earlier.positions_file)) {
    earlier.selfplay.positions =
        std::make_shared<States>(load_start_positions(*game_of(config), earlier.positions_file));
  }
  return settings_of(earlier);
}

}  // namespace

void record_settings(const fs::path& run, const TrainConfig& config, const Checkpoint& start,
                     const std::map<std::string, std::string>& more) {
  const fs::path path = run / kRunHistoryName;
  Json stages = stored_stages(path, start.iteration);
  if (stages.empty() && start.iteration > 0) {
    stages.push_back({{"first_iteration", 1}, {"settings", earlier_settings(run, config)}});
  }
  Json settings = settings_of(config);
  for (const auto& [key, value] : more) settings[key] = value;
  if (stages.empty() && !config.start_from.empty()) {
    settings[kWeightsKey] = weights_hash(*start.model.net);
  } else if (!stages.empty() && stages[0]["settings"].contains(kWeightsKey)) {
    settings[kWeightsKey] = stages[0]["settings"][kWeightsKey];
  }
  if (stages.empty() || stages.back()["settings"] != settings) {
    stages.push_back({{"first_iteration", start.iteration + 1}, {"settings", settings}});
  }
  write_file_atomically(path,
                        json_text({{"format_version", kFormatVersion}, {"stages", stages}}) + "\n");
}

}  // namespace stonezero
