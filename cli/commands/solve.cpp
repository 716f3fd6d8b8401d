#include <iostream>

#include "agent/bots/agent.h"
#include "cli/command.h"
#include "cli/inputs.h"
#include "cli/json.h"
#include "cli/terminal/display.h"
#include "search/solver/expectimax.h"

namespace stonezero {
namespace {

constexpr int64_t kMostSeconds = kMaxMilliseconds / 1000;

struct SolveOptions {
  GameArgument game;
  PositionArgument position;
  int64_t seconds = 10;
  int64_t megabytes = Solver::kDefaultMegabytes;
  bool json = false;

  void declare(Flags& flags) {
    game.declare(flags);
    position.declare(flags);
    flags.number("--seconds", seconds, 1, kMostSeconds,
                 formatted("Give up after so long (default: {})", seconds));
    flags.number("--megabytes", megabytes, Agent::kLeastMegabytes, Agent::kMostMegabytes,
                 formatted("Give up at so much memory (default: {})", megabytes));
    declare_json(flags, json);
  }
};

std::string why_it_gave_up(Solver::Limit limit, const SolveOptions& options) {
  if (limit == Solver::Limit::kMemory) {
    return formatted("its {} MB are used up; --megabytes allows more", options.megabytes);
  }
  if (limit == Solver::Limit::kLength) {
    return formatted("a line of play has over {} moves", Solver::kLongestLine);
  }
  return formatted("its {} s are used up; --seconds allows more", options.seconds);
}

std::vector<std::string> sorted_moves(const Game& game, StateRef state,
                                      std::span<const Action> actions) {
  std::vector<std::string> moves;
  for (const Action action : actions) moves.push_back(game.move_text(state, action));
  std::ranges::sort(moves);
  return moves;
}

// What either solver has found.
struct Finding {
  Solution solution;
  std::vector<double> payoffs;  // empty if it gave up
  std::vector<Action> line;
  int64_t positions;
  std::string gave_up;
};

Finding solve_duel(const Game& game, const State& state, const SolveOptions& options) {
  Solver solver(game, options.megabytes);
  solver.allow({.milliseconds = 1000 * options.seconds});
  const Solution solution = solver.solve_each_action(state);
  const bool solved = solution.result != Result::kNone;
  const Payoffs shares = shares_of(solution.result, 2);
  return {solution,
          {shares.begin(), shares.begin() + (solved ? 2 : 0)},
          solved ? solver.line(state, solution.result) : std::vector<Action>(),
          solver.positions(),
          solved && solution.unproven.empty() ? "" : why_it_gave_up(solver.limit_met(), options)};
}

Finding solve_among_seats(const Game& game, const State& state, const SolveOptions& options) {
  Expectimax solver(game, {.milliseconds = 1000 * options.seconds}, options.megabytes);
  const auto [result, payoffs, best] = solver.solve(state);
  Finding finding = {{result, best, {}}, {}, {}, solver.positions(), ""};
  if (result != Result::kNone) {
    finding.payoffs.assign(payoffs.begin(), payoffs.begin() + game.info().seats);
  } else {
    finding.gave_up = solver.limit_met() == Solver::Limit::kLength
                          ? "the values of a cycle of play do not settle"
                          : why_it_gave_up(solver.limit_met(), options) +
                                ", unless a count in the game can grow without end";
  }
  return finding;
}

void solve_main(const SolveOptions& options) {
  const auto game = options.game.load();
  const State state = options.position.state(*game);
  const Stopwatch clock;
  const auto [solution, payoffs, actions, positions, gave_up] =
      (game->info().is_duel() ? solve_duel : solve_among_seats)(*game, state, options);
  const bool solved = solution.result != Result::kNone;
  const auto best = sorted_moves(*game, state, solution.best);
  const auto unproven = sorted_moves(*game, state, solution.unproven);
  const auto line = game->line_text(state, actions);

  if (options.json) {
    print_json({{"game", game->info().name},
                {"position", game->text(state)},
                {"result", solved ? Json(expectation_name(solution.result)) : Json()},
                {"payoffs", solved ? Json(payoffs) : Json()},
                {"best_moves", best},
                {"unproven_moves", unproven},
                {"line", line},
                {"gave_up", gave_up.empty() ? Json() : Json(gave_up)},
                {"positions", positions},
                {"seconds", clock.seconds()}});
    return;
  }

  std::cout << board_picture(*game, game->view(state)) << "\nPosition: " << game->text(state)
            << '\n';
  if (game->status(state).over()) {
    std::cout << "The game is over: " << result_text(*game, solution.result, state) << ".\n";
    return;
  }
  if (solved) {
    std::cout << "Proven: with perfect play, "
              << (solution.result == Result::kOver ? "expect " + payoffs_text(*game, payoffs)
                                                   : result_text(*game, solution.result))
              << ".\n";
  }
  if (!best.empty()) std::cout << wrap("Best moves:", best);
  if (!line.empty()) std::cout << wrap("Line:", line);
  if (!unproven.empty()) std::cout << wrap("Perhaps as good:", unproven);
  if (!gave_up.empty()) std::cout << "It gave up, since " << gave_up << ".\n";
  std::cout << formatted("Searched {} positions in {:.2f} s.\n", positions, clock.seconds());
}

}  // namespace

Command solve_command() {
  return make_command("solve", "Prove the result of a small game or position", solve_main);
}

}  // namespace stonezero
