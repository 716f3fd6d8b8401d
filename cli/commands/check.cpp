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

void check_main(const GameArgument& argument) {
  const auto game = argument.load();
  const CheckReport report = check_game(*game, CheckDepth::kFull);
  const GameInfo& info = game->info();
  const auto share = [&](Result result) {
    return percent(static_cast<double>(report.results[static_cast<int>(result)]) /
                   static_cast<double>(report.games));
  };
  const auto positions = static_cast<double>(report.positions);
  const std::string rules = rules_text(game->rules());

  std::cout << formatted("{}{}\n\n", info.title, rules.empty() ? "" : ", with " + rules)
            << board_picture(*game, game->view(game->initial_state()))
            << formatted("\nStart:       {}\n", game->text(game->initial_state()))
            << formatted("Random play: {:.0f} moves a game, from {:.0f} legal ones (at most {})\n",
                         positions / static_cast<double>(report.games),
                         static_cast<double>(report.legal_moves) / positions,
                         report.most_legal_moves)
            << formatted("Wins:        {} {}, {} {}, and {} drawn\n", info.players[0],
                         share(Result::kFirstWins), info.players[1], share(Result::kSecondWins),
                         share(Result::kDraw))
            << formatted("Actions:     {}\n", info.actions)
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
