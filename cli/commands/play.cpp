#include <random>

#include "agent/bots/levels.h"
#include "cli/command.h"
#include "cli/inputs.h"
#include "cli/terminal/terminal_game.h"

namespace stonezero {
namespace {

constexpr int64_t kFullStrengthMilliseconds = 1000;

struct PlayOptions {
  GameArgument game;
  BotArgument bot;
  BudgetArguments budget;
  std::optional<std::string> seat;
  bool two_players = false;
  PositionArgument position;
  std::optional<std::string> record;
  std::optional<int> number;
  std::optional<int64_t> seed;

  void declare(Flags& flags) {
    game.declare(flags);
    bot.declare(flags);
    budget.declare(flags, std::to_string(kFullStrengthMilliseconds), /*with_level=*/true);
    const Flag own_seat = flags.text(
        "--seat", seat, "SEAT", "Yours: first (the default) to sixth, several with commas, or all");
    flags.toggle("--two-players", two_players, "Seat only people; the bot gives hints")
        .excludes(own_seat);
    const Flag saved = flags.text("--record", record, "FILE", "Go on with a game that was saved")
                           .excludes(position.declare(flags));
    flags.number("--number", number, 1, 1'000'000'000, "Which of its games (default: the last)")
        .needs(saved);
    declare_seed(flags, seed);
  }
};

Opponent opponent_for(const std::shared_ptr<const Game>& game, const PlayOptions& options) {
  const BudgetArguments& given = options.budget;
  const Budget limits = given.limits(kFullStrengthMilliseconds);
  Opponent opponent = {options.bot.load(game, given), limits, limits};
  // The top level's playouts could take minutes on a large board.
  const bool by_time = !given.level && lower(opponent.bot.name) == "mcts";
  if (!given.nodes && !given.movetime && !by_time) {
    opponent.budget = level_budget(given.level.value_or(kLevels));
  }
  // With two people, the level has nothing else to set.
  if (options.two_players && given.level) opponent.hint_budget = opponent.budget;
  return opponent;
}

std::vector<bool> people_of(const GameInfo& info, const PlayOptions& options) {
  constexpr std::array<std::string_view, kMostSeats> kSeats = {"first",  "second", "third",
                                                               "fourth", "fifth",  "sixth"};
  const std::span seats = std::span(kSeats).first(info.seats);
  const std::string given = lower(options.seat.value_or("first"));
  const bool all = options.two_players || given == "all";
  std::vector<bool> people(seats.size(), all);
  for (const std::string_view word : all ? std::vector<std::string_view>() : split(given, ',')) {
    const auto found = std::ranges::find(seats, trim(word));
    if (found == seats.end())
      throw InputError("--seat must be all, or one or more of {}, not {}", join(seats, ", "),
                       quote(word));
    people[found - seats.begin()] = true;
  }
  return people;
}

void play_main(const PlayOptions& options) {
  const auto game = options.game.load(options.bot.name);

  TerminalGame terminal(
      {.game = game,
       .start = options.position.state(*game),
       .people = people_of(game->info(), options),
       .seats_are_fixed = options.two_players || options.seat,
       .seed = options.seed ? static_cast<uint64_t>(*options.seed) : std::random_device()(),
       .opponent_for = [&](const auto& played) { return opponent_for(played, options); }});
  if (options.record) terminal.open(*options.record, options.number);
  terminal.run();
}

}  // namespace

Command play_command() {
  return make_command("play", "Play in the terminal, against a bot or another person", play_main);
}

}  // namespace stonezero
