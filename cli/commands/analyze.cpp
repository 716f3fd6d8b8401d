#include <algorithm>
#include <iostream>

#include "agent/bots/analysis_json.h"
#include "cli/command.h"
#include "cli/inputs.h"
#include "cli/json.h"
#include "cli/terminal/analysis.h"
#include "cli/terminal/display.h"
#include "cli/terminal/review.h"
#include "core/log.h"
#include "core/stopwatch.h"

namespace stonezero {
namespace {

constexpr size_t kMovesShown = 8;
constexpr int64_t kAnalyzeMilliseconds = 1000;
constexpr int64_t kReviewMilliseconds = 100;

struct AnalyzeOptions {
  GameArgument game;
  BotArgument bot;
  PositionArgument position;
  std::optional<std::string> record;
  int number = 1;
  std::optional<int> ply;
  BudgetArguments budget;
  bool json = false;

  void declare(Flags& flags) {
    game.declare(flags);
    bot.declare(flags);
    const Flag start = position.declare(flags);
    const Flag file = flags
                          .text("--record", record, "FILE",
                                "Review a game that arena --save wrote, or a list of moves")
                          .excludes(start);
    flags.number("--number", number, 1, 1'000'000'000, "Which of its games (default: 1)")
        .needs(file);
    flags
        .number("--ply", ply, 0, 1'000'000,
                "Analyze only the position after this many of its moves")
        .needs(file);
    budget.declare(flags,
                   formatted("{}, or {} in a review", kAnalyzeMilliseconds, kReviewMilliseconds));
    declare_json(flags, json);
  }
};

void print_moves(const Game& game, const State& state, std::span<const MoveAnalysis> moves) {
  if (moves.empty()) return;
  moves = moves.first(std::min(moves.size(), kMovesShown));
  size_t width = 6;
  for (const MoveAnalysis& move : moves)
    width = std::max(width, game.move_text(state, move.action).size());
  const int seats = game.info().seats;
  const bool chances = seats == 2 && std::ranges::all_of(moves, [](const MoveAnalysis& move) {
                         return move.chances.has_value();
                       });
  // Where margins count, the score is what sets apart moves that all draw.
  const bool scores = !chances || game.info().draws_have_margins;
  const char* score_title = seats == 2 ? "  score" : "    payoff";
  const auto score_text = [&](MoverValue value) {
    if (seats == 2) return formatted("{:+7.2f}", value.score);
    return formatted("{:>10}", seats == 1 ? payoff_text(value.score) : percent(value.win(), 1));
  };
  std::cout << formatted("\n  {:{}}   visits  prior{}{}\n",
                         game.status(state).chance ? "chance" : "move", width,
                         scores ? score_title : "", chances ? "    win   draw   loss" : "");
  for (const MoveAnalysis& move : moves) {
    std::cout << formatted("  {:{}}{:9}{:6.0f}%", game.move_text(state, move.action), width,
                           move.visits, 100.0 * move.prior);
    if (scores) std::cout << score_text(move.value);
    if (chances && move.chances) {
      std::cout << formatted("{:6.0f}%{:6.0f}%{:6.0f}%", 100.0 * move.chances->win(),
                             100.0 * move.chances->draw, 100.0 * move.chances->loss());
    }
    std::cout << (move.proven ? "  proven\n" : "\n");
  }
}

void print_analysis(const Game& game, const State& state, const Analysis& analysis,
                    double seconds) {
  const Status status = game.status(state);
  std::cout << board_picture(game, game.view(state)) << "\nPosition: " << game.text(state) << '\n';
  if (status.over()) {
    std::cout << "The game is over: " << result_text(game, status.result, state) << ".\n";
    return;
  }
  const std::string verdict = verdict_text(game, state, analysis);
  std::cout << (status.chance
                    ? "Chance comes next.\n"
                    : formatted("Best move for {}: {}\n", game.info().players[index(status.player)],
                                game.move_text(state, analysis.best())))
            << (verdict.empty() ? "" : "Outlook: " + verdict + "\n")
            << wrap("Line:", game.line_text(state, analysis.line))
            << formatted("Searched {} nodes in {:.2f} s, to depth {}.\n", analysis.nodes, seconds,
                         analysis.depth);
  print_moves(game, state, analysis.moves);
}

// Throws an InputError if it is not of this game, or not of the rules that the options give.
StoredRecord chosen_record(const Game& game, const AnalyzeOptions& options) {
  const std::string path = options.record.value_or("");
  StoredRecord stored = load_record(path, options.number, game.with_rules(game.rules()));
  check_record(game, stored, path);
  if (!options.game.rules.empty() && stored.game->rules() != game.rules()) {
    throw InputError("{}: this game has the rules {}; leave out --rule", path,
                     rules_text(stored.game->rules()));
  }
  if (const Edit edit = game.edit_since(stored.game->id()); edit.code) {
    warn(edit.text(game.info().name) + " since this game; it is analyzed as it was played");
  }
  return stored;
}

State state_after(const StoredRecord& stored, int ply) {
  const std::vector<Action>& actions = stored.record.actions;
  if (ply > std::ssize(actions)) {
    throw InputError("--ply must be from 0 to {} in this game, not {}", actions.size(), ply);
  }
  State state = stored.record.start;
  for (int done = 0; done < ply; ++done) state = stored.game->after(state, actions[done]);
  return state;
}

void analyze_main(const AnalyzeOptions& options) {
  auto game = options.game.load();
  State state = options.position.state(*game);
  if (options.record) {
    const StoredRecord stored = chosen_record(*game, options);
    if (!options.ply) {
      review(stored, options.number, options.bot.load(stored.game, options.budget),
             options.budget.limits(kReviewMilliseconds), options.json);
      return;
    }
    game = stored.game;
    state = state_after(stored, *options.ply);
  }
  const auto agent = options.bot.load(game, options.budget).make_agent();
  const Stopwatch clock;
  const Analysis analysis =
      game->status(state).over()
          ? Analysis()
          : analysis_of(*game, *agent, state, options.budget.limits(kAnalyzeMilliseconds));
  if (options.json) {
    Json report = analysis_json(*game, state, analysis);
    report["seconds"] = clock.seconds();
    print_json(report);
  } else {
    print_analysis(*game, state, analysis, clock.seconds());
  }
}

}  // namespace

Command analyze_command() {
  return make_command("analyze", "Show what a bot thinks of a position, or of a recorded game",
                      analyze_main);
}

}  // namespace stonezero
