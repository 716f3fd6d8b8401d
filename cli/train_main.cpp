// The `stonezero-train` executable, to which `stonezero train` hands its arguments.
#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <iostream>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "cli/display.h"
#include "cli/inputs.h"
#include "cli/progress.h"
#include "env/registry.h"
#include "nn/cpu/kernels.h"

namespace stonezero {
namespace {

std::atomic<bool> interrupted = false;  // NOLINT(*-avoid-non-const-global-variables): for signals

extern "C" void on_signal(int /*number*/) { interrupted = true; }

// A training step frees and retakes megabytes; by default glibc hands them back every time.
void keep_freed_memory() {
#ifdef __GLIBC__
  mallopt(M_MMAP_THRESHOLD, 16 << 20);
  mallopt(M_TRIM_THRESHOLD, 128 << 20);
#endif
}

std::filesystem::path config_path(const std::string& name) {
  namespace fs = std::filesystem;
  const std::vector<std::string> games = game_names();
  if (!fs::is_regular_file(name) && std::ranges::count(games, lower(name)) > 0) {
    return shipped_file("configs/" + lower(name) + ".yaml");
  }
  if (fs::exists(name)) return name;
  throw InputError("no such config file or game: ", name, suggestion(name, games),
                   "; the games are ", join(games, ", "));
}

std::vector<Override> overrides(const Options& options) {
  std::vector<Override> list;
  for (const std::string& setting : options.settings) {
    const auto [key, value] = key_and_value(setting, "--set");
    list.push_back({key, value, "--set"});
  }
  for (const std::string& rule : options.rules) {
    const auto [key, value] = key_and_value(rule, "--rule");
    list.push_back({"rules." + key, value, "--rule"});
  }
  const auto flag = [&](const std::string& key, const auto& value) {
    if (value) list.push_back({key, concat(*value), "--" + key});
  };
  if (options.minutes) list.push_back({"iterations", "0", "--minutes"});
  flag("minutes", options.minutes);
  flag("iterations", options.iterations);
  flag("threads", options.threads);
  flag("seed", options.seed);
  return list;
}

std::string shell_word(const std::string& text) {
  constexpr std::string_view kPlain = "abcdefghijklmnopqrstuvwxyz0123456789_-+=./:@";
  if (lower(text).find_first_not_of(kPlain) == std::string::npos) return text;
  return concat("'", join(split(text, '\''), "'\\''"), "'");
}

std::string play_command(const TrainConfig& config, const std::filesystem::path& folder,
                         const char* program) {
  const char* script = std::getenv("STONEZERO_COMMAND");  // set by scripts/stonezero
  // A bare folder name could be read as a flag or as a built-in bot.
  const auto bot = folder.has_parent_path() ? folder : "." / folder;
  std::string command = concat(shell_word(script != nullptr ? script : program), " play ",
                               config.game, " --bot ", shell_word(bot.string()));
  const RuleOptions defaults = make_game(config.game)->rules();
  for (const auto& [name, value] : config.rules) {
    if (value != defaults.at(name)) command += concat(" --rule ", name, "=", value);
  }
  return command;
}

RunResult train_with_display(const TrainConfig& config, const std::string& out) {
  ProgressDisplay display;
  RunListener listener;
  listener.on_start = [&](const std::filesystem::path& folder, int threads) {
    std::cout << "Training " << config.game << " into " << folder.string() << ": " << config.net
              << " on the CPU (" << best_kernels().name << "), " << threads
              << (threads == 1 ? " thread\n" : " threads\n") << std::flush;
  };
  listener.on_progress = [&](const RunProgress& progress) { display.show(progress); };
  return run_training(config, out, listener, interrupted);
}

void run_train(const Options& options, const char* program) {
  if (options.command != "train") throw InputError("use the stonezero executable for that command");
  if (options.device == "cuda") throw InputError("--device cuda: this release trains on CPUs only");
  const TrainConfig config = load_config(config_path(options.source), overrides(options));
  keep_freed_memory();
  for (const int number : {SIGINT, SIGTERM}) static_cast<void>(std::signal(number, on_signal));

  const RunResult result = train_with_display(config, options.out);
  if (result.iterations == 0) {
    throw RunError("the run ended before its first training step, so the bot in ",
                   result.folder.string(), " is untrained",
                   interrupted ? "" : "; give it more time or fewer selfplay.games");
  }
  std::cout << (interrupted ? "Interrupted. " : "") << "Trained for "
            << clock_text(result.training_seconds) << ": " << result.iterations
            << (result.iterations == 1 ? " iteration, " : " iterations, ") << result.games
            << " games.\n";
  if (result.match.games() > 0) {
    std::cout << "Against alphabeta at " << config.baseline_movetime << " ms a move, "
              << result.match.games() << " games:\n  " << match_text(result.match) << '\n';
  } else if (config.baseline_games > 0 && !interrupted) {
    std::cout
        << "No pair of games against alphabeta finished in the time left; arena plays more.\n";
  }
  std::cout << "Play it:\n  " << play_command(config, result.folder, program) << '\n';
}

}  // namespace
}  // namespace stonezero

int main(int argc, char** argv) {
  return stonezero::run_command_line(
      argc, argv, [&](const auto& options) { stonezero::run_train(options, argv[0]); });
}
