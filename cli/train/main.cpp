// The `stonezero-train` executable, to which `stonezero train` hands its arguments.
#include <csignal>
#include <iostream>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "agent/bots/built_in.h"
#include "cli/terminal/display.h"
#include "cli/train/json_progress.h"
#include "cli/train/next_commands.h"
#include "cli/train/progress.h"
#include "cli/train/request.h"
#include "core/log.h"
#include "nn/cpu/cpu_evaluator.h"
#include "train/module/link.h"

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
  if (!device.own_kernels()) {
    const bool plays = state.net->shape.family->repays_a_gpu;
    return formatted("{}, {}{}", device.text(), plays ? "" : "with self-play on ", threads);
  }
  return formatted("the CPU ({}), {}", arithmetic_name(state.net->shape), threads);
}

RunResult train_with_display(const RunRequest& request, int& first_iteration) {
  ProgressDisplay display(baseline_name(*game_of(request.config)));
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
              << state.net->shape.text() << " on " << placement_text(request.cluster.address, state)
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
  const std::string baseline = baseline_name(*game_of(config));
  if (const auto& rating = result.state.rating) {
    std::cout << formatted("Elo {} +/- {:.0f} in quick games, where {} has 0.\n",
                           elo_text(rating->elo), rating->margin, baseline);
  }
  if (result.match && result.match->games() > 0) {
    std::cout << "Against " << baseline << " at " << config.baseline_movetime << " ms a move, "
              << result.match->games() << " games:\n  " << match_text(*result.match) << '\n';
  } else if (result.match && !interrupted) {
    std::cout << "No pair of games against " << baseline
              << " finished in the time left; arena plays more.\n";
  }
}

void run_train(const TrainOptions& options) try {
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));  // so that the write fails, and is reported
  const RunRequest request = run_request(options);
  // Until here there was nothing to save, so a signal ended the process at once.
  for (const int number : {SIGINT, SIGTERM}) static_cast<void>(std::signal(number, on_signal));
  keep_freed_memory();

  int first_iteration = 0;
  const RunResult result =
      options.json
          ? run_training(request, json_listener(request.config, options.paced, interrupted),
                         interrupted)
          : train_with_display(request, first_iteration);
  const RunState& state = result.state;
  if (state.iterations == 0 && !interrupted) {
    throw RunError(
        "the run ended before its first training step, so the bot in {} is untrained; give it more "
        "time or fewer selfplay.games",
        state.folder.string());
  }
  if (options.json) {
    print_end_event(result, request.config, interrupted);
    return;
  }
  const NextCommands next(options, request.config, state.folder);
  std::cout << (interrupted ? "Interrupted. " : "") << "Trained for " << clock_text(state.seconds)
            << ": " << counted(state.iterations, "iteration") << ", " << state.games << " games.\n";
  if (state.iterations > 0) print_strength(result, request.config);
  if (interrupted) {
    std::cout << "Go on with it:\n  " << next.resume << '\n';
  } else if (state.iterations == first_iteration) {
    std::cout << "That is its whole length; a larger --minutes or --iterations extends it.\n";
  }
  if (state.iterations == 0) return;
  std::cout << "Plot it:\n  " << next.report << "\nPlay it:\n  " << next.play << '\n';
} catch (const CallerLeft&) {
  return;  // it has an exception of its own to show
}

}  // namespace
}  // namespace stonezero

int main(int argc, char** argv) {
  return stonezero::run_command_line(argc, argv,
                                     {stonezero::make_train_command(stonezero::run_train)});
}
