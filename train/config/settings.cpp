#include "train/config/settings.h"

#include "agent/arena/arena.h"
#include "core/os/machine.h"
#include "core/thread_pool.h"
#include "env/registry.h"

namespace stonezero {

std::vector<Setting> train_settings(TrainConfig& config) {
  constexpr bool kFixed = true;
  std::vector<Setting> rows = {
      {"game", &config.game, 0, 0,
       "A game's name, or a [game file](#a-game-file). A relative path is from the "
       "config's folder",
       kFixed},
      {"game_fingerprint", &config.game_fingerprint, 0, 0,
       "A run writes it for a game file. With it, `game` is a name, and nothing is compiled",
       kFixed},
      {"game_edition", &config.game_edition, 0, 0,
       "A run writes it for a game file, to find the very code that it was trained with", kFixed},
      {"net", &config.net, 0, 0,
       "The [kind of net, and its size](#nets). With `auto`, a new run picks one for its game and "
       "its length, and stores that",
       kFixed},
      {"start_from", &config.start_from, 0, 0,
       "A model or run folder whose weights the run starts from, as with `--from`. A relative path "
       "is from the current folder"},
      {"seed", &config.seed, 0, 1e15, "Seeds the weights, the games and the batches", kFixed},
      {"minutes", &config.minutes, 0.001, 1e6,
       "The length of the run, with its closing match. On the command line, it also clears a "
       "file's `iterations`"},
      {"iterations", &config.iterations, 0, 1e9, "If not 0, the run is this long instead"},
      {"threads", &config.threads, 0, kMaxThreads, "0 uses every core"},
      {"sized_for_cores", &config.sized_for_cores, 0, kMaxThreads,
       "If not 0, a new run on a multiple of this many cores [scales](#many-cores) the file's "
       "`selfplay.games` and `learner.batch_size` up"},
  };
  for (Setting& row : selfplay_settings(config.selfplay)) {
    row.name = "selfplay." + row.name;
    rows.push_back(std::move(row));
  }
  rows.insert(
      rows.end(),
      {{"selfplay.positions", &config.positions_file, 0, 0,
        "A file of [start positions](#start-positions), as with `--positions`. A relative path is "
        "from the config's folder"},
       {"learner.batch_size", &config.batch_size, 1, 65'536, "Samples in a step"},
       {"learner.learning_rate", &config.learning_rate, 1e-9, 1e3,
        "AdamW's peak rate. It warms up over 50 steps, and falls in a line to 2% over the last 60% "
        "of training"},
       {"learner.weight_decay", &config.weight_decay, 0, 1e3, "AdamW's weight decay"},
       {"learner.value_weight", &config.value_weight, 0, 1e3,
        "The value loss's weight, where the policy loss's is 1"},
       {"learner.owner_weight", &config.owner_weight, 0, 1e3,
        "For a cell net, the weight of the mean squared error of each square's final owner"},
       {"learner.block_share", &config.block_share, 0, 0.9,
        "Near the end of a lost game, up to this share of a policy target goes to [the square that "
        "the winner took next](#blocks)"},
       {"learner.reuse", &config.reuse, 0.001, 1e3, "Samples drawn for each new one"},
       {"learner.window", &config.window, 0, 1e9,
        "The replay window: how many of the newest samples are kept. With 0 it [grows with the "
        "run](#the-replay-window)"},
       {"cluster.staleness", &config.staleness, 0, 64,
        "On a [cluster](scaling.md#staleness), how many iterations older than in a local run the "
        "net that plays may be"},
       {"rating.games", &config.rating_games, 0, 10'000,
        "The most games that a [rated checkpoint](runs.md#ratings) plays against each opponent. 0 "
        "skips ratings"},
       {"rating.every", &config.rating_every, 0, 1e9,
        "If not 0, every so many iterations are rated, with [all their "
        "games](runs.md#fixed-ratings). "
        "With 0, the clock decides both"},
       {"baseline.games", &config.baseline_games, 0, kMaxMatchGames,
        "The most games in the closing match against the baseline, `alphabeta` or `mcts`; it also "
        "ends when its time does. 0 skips it"},
       {"baseline.movetime", &config.baseline_movetime, 1, 3.6e6,
        "Milliseconds a move, for both sides of that match"},
       {"keep.models", &config.keep_models, 0, 1,
        "Whether `rated/` keeps the model of every rated checkpoint, and not only the last four"},
       {"keep.shards", &config.keep_shards, 0, 1,
        "Whether `shards/` keeps every shard of the run, and not only the replay window's"}});
  return rows;
}

int cores_used(const TrainConfig& config) {
  return config.threads > 0 ? std::min(config.threads, usable_cores()) : usable_cores();
}

std::shared_ptr<const Game> game_of(const TrainConfig& config) {
  return find_game(
      {config.game, config.rules, config.game_fingerprint, Edition::parse(config.game_edition)});
}

}  // namespace stonezero
