// The exact solvers, for balance studies. One belongs to one thread.
#include "search/solver/solver.h"

#include "agent/arena/game_record.h"
#include "python/bindings/bindings.h"
#include "search/solver/expectimax.h"

namespace stonezero::python {
namespace {

constexpr int64_t kPositionsForVariety = 2000;  // for each action, beyond those that are proven

struct GameSolver {
  explicit GameSolver(GameHandle handle) : game(std::move(handle)), solver(*game) {}

  GameHandle game;
  Solver solver;
};

std::string solve(GameSolver& self, const State& state, int64_t milliseconds) {
  Result result = Result::kNone;
  interruptibly(/*brief=*/false, [&](const std::atomic<bool>& stop) {
    self.solver.allow({.milliseconds = milliseconds, .stop = &stop});
    result = self.solver.solve(state);
  });
  return result_name(result);
}

// Each state has this result, and is solved or comes from one by these actions.
std::vector<Action> keeping_actions(GameSolver& self, const StateBytes& raw,
                                    const Array<uint64_t>& seeds, const std::string& result) {
  const StateSpan states = raw.of(*self.game);
  const std::span<const uint64_t> streams = view(seeds);
  const Result kept = parse_result(result, 2).value_or(Result::kNone);
  std::vector<Action> actions;
  interruptibly(/*brief=*/true, [&](const std::atomic<bool>& /*stop*/) {
    for (size_t row = 0; row < states.size(); ++row) {
      Random random(streams[row]);
      self.solver.allow({.nodes = kPositionsForVariety});
      actions.push_back(self.solver.keeping_action(states[row], kept, random));
    }
  });
  return actions;
}

// Of a game that is no duel: the result and each seat's expected payoff, or None if it gave up.
std::optional<std::pair<std::string, std::vector<double>>> expectation(const GameHandle& game,
                                                                       const State& state,
                                                                       int64_t milliseconds) {
  Expectation found;
  interruptibly(/*brief=*/false, [&](const std::atomic<bool>& stop) {
    found = Expectimax(*game, {.milliseconds = milliseconds, .stop = &stop}).solve(state);
  });
  if (found.result == Result::kNone) return std::nullopt;
  return std::pair(expectation_name(found.result),
                   std::vector(found.payoffs.begin(), found.payoffs.begin() + game->info().seats));
}

}  // namespace

void bind_solver(py::module_& module) {
  module.def("expectation", expectation);
  py::class_<GameSolver>(module, "Solver")
      .def(py::init<GameHandle>())
      .def("solve", solve)
      .def("keeping_actions", keeping_actions);
}

}  // namespace stonezero::python
