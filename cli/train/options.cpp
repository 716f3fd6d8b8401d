#include "cli/train/options.h"

#include <climits>

#include "cli/inputs.h"

namespace stonezero {

void TrainOptions::declare(Flags& flags) {
  flags
      .text("CONFIG", source, "",
            "A YAML file, a game's name or a game file for its default run, or with --resume a run "
            "folder")
      .required();
  flags.text("--out", out, "DIR", "The run folder (default: runs/<game>-<n>)");
  flags.toggle("--resume", resume, "Go on with that run (default: the game's latest)");
  flags.text("--from", start_from, "MODEL", "Start a new run from this model or run folder");
  flags.text("--game", game_file, "FILE", "The game file of a run folder");
  flags.text("--positions", positions, "FILE",
             "Start self-play games from the positions in this file");
  const Flag by_time = flags.text("--minutes", minutes, "M", "Run for this long in all");
  flags.number("--iterations", iterations, 1, 1'000'000'000, "Run this many iterations in all")
      .excludes(by_time);
  declare_threads(flags, threads, "all cores");
  declare_seed(flags, seed);
  flags
      .text("--device", device, "NAME",
            "auto (the default: a GPU for a residual net), cpu, cuda, or for testing libtorch-cpu")
      .one_of({"auto", "cpu", "cuda", "libtorch-cpu"});
  flags.text("--cluster", cluster, "ADDRESS",
             "Play on a Dask scheduler's workers, or with local:N on N of them here");
  flags.list("--set", settings, "KEY=VALUE", "A config key, such as selfplay.simulations=64");
  declare_rules(flags, rules);
  const Flag as_json = flags.toggle("--json", json, "Print one JSON object on each line");
  flags.toggle("--paced", paced, "").needs(as_json).hidden();
  flags.toggle("--save-each", save_each, "").needs(as_json).hidden();
  flags.number("--module-socket", module_socket, 0, INT_MAX, "").needs(as_json).hidden();
}

Command make_train_command(void (*run)(const TrainOptions&)) {
  return make_command("train", "Train a bot by self-play", run);
}

}  // namespace stonezero
