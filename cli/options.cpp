#include "cli/options.h"

#include <CLI/CLI.hpp>
#include <iostream>
#include <set>

#include "agent/arena/arena.h"
#include "agent/bots/levels.h"
#include "core/error.h"
#include "core/log.h"
#include "core/os/machine.h"
#include "core/stopwatch.h"
#include "core/thread_pool.h"
#include "env/batch/batch_env.h"
#include "env/registry.h"
#include "nn/cpu/cpu_evaluator.h"

namespace stonezero {
namespace {

constexpr int kFailed = 1;
constexpr int kBadInput = 2;
constexpr std::string_view kBotKinds =
    "random, alphabeta, a model file, a run folder or ugi:COMMAND";

// Whole decimal numbers only: left to itself, CLI11 reads 010 as eight.
CLI::Validator between(int64_t low, int64_t high) {
  return {[=](std::string& text) -> std::string {
            const auto number = parse_integer(trim(text));
            if (!number || *number < low || *number > high) {
              return formatted("must be a whole number from {} to {}, not {}", low, high,
                               quote(text));
            }
            text = std::to_string(*number);
            return "";
          },
          ""};
}

class Parser {
 public:
  explicit Parser(Options& options) : o_(&options) {
    add_version(app_);
    app_.require_subcommand(0, 1);
    app_.footer(
        formatted("GAME is one of {}.\nBOT is {}.\nAny but the last may end in its own budget: "
                  "@level=N, @nodes=N or @movetime=MS.",
                  join(game_names(), ", "), kBotKinds));
    add_train();
    python_command("report", "Plot one or more runs on an HTML page");
    add_export();
    add_play();
    python_command("serve", "Play in the browser: against a bot, on one device, or online");
    add_analyze();
    add_arena();
    add_ugi();
    add_perft();
    add_bench();
  }

  // False if the arguments asked only for help or the version.
  bool parse(int argc, char** argv) {
    std::vector<std::string> names;
    for (const CLI::App* each : app_.get_subcommands({})) names.push_back(each->get_name());
    if (argc > 1 && argv[1][0] != '-' && std::ranges::find(names, argv[1]) == names.end()) {
      throw InputError("unknown command {}{}; the commands are {}", quote(argv[1]),
                       suggestion(argv[1], names), join(names, ", "));
    }
    if (argc > 1 && in_python_.contains(argv[1])) argc = 2;
    try {
      app_.parse(argc, argv);
    } catch (const CLI::Success& request) {
      app_.exit(request);
      return false;
    } catch (const CLI::ParseError& error) {
      throw InputError("{}\nRun it with --help for the usage.", error.what());
    }
    if (app_.get_subcommands().empty()) throw InputError("give a command\n\n{}", app_.help());
    o_->command = app_.get_subcommands().front()->get_name();
    return true;
  }

 private:
  static void add_version(CLI::App& app) {
    app.set_version_flag("--version", "stonezero " STONEZERO_VERSION, "Print the version and exit");
  }

  void command(const std::string& name, const std::string& description) {
    current_ = app_.add_subcommand(name, description);
    add_version(*current_);
    current_->add_flag("--verbose", o_->verbose, "Log details on standard error");
  }

  // Python reads its arguments, and gives its help.
  void python_command(const std::string& name, const std::string& description) {
    app_.add_subcommand(name, description);
    in_python_.insert(name);
  }

  template <class T>
  CLI::Option* text(const std::string& name, T& field, const std::string& type,
                    const std::string& help) {
    // Left to itself, CLI11 takes an empty value, as from an unset shell variable, for none.
    return current_->add_option(name, field, help)
        ->type_name(type)
        ->check([](const std::string& given) {
          return std::string(given.empty() ? "must not be empty" : "");
        });
  }

  template <class T>
  CLI::Option* number(const std::string& name, T& field, int64_t low, int64_t high,
                      const std::string& help) {
    return text(name, field, "N", help)->transform(between(low, high));
  }

  void pairs(const std::string& name, std::vector<std::string>& field, const std::string& help) {
    text(name, field, "KEY=VALUE", help + "; repeatable")->allow_extra_args(false);
  }

