#include "cli/train/next_commands.h"

#include "cli/shell.h"

namespace stonezero {

NextCommands::NextCommands(const TrainOptions& options, const TrainConfig& config,
                           const std::filesystem::path& run) {
  const std::string program = command_word(options.arguments[0]);
  // A bare folder name could be read as a flag, a game or a built-in bot.
  const std::string folder = shell_word((run.has_parent_path() ? run : "." / run).string());
  const std::string file =
      shell_word((config.game_file.starts_with('-') ? "./" : "") + config.game_file);

  // The file is named, since the cache of compiled games may be emptied. Where a run is placed is
  // not stored with it.
  resume = formatted("{} train {} --resume", program, folder);
  if (!file.empty()) resume += " --game " + file;
  if (options.device != "auto") resume += " --device " + options.device;
  if (!options.cluster.empty()) resume += " --cluster " + shell_word(options.cluster);

  report = formatted("{} report {}", program, folder);

  play = formatted("{} play {} --bot {}", program, file.empty() ? shell_word(config.game) : file,
                   folder);
  const RuleOptions defaults = game_of(config)->with_rules({})->rules();
  for (const auto& [name, value] : config.rules) {
    if (defaults.contains(name) && defaults.at(name) == value) continue;
    play += " --rule " + shell_word(formatted("{}={}", name, value));
  }
}

}  // namespace stonezero
