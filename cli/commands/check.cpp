#include "env/check/check.h"

#include <iostream>

#include "cli/command.h"
#include "cli/inputs.h"
#include "cli/terminal/display.h"

namespace stonezero {
namespace {

// Past so many actions, of which random games use so small a share, declaring the steps pays.
constexpr int kManyActions = 2000;
constexpr int kSparse = 4;

std::string results_line(const GameInfo& info, const CheckReport& report) {
  const auto games = static_cast<double>(report.games);
  if (info.seats == 1)
    return formatted("Mean payoff: {}\n", payoff_text(report.payoffs[0] / games));
  std::string shares;
  for (int seat = 0; seat < info.seats; ++seat) {
    shares += formatted("{} {}, ", info.players[seat], percent(report.payoffs[seat] / games));
  }
  return formatted("Wins:        {}and {} {}\n", shares,
                   percent(static_cast<double>(report.draws) / games),
                   info.seats > 2 ? "shared by all" : "drawn");
}

void check_main(const GameArgument& argument) {
  const auto game = argument.load();
  const CheckReport report = check_game(*game, CheckDepth::kFull);
  const GameInfo& info = game->info();
  const auto games = static_cast<double>(report.games);
  const auto positions = static_cast<double>(report.positions);
  const std::string rules = rules_text(game->rules());

  std::cout << formatted("{}{}\n\n", info.title, rules.empty() ? "" : ", with " + rules)
            << board_picture(*game, game->view(game->initial_state()))
            << formatted("\nStart:       {}\n", game->text(game->initial_state()))
            << formatted("Random play: {:.0f} moves a game, from {:.0f} legal ones (at most {})\n",
                         positions / games, static_cast<double>(report.legal_moves) / positions,
                         report.most_legal_moves)
            << (info.chance ? formatted("Chance:      {:.0f} outcomes a game\n",
                                        static_cast<double>(report.outcomes) / games)
                            : "")
            << results_line(info, report) << formatted("Actions:     {}\n", info.actions)
            << formatted("Symmetries:  {}{}\n", info.symmetries,
                         report.colours_swap ? ", and the colours can be exchanged" : "");
  if (report.steps_are_open && info.actions > kManyActions &&
      report.actions_seen * kSparse < info.actions) {
    std::cout << "\nThe net would be smaller and faster if the description listed its `steps`.\n";
  }
  std::cout << formatted("\nNo mistake was found in {} games.\n", report.all_games);
}

}  // namespace

Command check_command() {
  return make_command("check", "Look for the usual mistakes in a game", check_main);
}

}  // namespace stonezero
