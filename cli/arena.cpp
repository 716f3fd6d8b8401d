#include <iostream>
#include <set>

#include "agent/arena/record_file.h"
#include "agent/bot_names.h"
#include "cli/arena_report.h"
#include "cli/command.h"
#include "cli/display.h"
#include "cli/inputs.h"
#include "core/log.h"
#include "core/os/machine.h"
#include "env/registry.h"

namespace stonezero {
namespace {

constexpr size_t kMaxBots = 256;
constexpr int kSprtGames = 20'000;
constexpr double kMaxSprtElo = 1000;
constexpr int64_t kMilliseconds = 10;

struct ArenaOptions {
  GameArgument game;
  std::vector<std::string> bots;
  std::optional<int> games;
  std::optional<std::string> sprt;  // ELO0,ELO1
  std::optional<std::string> save;
  BudgetArguments budget;
  int opening_moves = -1;
  std::optional<int> threads;
  std::optional<int64_t> seed;
  bool json = false;

  void declare(Flags& flags) {
    game.declare(flags);
    flags.list("BOT", bots, "", "Two or more of: " + bot_kinds_text()).required();
    flags.number("--games", games, 1, kMaxMatchGames,
                 "Games for each pairing (default: 100, or up to 20000 with --sprt)");
    flags.text("--sprt", sprt, "ELO0,ELO1",
               "Play until the first bot's lead is known to be nearer one of these");
    flags.text("--save", save, "FILE", "Add each game's record to this file");
    budget.declare(flags, std::to_string(kMilliseconds));
    flags.number("--opening-moves", opening_moves, 0, 1000,
                 "Random moves that begin a game (default: enough for 2,000 openings)");
    declare_threads(flags, threads, "all cores");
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

MatchResult play(const Game& game, const Bot& first, const Bot& second, const ArenaOptions& options,
                 std::optional<Sprt> sprt, RecordWriter* records) {
  MatchConfig config;
  config.sprt = sprt;
  config.games = options.games.value_or(config.sprt ? kSprtGames : config.games);
  config.budget = options.budget.limits(kMilliseconds);
  config.seed = options.seed.value_or(config.seed);
  config.threads = options.threads.value_or(usable_cores());
  config.opening_moves = options.opening_moves;
  const bool counter = on_terminal() && !options.json;
  int games = 0;
  config.on_game = [&](const GameRecord& record) {
    if (records != nullptr) records->add(game, record);
    if (counter) std::cout << '\r' << ++games << " of " << config.games << " games" << std::flush;
  };
  MatchResult match = play_match(game, first, second, config);
  if (counter) std::cout << "\r\033[K" << std::flush;
  for (const std::string& cause : std::set(match.forfeits.begin(), match.forfeits.end())) {
    log_at(LogLevel::kNote, "forfeit: " + cause);
  }
  if (3 * match.distinct_games < match.games()) {
    warn(formatted(
        "only {} of {} games differ, so the intervals are too narrow; raise --opening-moves",
        match.distinct_games, match.games()));
  }
  return match;
}

// A bot against itself under a variant can only be asking what the variant changes. An outside
// engine has its rules in its own command, so it cannot be asked.
std::optional<MatchResult> play_default_rules(const Game& game, const ArenaOptions& options,
                                              std::optional<Sprt> sprt) {
  const auto usual = make_game(game.info().name);
  const std::vector<std::string>& bots = options.bots;
  if (usual->rules() == game.rules() || bots.size() > 2 || bots[0] != bots[1] ||
      parse_bot_name(bots[0]).kind == BotKind::kEngine) {
    return std::nullopt;
  }
  const Bot bot = named_bot(usual, bots[0]);
  return play(*usual, bot, bot, options, sprt, nullptr);
}

void run(const ArenaOptions& options) {
  const auto game = options.game.load();
  if (options.bots.size() < 2 || options.bots.size() > kMaxBots) {
    throw InputError("arena needs from 2 to {} bots, and got {}", kMaxBots, options.bots.size());
  }
  ArenaReport report = {game, options.bots, chosen_sprt(options), {}, {}};
  std::vector<Bot> bots;
  bots.reserve(options.bots.size());
  for (const std::string& name : options.bots) bots.push_back(named_bot(game, name));
  options.budget.warn_if_idle(bots);
  const auto records = options.save ? std::make_unique<RecordWriter>(*options.save) : nullptr;

  for (int i = 0; i < std::ssize(bots); ++i) {
    for (int j = i + 1; j < std::ssize(bots); ++j) {
      report.matches.push_back(
          {i, j, play(*game, bots[i], bots[j], options, report.sprt, records.get())});
      if (!options.json) report.print_match(report.matches.back());
    }
  }
  report.under_default_rules = play_default_rules(*game, options, report.sprt);
  if (options.json) {
    report.print_as_json();
  } else {
    report.print_summary();
  }
}

}  // namespace

Command arena_command() {
  return make_command("arena", "Play a match, or a round robin, between bots", run);
}

}  // namespace stonezero
