#include "agent/puzzles/puzzle.h"

#include <algorithm>
#include <deque>

#include "agent/puzzles/prover.h"
#include "agent/view_json.h"

namespace stonezero {
namespace {

constexpr int kLeastTurns = 2;
constexpr int kMostTurns = 3;
constexpr size_t kLeastChoices = 4;
constexpr size_t kEndingTurns = 12;  // of a game, in which puzzles are looked for
constexpr int kMostSolutions = 40;   // in the whole of a puzzle
constexpr int kLongestGame = 2000;
constexpr int64_t kBaselineNodes = 100;
// These count positions. The last takes a few seconds.
constexpr int64_t kMostToProve = 40'000;
constexpr int64_t kMostToSolve = 200'000;
constexpr int64_t kMostWork = 6'000'000;

// The JSON of a proven position, with all that follows it.
class Solver {
 public:
  Solver(const Game& game, Player winner)
      : game_(&game), winner_(winner), prover_(game, winner, kMostToSolve) {}

  bool failed() const { return prover_.gave_up() || solutions_ > kMostSolutions; }
  int64_t positions() const { return prover_.positions(); }

  Json problem(const State& state, int turns) {
    Json solutions = Json::array();
    for (const Action action : prover_.winning_actions(state, turns)) {
      ++solutions_;
      if (!failed()) solutions.push_back(solution(state, action, turns));
    }
    return {{"turns", turns}, {"legal", paths_json(*game_, state)}, {"solutions", solutions}};
  }

 private:
  Json solution(const State& start, Action action, int turns) {
    Json positions = Json::array({position_json_after(*game_, start, action)});
    State state = game_->after(start, action);
    turns = prover_.turns_after(state, turns);
    Status status = game_->status(state);
    for (; !status.over() && status.player != winner_ && !failed(); status = game_->status(state)) {
      const Action defence = longest_defence(state, turns);
      positions.push_back(position_json_after(*game_, state, defence));
      state = game_->after(state, defence);
    }
    return {{"path", path_json(*game_, start, action)},
            {"positions", positions},
            {"rest", status.over() || failed() ? Json() : problem(state, turns)},
            {"ending", game_->view(state).ending}};
  }

  // Of equally long ones, the one that leaves the fewest ways to win.
  Action longest_defence(const State& state, int turns) {
    return std::ranges::max(game_->legal_actions(state), {}, [&](Action action) {
      const State next = game_->after(state, action);
      const Status status = game_->status(next);
      const int needed = prover_.turns_to_win(next, turns).value_or(0);
      const bool goes_on = !status.over() && status.player == winner_;
      return std::pair(needed, goes_on ? -std::ssize(prover_.winning_actions(next, turns)) : 0);
    });
  }

  const Game* game_;
  Player winner_;
  Prover prover_;
  int solutions_ = 0;
};

class Finder {
 public:
  Finder(const Game& game, int number) : game_(&game), random_(number) {
    if (game.has_heuristic()) baseline_ = game.make_baseline();
  }

  Json find() {
    while (work_ < kMostWork) {
      for (const State& state : ending()) {
        if (Json puzzle = puzzle_at(state); !puzzle.is_null()) return puzzle;
      }
    }
    return nullptr;
  }

 private:
  // Where the last turns of a new game began, or nothing if it was drawn. The players are weak, so
  // that games are decided, and where there is a heuristic not blind, so that they are close.
  std::deque<State> ending() {
    if (baseline_) baseline_->reset(random_.below(1 << 30));
    std::deque<State> starts;
    State state = game_->initial_state();
    Status status = game_->status(state);
    for (int length = 0; !status.over() && length < kLongestGame; ++length) {
      const bool searches = baseline_ && random_.below(3) > 0;
      state =
          game_->after(state, searches ? baseline_->search(state, {.nodes = kBaselineNodes}).line[0]
                                       : game_->random_action(state, random_));
      work_ += searches ? kBaselineNodes : 4;
      const Player mover = std::exchange(status, game_->status(state)).player;
      if (!status.over() && status.player != mover) starts.push_back(state);
      if (starts.size() > kEndingTurns) starts.pop_front();
    }
    return status.result == Result::kDraw ? std::deque<State>() : starts;
  }

  Json puzzle_at(const State& state) {
    const size_t choices = game_->legal_actions(state).size();
    if (choices < kLeastChoices) return nullptr;
    const Player winner = game_->status(state).player;
    Prover prover(*game_, winner, kMostToProve);
    const int turns = prover.turns_to_win(state, kMostTurns).value_or(0);
    const bool unique = turns >= kLeastTurns && prover.winning_actions(state, turns).size() == 1 &&
                        !prover.gave_up();
    // Where most moves win a little later, the quickest is a dull thing to look for.
    const bool sharp = unique && 2 * prover.winning_actions(state, turns + 1).size() <= choices;
    work_ += prover.positions();
    if (!sharp) return nullptr;

    Solver solver(*game_, winner);
    Json puzzle = solver.problem(state, turns);
    puzzle["position"] = position_json(*game_, state);
    work_ += solver.positions();
    return solver.failed() ? Json() : puzzle;
  }

  const Game* game_;
  Random random_;
  std::unique_ptr<Baseline> baseline_;
  int64_t work_ = 0;
};

}  // namespace

Json puzzle_json(const Game& game, int number) {
  if (number < 1 || number > kMostPuzzles) {
    throw InputError("a puzzle's number is from 1 to {}, not {}", kMostPuzzles, number);
  }
  if (!game.info().is_duel())
    throw InputError("puzzles are for games of two players and no chance");
  Json puzzle = Finder(game, number).find();
  if (puzzle.is_null()) throw InputError("no puzzle was found under this number; try another");
  return puzzle;
}

}  // namespace stonezero
