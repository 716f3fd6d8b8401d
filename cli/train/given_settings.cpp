#include "cli/train/given_settings.h"

#include <algorithm>

#include "core/log.h"
#include "train/config/auto_net.h"

namespace stonezero {
namespace {

bool sets(const std::vector<Override>& settings, std::string_view key) {
  return std::ranges::count(settings, key, &Override::key) > 0;
}

struct Idleness {
  std::string_view key;
  bool idle;
  std::string_view cause;  // the key that makes it so, if one does
  std::string_view reason;
};

std::vector<Idleness> idle_keys(const TrainConfig& config, bool cluster) {
  const SelfPlayConfig& selfplay = config.selfplay;
  const GameInfo info = game_of(config)->info();
  const bool positions = !config.positions_file.empty();
  const bool only_positions = positions && selfplay.positions_share == 1;
  constexpr std::string_view kOnlyPositions = "every game begins from the start positions";
  return {
      {"minutes", config.iterations > 0, "iterations", "iterations gives the run's length"},
      {"cluster.staleness", !cluster, "", "there is no --cluster"},
      {"baseline.movetime", config.baseline_games == 0, "baseline.games", "baseline.games is 0"},
      {"rating.every", config.rating_every > 0 && config.rating_games == 0, "rating.games",
       "rating.games is 0"},
      {"keep.models", config.keep_models && config.rating_games == 0, "rating.games",
       "rating.games is 0"},
      {"selfplay.opening_moves", selfplay.setup_share == 1, "selfplay.setup_share",
       "selfplay.setup_share is 1"},
      {"selfplay.draw_margin", selfplay.draw_margin > 0 && !info.draws_have_margins, "",
       "neither player leads when this game is drawn"},
      {"selfplay.setup_share", selfplay.setup_share > 0 && only_positions, "", kOnlyPositions},
      {"selfplay.opening_moves", only_positions, "", kOnlyPositions},
      {"learner.owner_weight", !is_cell_net(config.net) && !is_auto_net(config.net), "",
       "only a cell net learns owners"},
      {"selfplay.positions_share", !positions, "", "there are no start positions"},
      {kPositionsKey, selfplay.positions_share == 0, "selfplay.positions_share",
       "selfplay.positions_share is 0"}};
}

void warn_of(const Override& setting, std::string_view reason) {
  warn(formatted("{}: {} has no effect, since {}", setting.source, setting.key, reason));
}

}  // namespace

std::vector<Override> given_settings(const TrainOptions& options) {
  std::vector<Override> list;
  const auto add = [&](const Override& setting) {
    for (const Override& earlier : list) {
      if (earlier.key != setting.key || earlier.value == setting.value) continue;
      warn_of(earlier, earlier.source == setting.source ? "it is given again"
                                                        : setting.source + " is given too");
    }
    list.push_back(setting);
  };
  for (const std::string& setting : options.settings) {
    const auto [key, value] = key_and_value(setting, "--set");
    add({key, value, "--set"});
  }
  for (const std::string& rule : options.rules) {
    const auto [key, value] = key_and_value(rule, "--rule");
    add({"rules." + key, value, "--rule"});
  }
  const auto flag = [&](const std::string& key, const auto& value) {
    if (value) add({key, formatted("{}", *value), "--" + key});
  };
  flag("minutes", options.minutes);
  flag("iterations", options.iterations);
  flag("threads", options.threads);
  flag("seed", options.seed);
  if (options.start_from) add({"start_from", *options.start_from, "--from"});
  if (options.positions) add({std::string(kPositionsKey), *options.positions, "--positions"});
  // A config's iterations would otherwise win over these minutes.
  if (options.minutes || (sets(list, "minutes") && !sets(list, "iterations"))) {
    add({"iterations", "0", "--minutes"});
  }
  return list;
}

void warn_of_idle_settings(const TrainConfig& config, const TrainOptions& options,
                           const std::vector<Override>& stated,
                           const std::vector<Override>& given) {
  for (auto setting = stated.begin(); setting != stated.end(); ++setting) {
    // Once dotted, and once nested.
    const auto again = std::ranges::find(setting + 1, stated.end(), setting->key, &Override::key);
    if (again != stated.end()) warn_of(*setting, again->source + " sets it too");
  }
  for (const auto& [key, idle, cause, reason] : idle_keys(config, !options.cluster.empty())) {
    // The command line is meant to win over the file.
    const auto& settings = sets(given, key) || sets(given, cause) ? given : stated;
    const auto setting = std::ranges::find(settings, key, &Override::key);
    if (idle && setting != settings.end()) warn_of(*setting, reason);
  }
}

}  // namespace stonezero
