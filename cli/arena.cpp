#include <iostream>
#include <set>

#include "agent/arena/record_file.h"
#include "cli/arena_report.h"
#include "cli/commands.h"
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

std::optional<Sprt> chosen_sprt(const Options& options) {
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

MatchResult play(const Game& game, const Bot& first, const Bot& second, const Options& options,
                 std::optional<Sprt> sprt, RecordWriter* records) {
  MatchConfig config;
  config.sprt = sprt;
  config.games = options.games.value_or(config.sprt ? kSprtGames : config.games);
  config.budget = chosen_budget(options, 10);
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
std::optional<MatchResult> play_default_rules(const Game& game, const Options& options,
                                              std::optional<Sprt> sprt) {
  const auto usual = make_game(game.info().name);
  const std::vector<std::string>& bots = options.bots;
  if (usual->rules() == game.rules() || bots.size() > 2 || bots[0] != bots[1] ||
      bots[0].starts_with("ugi:")) {
    return std::nullopt;
  }
  const Bot bot = named_bot(usual, bots[0]);
  return play(*usual, bot, bot, options, sprt, nullptr);
}

}  // namespace

void run_arena(const Options& options) {
  const auto game = chosen_game(options);
  if (options.bots.size() < 2 || options.bots.size() > kMaxBots) {
    throw InputError("arena needs from 2 to {} bots, and got {}", kMaxBots, options.bots.size());
  }
  ArenaReport report = {game, options.bots, chosen_sprt(options), {}, {}};
  std::vector<Bot> bots;
  bots.reserve(options.bots.size());
  for (const std::string& name : options.bots) bots.push_back(named_bot(game, name));
  warn_of_idle_budget(options, bots);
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

}  // namespace stonezero
