#include "train/loop/run_start.h"

#include "train/config/config.h"
#include "train/loop/trainer.h"
#include "train/run_files.h"
#include "train/store/history.h"
#include "train/store/model_guard.h"

namespace stonezero {
namespace {

// The folder's config has passed these checks, unless it was edited or lost.
void check_fits(const Checkpoint& checkpoint, const TrainConfig& config) {
  const auto check = [](std::string_view key, const std::string& given, std::string_view stored) {
    if (given == stored) return;
    throw InputError("{} is {}, and the checkpoint to resume has {}", key, given, stored);
  };
  check("game", config.game, checkpoint.model.game->info().name);
  check("rules", rules_text(config.rules), rules_text(checkpoint.model.game->rules()));
  check(kFingerprintKey, config.game_fingerprint, checkpoint.model.game->fingerprint());
  check("net", config.net, checkpoint.net_text());
  check("seed", std::to_string(config.seed), std::to_string(checkpoint.seed));
}

// With no checkpoint, a folder may begin again only if it was killed before it held anything.
void check_unused(const std::filesystem::path& folder) {
  std::error_code absent;
  const bool logged = file_size(folder / kRunMetricsName, absent) > 0 && !absent;
  if (!logged && !exists(folder / kRunModelName)) return;
  throw InputError(
      "{}: this run's checkpoints are gone, so it cannot go on; --from starts a new run from its "
      "model",
      folder.string());
}

// The run then needs only its folder, wherever that or the user's file is moved.
void keep_positions(TrainConfig& config, const std::filesystem::path& folder) {
  const auto game = game_of(config);
  std::string lines;
  for (const StateRef state : *config.selfplay.positions) lines += game->text(state) + "\n";
  write_file_atomically(folder / kRunPositionsName, lines);
  config.positions_file = kRunPositionsName;
}

// A file of that name is another run's copy, or stands for a bot in Python's memory.
void keep_starting_model(TrainConfig& config, const std::filesystem::path& folder) {
  const std::filesystem::path source = config.start_from;
  const std::filesystem::path copy = absolute(folder / kRunStartName);
  if (source.filename() != kRunStartName || exists(copy) || !exists(source)) return;
  write_file_atomically(copy, read_file(source, kMaxModelBytes));
  config.start_from = copy;
}

}  // namespace

void check_suits_a_module(const TrainConfig& config, std::string_view device,
                          const ClusterPlace& cluster) {
  if (device != "auto")
    throw InputError("--device: a module stays on its own device; move it there");
  if (!cluster.address.empty()) throw InputError("--cluster: workers cannot run a torch module");
  if (!config.start_from.empty()) {
    throw InputError(
        "--from: a module starts from the weights that it has, so load them into it; "
        "load_run(folder, net=module) loads those of another module's run");
  }
  if (config.baseline_games > 0)
    throw InputError("baseline.games: a run of a module has no closing match, so it must be 0");
}

Restored new_start(TrainConfig& config, const Placement& placement) {
  if (placement.module) {
    Checkpoint start;
    start.seed = config.seed;
    start.model.game = game_of(config);
    start.module = placement.module->state();
    return {std::move(start), {}};
  }
  if (!config.start_from.empty()) config.start_from = std::filesystem::absolute(config.start_from);
  Restored start = {first_checkpoint(config), {}};
  config.net = start.checkpoint.net_text();
  return start;
}

Restored resumed_start(TrainConfig& config, const Placement& placement,
                       const std::filesystem::path& folder, CheckpointStore& store,
                       const std::atomic<bool>& interrupt) {
  std::optional<Restored> start = store.restore(interrupt);
  if (!start) {
    check_unused(folder);
    start = new_start(config, placement);
  }
  check_fits(start->checkpoint, config);
  protect_model(folder, start->checkpoint, store);
  if (placement.module) placement.module->restore(*start->checkpoint.module);
  return std::move(*start);
}

void store_settings(TrainConfig& config, const Placement& placement,
                    const std::filesystem::path& folder, const Checkpoint& start) {
  keep_starting_model(config, folder);
  record_settings(
      folder, config, start,
      placement.module ? placement.module->settings() : std::map<std::string, std::string>());
  if (config.selfplay.positions) keep_positions(config, folder);
  write_file_atomically(folder / kRunConfigName, config_text(config));
}

}  // namespace stonezero