  void rules() { pairs("--rule", o_->rules, "A rule option"); }
  void game() {
    text("GAME", o_->game, "", join(game_names(), ", "))->required();
    rules();
  }
  void bot() { text("--bot", o_->bot, "BOT", "The bot (default: the game's shipped model)"); }
  void position() { text("--position", o_->position, "TEXT", "Start here (default: a new game)"); }
  void json() { current_->add_flag("--json", o_->json, "Print one JSON object"); }
  void seed() { number("--seed", o_->seed, 0, 1'000'000'000'000'000, "The random seed"); }
  void threads(const std::string& fallback) {
    number("--threads", o_->threads, 1, kMaxThreads, "Threads (default: " + fallback + ")");
  }
  std::pair<CLI::Option*, CLI::Option*> budget(const std::string& fallback) {
    auto* time = number("--movetime", o_->movetime, 1, kMaxMilliseconds,
                        "Milliseconds for each move (default: " + fallback + ")");
    auto* nodes = number("--nodes", o_->nodes, 1, kMaxNodes,
                         "Simulations for each move, or positions for alphabeta");
    return {time->type_name("MS"), nodes->excludes(time)};
  }

  void add_train() {
    command("train", "Train a bot by self-play");
    text("CONFIG", o_->source, "",
         "A YAML file, a game's name for its default run, or with --resume a run folder")
        ->required();
    text("--out", o_->out, "DIR", "The run folder (default: runs/<game>-<n>)");
    current_->add_flag("--resume", o_->resume, "Go on with that run (default: the game's latest)");
    text("--from", o_->start_from, "MODEL", "Start a new run from this model or run folder");
    auto* minutes = text("--minutes", o_->minutes, "M", "Run for this long in all");
    number("--iterations", o_->iterations, 1, 1'000'000'000, "Run this many iterations in all")
        ->excludes(minutes);
    threads("all cores");
    seed();
    text("--device", o_->device, "NAME",
         "auto (the default: a GPU for a residual net), cpu, cuda, or for testing libtorch-cpu")
        ->check(CLI::IsMember({"auto", "cpu", "cuda", "libtorch-cpu"}).description(""));
    text("--cluster", o_->cluster, "ADDRESS",
         "Play on a Dask scheduler's workers, or with local:N on N of them here");
    pairs("--set", o_->settings, "A config key, such as selfplay.simulations=64");
    rules();
  }

  void add_export() {
    command("export", "Check a bot and write it as one file");
    text("DIR_OR_MODEL", o_->source, "", "A run folder or a model file")->required();
    text("--out", o_->out, "FILE", "The .safetensors or .onnx file to write")->required();
  }

  void add_play() {
    command("play", "Play in the terminal, against a bot or another person");
    game();
    bot();
    const auto [time, nodes] = budget("1000");
    number("--level", o_->level, 1, kLevels, formatted("From 1 to {}, the default", kLevels))
        ->excludes(time)
        ->excludes(nodes);
    auto* seat = text("--seat", o_->seat, "SEAT", "Yours: first (the default) or second")
                     ->check(CLI::IsMember({"first", "second"}).description(""));
    current_->add_flag("--two-players", o_->two_players, "Seat two people; the bot gives hints")
        ->excludes(seat);
    position();
    seed();
  }

  void add_analyze() {
    command("analyze", "Show what a bot thinks of a position, or of a recorded game");
    game();
    bot();
    position();
    auto* record = text("--record", o_->record, "FILE", "Review a game that arena --save wrote")
                       ->excludes("--position");
    number("--number", o_->number, 1, 1'000'000'000, "Which of its games (default: 1)")
        ->needs(record);
    number("--ply", o_->ply, 0, 1'000'000, "Analyze only the position after this many of its moves")
        ->needs(record);
    budget("1000, or 100 in a review");
    json();
  }

  void add_arena() {
    command("arena", "Play a match, or a round robin, between bots");
    game();
    text("BOT", o_->bots, "", formatted("Two or more of: {}", kBotKinds))->required();
    number("--games", o_->games, 1, kMaxMatchGames,
           "Games for each pairing (default: 100, or up to 20000 with --sprt)");
    text("--sprt", o_->sprt, "ELO0,ELO1",
         "Play until the first bot's lead is known to be nearer one of these");
    text("--save", o_->save, "FILE", "Add each game's record to this file");
    budget("10");
    number("--opening-moves", o_->opening_moves, 0, 1000,
           "Random moves that begin a game (default: enough for 2,000 openings)");
    threads("all cores");
    seed();
    json();
  }

  void add_ugi() {
    command("ugi", "Run a bot as an engine of the Universal Game Interface");
    game();
    bot();
  }

  void add_perft() {
    command("perft", "Count the lines of play of a given length");
    game();
    number("DEPTH", o_->depth, 0, 100, "Actions in a line")->required();
    position();
  }

  void add_bench() {
    command("bench", "Measure the speed of the environment or of self-play");
    text("SUBJECT", o_->subject, "", "env or selfplay")
        ->required()
        ->check(CLI::IsMember({"env", "selfplay"}).description(""));
    game();
    text("--net", o_->net, "NET",
         "none, a shape such as mlp:256x2 or resnet:4x32, or a model (default: the game's shipped "
         "model)");
    number("--simulations", o_->simulations, 1, 10'000, "For each move (default: 32)");
    number("--games", o_->games, 1, BatchEnv::kMaxGames,
           "Games at once (default: 4096 for env, 2048 for selfplay)");
    text("--seconds", o_->seconds, "S", "Measure for at least this long (default: 5)")
        ->check([](const std::string& given) {
          const double seconds = parse_real(given).value_or(0);
          return std::string(seconds > 0 && seconds <= 86'400 ? ""
                                                              : "must be above 0, up to 86400");
        });
    threads("1");
    seed();
    json();
  }

  Options* o_;
  CLI::App app_{"StoneZero trains and plays AlphaZero bots for abstract games.", "stonezero"};
  CLI::App* current_ = nullptr;
  std::set<std::string> in_python_;
};

int fail(std::string_view message, int status) {
  std::cerr << "stonezero: error: " << message << '\n';
  return status;
}

}  // namespace

int run_command_line(int argc, char** argv, const std::function<void(const Options&)>& run) {
  const bool has_output = fill_standard_streams();  // the trainer and Python find them filled
  try {
    Options options;
    if (Parser(options).parse(argc, argv)) {
      if (options.verbose) set_log_level(LogLevel::kDetail);
      log_detail(formatted("usable cores: {}; memory: {} MB", usable_cores(),
                           usable_memory_bytes() >> 20));
      check_cpu_settings();
      const SuspensionWatch watch;
      run(options);
    }
    return has_output && std::cout.flush() ? 0 : fail("cannot write to standard output", kFailed);
  } catch (const InputError& error) {
    return fail(error.what(), kBadInput);
  } catch (const std::bad_alloc&) {
    return fail("out of memory", kFailed);
  } catch (const std::exception& error) {
    return fail(error.what(), kFailed);
  }
}

}  // namespace stonezero
