// The exact solver, for balance studies. One belongs to one thread.
#include "search/solver/solver.h"

#include "agent/arena/game_record.h"
#include "python/bindings/bindings.h"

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

}  // namespace

void bind_solver(py::module_& module) {
  py::class_<GameSolver>(module, "Solver")
      .def(py::init<GameHandle>())
      .def("solve", solve)
      .def("keeping_actions", keeping_actions);
}

}  // namespace stonezero::python
