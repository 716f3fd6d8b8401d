// Connect Four in OpenSpiel's C++, with no Python in the loop. run_open_spiel.py builds this
// against the headers and the library in OpenSpiel's wheel.
#include <algorithm>
#include <memory>
#include <random>
#include <vector>

#include "open_spiel/algorithms/mcts.h"
#include "open_spiel/spiel.h"

namespace {

using open_spiel::Action;
using open_spiel::State;

constexpr size_t kObservation = 3 * 6 * 7;
constexpr size_t kActions = 7;
constexpr int kSimulations = 32;

const open_spiel::Game& game() {
  static const auto loaded = open_spiel::LoadGame("connect_four");
  return *loaded;
}

class ConstantEvaluator : public open_spiel::algorithms::Evaluator {
 public:
  std::vector<double> Evaluate(const State& /*state*/) override { return {0, 0}; }
  open_spiel::ActionsAndProbs Prior(const State& state) override {
    const std::vector<Action> legal = state.LegalActions();
    open_spiel::ActionsAndProbs priors;
    priors.reserve(legal.size());
    for (const Action action : legal) {
      priors.emplace_back(action, 1 / static_cast<double>(legal.size()));
    }
    return priors;
  }
};

}  // namespace

// One random step in each game. `games` must be the same in every call.
extern "C" int steps(int games) {
  static std::vector<std::unique_ptr<State>> states(games);
  static std::vector<std::vector<Action>> legal(games);
  static std::vector<float> observations(games * kObservation);
  static std::vector<char> masks(games * kActions);
  static std::minstd_rand random;
  std::ranges::fill(masks, 0);
  for (int i = 0; i < games; ++i) {
    std::unique_ptr<State>& state = states[i];
    if (state) state->ApplyAction(legal[i][random() % legal[i].size()]);
    if (!state || state->IsTerminal()) state = game().NewInitialState();
    state->ObservationTensor(state->CurrentPlayer(),
                             absl::MakeSpan(&observations[i * kObservation], kObservation));
    legal[i] = state->LegalActions();
    for (const Action action : legal[i]) masks[(i * kActions) + action] = 1;
  }
  return games;
}

// Whole games by PUCT. Returns their simulations.
extern "C" int search(int games) {
  static open_spiel::algorithms::MCTSBot bot(game(), std::make_shared<ConstantEvaluator>(), 2,
                                             kSimulations, 1000, false, 1, false,
                                             open_spiel::algorithms::ChildSelectionPolicy::PUCT);
  int simulations = 0;
  for (int i = 0; i < games; ++i) {
    for (const auto state = game().NewInitialState(); !state->IsTerminal();) {
      const auto root = bot.MCTSearch(*state);
      simulations += root->explore_count;
      state->ApplyAction(root->BestChild().action);
    }
  }
  return simulations;
}
