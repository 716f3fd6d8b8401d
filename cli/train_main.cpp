// The `stonezero-train` executable, to which `stonezero train` hands its arguments.
#include <csignal>
#include <cstdlib>
#include <iostream>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "cli/display.h"
#include "cli/inputs.h"
#include "cli/progress.h"
#include "cli/shell.h"
#include "cli/train_request.h"
#include "core/log.h"
#include "env/registry.h"
#include "nn/cpu/cpu_evaluator.h"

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

// Commands for the user to type next.
class Advice {
 public:
  Advice(const char* program, const std::filesystem::path& folder)
      // A bare folder name could be read as a flag, a game or a built-in bot.
      : folder_(shell_word((folder.has_parent_path() ? folder : "." / folder).string())) {
    program_ = command_word(program);
  }

  // Where a run is placed is not stored with it.
  std::string resume(const TrainOptions& options) const {
    std::string command = formatted("{} train {} --resume", program_, folder_);
    if (options.device != "auto") command += " --device " + options.device;
    if (!options.cluster.empty()) command += " --cluster " + shell_word(options.cluster);
    return command;
  }

  std::string report() const { return formatted("{} report {}", program_, folder_); }

  std::string play(const TrainConfig& config) const {
    std::string command = formatted("{} play {} --bot {}", program_, config.game, folder_);
    const RuleOptions defaults = make_game(config.game)->rules();
    for (const auto& [name, value] : config.rules) {
      if (value != defaults.at(name)) command += formatted(" --rule {}={}", name, value);
    }
    return command;
  }

 private:
  std::string program_;
  std::string folder_;
};

std::string counted(int64_t number, std::string_view noun) {
  return formatted("{} {}{}", number, noun, number == 1 ? "" : "s");
}

std::string placement_text(const std::string& cluster, const RunState& state) {
  const std::string threads = counted(state.threads, "thread");
  const Device device = state.device;
  if (!cluster.empty()) {
    return formatted("{}, {}, with self-play on the cluster {}",
                     device.own_kernels() ? "the CPU" : device.text(), threads, cluster);
  }
  if (!device.own_kernels()) return formatted("{}, {}", device.text(), threads);
  return formatted("the CPU ({}), {}", arithmetic_name(state.net), threads);
}

RunResult train_with_display(const RunRequest& request, int& first_iteration) {
  ProgressDisplay display;
  const LogSink sink([&](LogLevel level, const std::string& text) {
    display.interject([&] {
      if (level == LogLevel::kNote) {
        std::cout << text << '\n' << std::flush;
      } else {
        print_log_line(level, text);
      }
    });
  });
  RunListener listener;
  listener.on_start = [&](const RunState& state) {
    first_iteration = state.iterations;
    std::cout << "Training " << request.config.game << " into " << state.folder.string() << ": "
              << state.net.text() << " on " << placement_text(request.cluster.address, state)
              << '\n';
    if (state.iterations > 0) {
      std::cout << "Resuming after iteration " << state.iterations << ", at "
                << clock_text(state.seconds) << '\n';
    }
    std::cout.flush();
  };
  listener.on_progress = [&](const RunProgress& progress) { display.show(progress); };
  return run_training(request, listener, interrupted);
}

void print_strength(const RunResult& result, const TrainConfig& config) {
  if (const auto& rating = result.state.rating) {
    std::cout << formatted("Elo {} +/- {:.0f} in quick games, where alphabeta has 0.\n",
                           elo_text(rating->elo), rating->margin);
  }
  if (result.match && result.match->games() > 0) {
    std::cout << "Against alphabeta at " << config.baseline_movetime << " ms a move, "
              << result.match->games() << " games:\n  " << match_text(*result.match) << '\n';
  } else if (result.match && !interrupted) {
    std::cout
        << "No pair of games against alphabeta finished in the time left; arena plays more.\n";
  }
}

void run_train(const TrainOptions& options) {
  for (const int number : {SIGINT, SIGTERM}) static_cast<void>(std::signal(number, on_signal));
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));  // so that the write fails, and is reported
  const RunRequest request = run_request(options);
  keep_freed_memory();

  int first_iteration = 0;
  const RunResult result = train_with_display(request, first_iteration);
  const RunState& state = result.state;
  const Advice advice(options.arguments[0].c_str(), state.folder);
  if (state.iterations == 0 && !interrupted) {
    throw RunError(
        "the run ended before its first training step, so the bot in {} is untrained; give it more "
        "time or fewer selfplay.games",
        state.folder.string());
  }
  std::cout << (interrupted ? "Interrupted. " : "") << "Trained for " << clock_text(state.seconds)
            << ": " << counted(state.iterations, "iteration") << ", " << state.games << " games.\n";
  if (state.iterations > 0) print_strength(result, request.config);
  if (interrupted) {
    std::cout << "Go on with it:\n  " << advice.resume(options) << '\n';
  } else if (state.iterations == first_iteration) {
    std::cout << "That is its whole length; a larger --minutes or --iterations extends it.\n";
  }
  if (state.iterations == 0) return;
  std::cout << "Plot it:\n  " << advice.report() << "\nPlay it:\n  " << advice.play(request.config)
            << '\n';
}

}  // namespace
}  // namespace stonezero

int main(int argc, char** argv) {
  return stonezero::run_command_line(argc, argv,
                                     {stonezero::make_train_command(stonezero::run_train)});
}
