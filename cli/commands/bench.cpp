#include <iostream>

#include "cli/command.h"
#include "cli/inputs.h"
#include "cli/json.h"
#include "core/isa.h"
#include "core/log.h"
#include "core/stopwatch.h"
#include "env/batch/batch_env.h"
#include "nn/board_inputs.h"
#include "nn/cpu/cpu_evaluator.h"
#include "nn/model.h"
#include "selfplay/selfplay.h"

namespace stonezero {
namespace {

constexpr const char* kUntrainedNet = "mlp:256-64";

struct BenchOptions {
  std::string subject;
  GameArgument game;
  std::optional<std::string> net;
  std::optional<std::string> inputs;
  std::optional<int> simulations;
  std::optional<int> games;
  std::string seconds = "5";
  std::optional<int> threads;
  std::optional<int64_t> seed;
  bool json = false;

  void declare(Flags& flags) {
    flags.text("SUBJECT", subject, "", "env or selfplay").required().one_of({"env", "selfplay"});
    game.declare(flags);
    flags.text("--net", net, "NET",
               "none, a shape such as mlp:256x2, cell:3x32 or resnet:4x32, or a model (default: "
               "the game's shipped "
               "model, if it has one)");
    flags
        .text("--inputs", inputs, "KIND",
              "What a new net sees: features, the default, or board for the stones alone")
        .one_of({"features", "board"});
    flags.number("--simulations", simulations, 1, 10'000, "For each move (default: 32)");
    flags.number(
        "--games", games, 1, BatchEnv::kMaxGames,
        "Games at once (default: 4096 for env, 2048 for selfplay, or fewer on a board over 8x8)");
    flags.text("--seconds", seconds, "S", "Measure for at least this long (default: 5)")
        .check([](const std::string& given) {
          const double value = parse_real(given).value_or(0);
          return std::string(value > 0 && value <= 86'400 ? "" : "must be above 0, up to 86400");
        });
    declare_threads(flags, threads, "1");
    declare_seed(flags, seed);
    declare_json(flags, json);
  }

  bool board_only() const { return inputs == "board"; }
  double least_seconds() const { return parse_real(seconds).value_or(0); }
};

double per_second(int64_t count, double seconds) { return static_cast<double>(count) / seconds; }

// A step here is all that a user's is: choosing, checking, playing, observing, masking, resetting.
void bench_env(const std::shared_ptr<const Game>& game, const BenchOptions& options) {
  if (options.net || options.simulations) {
    throw InputError("--net and --simulations belong to bench selfplay, not bench env");
  }
  if (options.inputs) throw InputError("--inputs belongs to bench selfplay, not bench env");
  const int games = options.games.value_or(4096);
  const int threads = options.threads.value_or(1);
  BatchEnv env(game, games, options.seed.value_or(1), threads);
  StepArrays arrays(game->info(), games);
  std::vector<Action> actions(games);
  env.reset(arrays.output());

  int64_t steps = 0;
  const double least_seconds = options.least_seconds();
  const Stopwatch clock;
  do {
    env.random_actions(actions);
    env.step(actions, arrays.output());
    steps += games;
  } while (clock.seconds() < least_seconds);
  const double rate = per_second(steps, clock.seconds());

  if (options.json) {
    print_json({{"game", game->info().name},
                {"games", games},
                {"threads", threads},
                {"steps_per_second", rate}});
  } else {
    std::cout << game->info().name << ", " << games << " games, " << threads
              << (threads == 1 ? " thread\n  " : " threads\n  ") << abbreviate(rate)
              << " steps/s\n";
  }
}

// Null for no net.
std::shared_ptr<const Net> chosen_net(const Game& game, const BenchOptions& options) {
  if (!options.net && !options.board_only()) {
    if (const auto model = shipped_model(game)) return load_model(*model, game).net;
    log_at(LogLevel::kNote,
           formatted("{} has no shipped model, so the net is {} with random weights",
                     game.info().name, kUntrainedNet));
  }
  const std::string name = options.net.value_or(kUntrainedNet);
  if (name == "none") return nullptr;
  if (name.find(':') == std::string::npos || std::filesystem::exists(name)) {
    if (!options.board_only()) return load_model(name, game).net;
    throw InputError("a model needs all its features; with --inputs board, --net takes a shape");
  }
  const GameInfo info = options.board_only() ? with_board_inputs(game.info()) : game.info();
  return std::make_shared<Net>(Net::random(NetShape::parse(name, info), 1));
}

// Every game is finished, and on a large board each has more moves, which cost more too.
int games_in_a_shard(const GameInfo& info, int usual) {
  constexpr int kUsualSquares = 64;
  const int squares = std::max(kUsualSquares, info.files * info.ranks);
  return usual * kUsualSquares * kUsualSquares / (squares * squares);
}

// Whole shards of real games, each with an empty cache, as in a training run.
void bench_selfplay(const Game& game, const BenchOptions& options) {
  const auto net = chosen_net(game, options);
  SelfPlayConfig config;
  config.games = options.games.value_or(games_in_a_shard(game.info(), config.games));
  config.simulations = options.simulations.value_or(config.simulations);
  ThreadPool pool(options.threads.value_or(1));
  EvaluationCache cache(game.info(), net ? EvaluationCache::kDefaultMegabytes : 0);
  EvaluatorFactory evaluators =
      net ? cpu_evaluators(net) : [] { return std::make_unique<UniformEvaluator>(); };
  if (net && options.board_only()) evaluators = given_board_inputs(evaluators, game.info());
  const std::atomic<bool> never = false;

  SelfPlayStats total;
  int64_t positions = 0;
  const double least_seconds = options.least_seconds();
  const Stopwatch clock;
  do {
    const Shard shard = play_shard(game, config, substream(options.seed.value_or(1), total.games),
                                   {&pool, evaluators, &cache, &never});
    cache.clear();
    positions += std::ssize(shard.samples);
    total += shard.stats;
  } while (clock.seconds() < least_seconds);
  const double seconds = clock.seconds();

  const std::string net_name = net ? net->shape.text() : "none";
  const std::string kernels =
      net ? arithmetic_name(net->shape) : std::string(isa_name(current_isa()));
  const double hit_rate = total.cache_hit_rate();
  if (options.json) {
    print_json({{"game", game.info().name},
                {"net", net_name},
                {"inputs", options.inputs.value_or("features")},
                {"kernels", kernels},
                {"simulations", config.simulations},
                {"games", config.games},
                {"threads", pool.threads()},
                {"simulations_per_second", per_second(total.simulations, seconds)},
                {"evaluations_per_second", per_second(total.evaluations, seconds)},
                {"positions_per_second", per_second(positions, seconds)},
                {"cache_hit_rate", hit_rate}});
  } else {
    std::cout << game.info().name << ", net " << net_name
              << (options.board_only() ? " on the board alone (" : " (") << kernels << "), "
              << config.simulations << " simulations, " << config.games << " games, "
              << pool.threads() << (pool.threads() == 1 ? " thread\n  " : " threads\n  ")
              << abbreviate(per_second(total.simulations, seconds)) << " simulations/s, "
              << abbreviate(per_second(total.evaluations, seconds)) << " evaluations/s, "
              << abbreviate(per_second(positions, seconds)) << " positions/s, cache hits "
              << percent(hit_rate) << '\n';
  }
}

void bench_main(const BenchOptions& options) {
  const auto game = options.game.load();
  if (options.subject == "env") {
    bench_env(game, options);
  } else {
    bench_selfplay(*game, options);
  }
}

}  // namespace

Command bench_command() {
  return make_command("bench", "Measure the speed of the environment or of self-play", bench_main);
}

}  // namespace stonezero
