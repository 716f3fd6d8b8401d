#include <iostream>
#include <set>

#include "agent/arena/record_file.h"
#include "agent/bot_names.h"
#include "cli/command.h"
#include "cli/inputs.h"
#include "cli/terminal/arena_report.h"
#include "cli/terminal/display.h"
#include "core/log.h"
#include "core/os/machine.h"
#include "core/thread_pool.h"
#include "env/start_positions.h"

namespace stonezero {
namespace {

constexpr size_t kMaxBots = 256;
constexpr int kSprtGames = 20'000;
constexpr double kMaxSprtElo = 1000;
constexpr int64_t kArenaMilliseconds = 10;

struct ArenaOptions {
  GameArgument game;
  std::vector<std::string> bots;
  std::optional<int> games;
  std::optional<std::string> sprt;  // ELO0,ELO1
  std::optional<std::string> save;
  BudgetArguments budget;
  std::optional<std::string> positions;
  int opening_moves = kSoundOpenings;
  std::optional<int> threads;
  std::optional<int64_t> seed;
  bool json = false;

  void declare(Flags& flags) {
    game.declare(flags);
    flags.list("BOT", bots, "", "Two or more, or in a solo game one, of: " + bot_kinds_text())
        .required();
    flags.number(
        "--games", games, 1, kMaxMatchGames,
        "Games for each pairing (default: 100, up to 20000 with --sprt, or one a seat for each "
        "of --positions)");
    flags.text("--sprt", sprt, "ELO0,ELO1",
               "Play until the first bot's lead is known to be nearer one of these");
    flags.text("--save", save, "FILE", "Add each game's record to this file");
    budget.declare(flags, std::to_string(kArenaMilliseconds));
    flags.text("--positions", positions, "FILE",
               "Start from this file's positions, one on each line, and play each from every seat");
    flags.number("--opening-moves", opening_moves, 0, 1000,
                 "Random moves that begin a game (default: enough for 2,000 openings, or none with "
                 "dice or --positions)");
    flags.number("--threads", threads, 1, kMaxThreads,
                 "Games that are played at once (default: as many as the cores can take)");
    declare_seed(flags, seed);
    declare_json(flags, json);
  }
};

std::optional<Sprt> chosen_sprt(const ArenaOptions& options) {
  if (!options.sprt) return std::nullopt;
  const auto parts = split(*options.sprt, ',');
  const auto low = parse_real(trim(parts.front()));
  const auto high = parse_real(trim(parts.back()));
  if (parts.size() != 2 || !low || !high || *low >= *high || std::max(-*low, *high) > kMaxSprtElo) {
    throw InputError("--sprt takes two rising Elo differences within {}, such as 0,10, not {}",
                     kMaxSprtElo, quote(*options.sprt));
  }
  if (options.bots.size() != 2) throw InputError("--sprt needs exactly two bots");
  return Sprt{*low, *high};
}

// `starts` must outlive it.
MatchConfig match_config(const ArenaOptions& options, StateSpan starts, int seats) {
  MatchConfig config;
  config.alone = options.bots.size() == 1;
  config.sprt = chosen_sprt(options);
  if (config.sprt) config.games = kSprtGames;
  if (!starts.empty())
    config.games = std::min(kMaxMatchGames, seats * static_cast<int>(starts.size()));
  config.games = options.games.value_or(config.games);
  config.budget = options.budget.limits(kArenaMilliseconds);
  config.seed = options.seed.value_or(config.seed);
  config.starts = starts;
  config.opening_moves = options.opening_moves;
  return config;
}

void warn_of_uneven_use(const MatchConfig& config, const GameInfo& info) {
  const auto positions = std::ssize(config.starts);
  if (const int pairs = (config.games + info.seats - 1) / info.seats; pairs < positions) {
    warn(formatted("--games {} plays only the first {} of the {} positions", config.games, pairs,
                   positions));
  } else if (positions > 0 && pairs > positions && config.opening_moves <= 0 && !info.chance) {
    warn(formatted(
        "--games {} plays positions again, since the file has only {}; --opening-moves varies them",
        config.games, positions));
  }
}

MatchResult play(const Game& game, const Bot& first, const Bot& second, MatchConfig config,
                 const ArenaOptions& options, RecordWriter* records) {
  // Each game needs as many cores as the larger of the two searches.
  const auto searching = [](const Bot& bot) { return bot.settings ? bot.settings->threads : 1; };
  config.threads = options.threads.value_or(
      std::max(1, usable_cores() / std::max(searching(first), searching(second))));
  const bool counter = on_terminal() && !options.json;
  int games = 0;
  config.on_game = [&](const GameRecord& record) {
    if (records != nullptr) records->add(game, record);
    if (counter)
      std::cout << '\r' << ++games << " of "
                << config.games * (game.info().seats == 1 && !config.alone ? 2 : 1) << " games"
                << std::flush;
  };
  MatchResult match = play_match(game, first, second, config);
  if (counter) std::cout << "\r\033[K" << std::flush;
  for (const std::string& cause : std::set(match.forfeits.begin(), match.forfeits.end())) {
    log_at(LogLevel::kNote, "forfeit: " + cause);
  }
  if (3 * match.distinct_games < match.games() && !game.info().chance) {
    warn(
        formatted("only {} of {} games differ, and repeats tell nothing new; raise --opening-moves",
                  match.distinct_games, match.games()));
  }
  return match;
}

// A bot against itself under a variant can only be asking what the variant changes. An outside
// engine has its rules in its own command, so it cannot be asked, and --positions are the
// variant's.
std::optional<MatchResult> play_default_rules(const Game& game, const ArenaOptions& options,
                                              const MatchConfig& config) {
  const auto usual = game.with_rules({});
  const std::vector<std::string>& bots = options.bots;
  if (usual->rules() == game.rules() || options.positions || bots.size() != 2 ||
      game.info().seats == 1 || usual->info().seats != game.info().seats || bots[0] != bots[1] ||
      parse_bot_name(bots[0]).kind == BotKind::kEngine) {
    return std::nullopt;
  }
  Bot bot;
  try {
    bot = named_bot(usual, bots[0]);
  } catch (const InputError& misfit) {  // as when an option resizes the board
    log_at(LogLevel::kNote, formatted("the default rules are not played: {}", misfit.what()));
    return std::nullopt;
  }
  return play(*usual, bot, bot, config, options, nullptr);
}

void arena_main(const ArenaOptions& options) {
  const auto game = options.game.load();
  const size_t fewest = std::min(game->info().seats, 2);
  if (options.bots.size() < fewest || options.bots.size() > kMaxBots) {
    throw InputError("arena needs from {} to {} bots, and got {}", fewest, kMaxBots,
                     options.bots.size());
  }
  const States starts =
      options.positions ? load_start_positions(*game, *options.positions) : States();
  const MatchConfig config = match_config(options, starts, game->info().seats);
  ArenaReport report = {game, options.bots, config.sprt, {}, {}};
  std::vector<Bot> bots;
  bots.reserve(options.bots.size());
  for (const std::string& name : options.bots) bots.push_back(named_bot(game, name));
  options.budget.warn_if_idle(bots);
  warn_of_uneven_use(config, game->info());
  const auto records = options.save ? std::make_unique<RecordWriter>(*options.save) : nullptr;

  for (int i = 0; i < std::ssize(bots); ++i) {
    for (int j = config.alone ? i : i + 1; j < std::ssize(bots); ++j) {
      report.matches.push_back(
          {i, j, play(*game, bots[i], bots[j], config, options, records.get())});
      if (!options.json) report.print_match(report.matches.back());
    }
  }
  report.under_default_rules = play_default_rules(*game, options, config);
  if (options.json) {
    report.print_as_json();
  } else {
    report.print_summary();
  }
}

}  // namespace

Command arena_command() {
  return make_command("arena", "Play a match, or a round robin, between bots", arena_main);
}

}  // namespace stonezero
