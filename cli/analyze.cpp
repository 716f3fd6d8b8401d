#include <iostream>

#include "agent/bots/analysis_json.h"
#include "cli/commands.h"
#include "cli/display.h"
#include "cli/inputs.h"
#include "cli/json.h"
#include "cli/review.h"
#include "core/stopwatch.h"

namespace stonezero {
namespace {

constexpr size_t kMovesShown = 8;

void print_moves(const Game& game, const State& state, std::span<const MoveAnalysis> moves) {
  if (moves.empty()) return;
  std::cout << "\n  move     visits  prior    win   draw   loss\n";
  for (const MoveAnalysis& move : moves.first(std::min(moves.size(), kMovesShown))) {
    std::cout << formatted("  {:6}{:9}{:6.0f}%{:6.0f}%{:6.0f}%{:6.0f}%{}\n",
                           game.move_text(state, move.action), move.visits, 100.0 * move.prior,
                           100.0 * move.value.win(), 100.0 * move.value.draw,
                           100.0 * move.value.loss(), move.proven ? "  proven" : "");
  }
}

void print_analysis(const Game& game, const State& state, const Analysis& analysis,
                    double seconds) {
  const Status status = game.status(state);
  std::cout << board_picture(game, state) << "\nPosition: " << game.text(state) << '\n';
  if (status.over()) {
    std::cout << "The game is over: " << result_text(game, status.result) << ".\n";
    return;
  }
  const std::string verdict = verdict_text(game, state, analysis);
  std::cout << "Best move for " << game.info().players[index(status.player)] << ": "
            << game.move_text(state, analysis.best()) << '\n'
            << (verdict.empty() ? "" : "Outlook: " + verdict + "\n")
            << wrap("Line:", game.line_text(state, analysis.line))
            << formatted("Searched {} nodes in {:.2f} s, to depth {}.\n", analysis.nodes, seconds,
                         analysis.depth);
  print_moves(game, state, analysis.moves);
}

}  // namespace

void run_analyze(const Options& options) {
  auto game = chosen_game(options);
  State state = chosen_position(*game, options);
  if (options.record) {
    const StoredRecord stored = chosen_record(*game, options);
    if (!options.ply) {
      review(stored, options);
      return;
    }
    game = stored.game;
    state = state_after(stored, *options.ply);
  }
  const auto agent = chosen_bot(game, options).make_agent();
  const Stopwatch clock;
  const Analysis analysis =
      game->status(state).over() ? Analysis() : agent->think(state, chosen_budget(options, 1000));
  if (options.json) {
    Json report = analysis_json(*game, state, analysis);
    report["seconds"] = clock.seconds();
    print_json(report);
  } else {
    print_analysis(*game, state, analysis, clock.seconds());
  }
}

}  // namespace stonezero
