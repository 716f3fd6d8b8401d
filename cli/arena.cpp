#include "agent/arena.h"

#include <algorithm>
#include <iomanip>
#include <iostream>
#include <set>

#include "cli/commands.h"
#include "cli/display.h"
#include "cli/inputs.h"
#include "cli/json.h"
#include "core/machine.h"

namespace stonezero {
namespace {

constexpr size_t kMaxBots = 256;

// A bot's results over all its matches.
struct Standing {
  std::string name;
  int wins = 0;
  int draws = 0;
  int losses = 0;

  void add(int more_wins, int more_draws, int more_losses) {
    wins += more_wins;
    draws += more_draws;
    losses += more_losses;
  }
  double score() const { return (wins + (draws / 2.0)) / (wins + draws + losses); }
  Json json() const {
    return {
        {"bot", name}, {"wins", wins}, {"draws", draws}, {"losses", losses}, {"score", score()}};
  }
};

Json match_json(const Bot& first, const Bot& second, const MatchResult& match) {
  const Rating& rating = match.rating;
  return {{"bot", first.name},
          {"opponent", second.name},
          {"wins", match.wins},
          {"draws", match.draws},
          {"losses", match.losses},
          {"score", rating.score},
          {"score_interval", {rating.low, rating.high}},
          {"elo", or_null(elo(rating.score))},
          {"distinct_games", match.distinct_games},
          {"forfeits", match.forfeits.size()}};
}

void print_standings(std::vector<Standing> standings) {
  std::ranges::stable_sort(standings, std::greater(), &Standing::score);
  std::cout << "\n  score   wins  draws losses  bot\n";
  for (const Standing& each : standings) {
    std::cout << std::setw(7) << percent(each.score(), 1) << std::setw(7) << each.wins
              << std::setw(7) << each.draws << std::setw(7) << each.losses << "  " << each.name
              << '\n';
  }
}

MatchResult play_and_report(const Game& game, const Bot& first, const Bot& second,
                            const Options& options) {
  MatchConfig config;
  config.games = options.games.value_or(config.games);
  config.budget = chosen_budget(options, 10);
  config.seed = options.seed.value_or(config.seed);
  config.threads = options.threads.value_or(usable_cores());
  config.opening_moves = options.opening_moves;
  if (on_terminal() && !options.json) {
    config.on_progress = [&](int games) {
      std::cout << "\r\033[K";
      if (games < config.games) std::cout << games << " of " << config.games << " games";
      std::cout.flush();
    };
  }
  MatchResult match = play_match(game, first, second, config);
  for (const std::string& cause : std::set(match.forfeits.begin(), match.forfeits.end())) {
    std::cerr << "stonezero: forfeit: " << cause << '\n';
  }
  if (!options.json) {
    std::cout << first.name << " against " << second.name << ", " << match.games() << " games, "
              << match.distinct_games << " distinct\n  " << match_text(match) << '\n'
              << std::flush;
  }
  return match;
}

}  // namespace

void run_arena(const Options& options) {
  const auto game = chosen_game(options);
  if (options.bots.size() < 2 || options.bots.size() > kMaxBots) {
    throw InputError("arena needs from 2 to ", kMaxBots, " bots, and got ", options.bots.size());
  }
  std::vector<Bot> bots;
  std::vector<Standing> standings;
  for (const std::string& name : options.bots) {
    bots.push_back(named_bot(game, name));
    standings.push_back({name});
  }

  Json matches = Json::array();
  for (size_t i = 0; i < bots.size(); ++i) {
    for (size_t j = i + 1; j < bots.size(); ++j) {
      const MatchResult match = play_and_report(*game, bots[i], bots[j], options);
      matches.push_back(match_json(bots[i], bots[j], match));
      standings[i].add(match.wins, match.draws, match.losses);
      standings[j].add(match.losses, match.draws, match.wins);
    }
  }

  if (options.json) {
    Json report = standings[0].json();
    report["matches"] = matches;
    for (const Standing& each : standings) report["standings"].push_back(each.json());
    print_json(report);
  } else if (bots.size() > 2) {
    print_standings(standings);
  }
}

}  // namespace stonezero
