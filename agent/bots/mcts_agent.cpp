#include "agent/bots/mcts_agent.h"

namespace stonezero {
namespace {

struct Line {
  std::vector<Action> actions;
  bool ends_game;
};

// The most visited action, then the most visited replies.
Line principal_line(const Game& game, const Mcts& search, State state) {
  std::vector<Action> actions;
  // A root that has had no visit still gives an action.
  for (Mcts::Node node = search.root(); node.children > 0;) {
    node = search.ranked_children(node).front();
    actions.push_back(node.action);
    state = game.after(state, node.action);
  }
  return {actions, game.status(state).over()};
}

}  // namespace

MctsAgent::MctsAgent(std::shared_ptr<const Game> game)
    : game_(std::move(game)), search_(*game_, kDefaultMegabytes << 20) {}

void MctsAgent::limit_memory(int64_t megabytes) { search_ = Mcts(*game_, megabytes << 20); }

Analysis MctsAgent::search(const State& state, const Budget& budget, bool afresh) {
  const Stopwatch clock;
  if (afresh) search_.start(state, random_, budget.among);
  const int64_t before = search_.root().visits;
  ReportSchedule schedule;
  for (int64_t done = 0; done < budget.nodes; ++done) {
    const double seconds = clock.seconds();
    if (budget.expired(seconds)) break;
    if (report_ && schedule.due(seconds)) report_(read_tree(state));
    if (looks_at_depth(budget, done) && reaches(state, budget.depth)) break;
    if (!search_.simulate(random_)) break;
  }
  Analysis analysis = read_tree(state);
  analysis.nodes -= before;
  return analysis;
}

void MctsAgent::foretell(Analysis& analysis) {
  if (game_->info().seats > 1) Agent::foretell(analysis);
}

// With no proofs to end the search, a line that ends the game must count as deep enough.
bool MctsAgent::reaches(const State& state, int64_t depth) const {
  const Line line = principal_line(*game_, search_, state);
  return line.ends_game || std::ssize(line.actions) >= depth;
}

Analysis MctsAgent::read_tree(const State& state) const {
  const Status status = game_->status(state);
  const Mcts::Node& root = search_.root();
  Analysis analysis;
  analysis.line = principal_line(*game_, search_, state).actions;
  analysis.depth = static_cast<int>(analysis.line.size());
  analysis.nodes = root.visits;
  analysis.fullness = search_.fullness();
  const auto prior_of = [&](Action action) {
    if (!status.chance) return 1 / static_cast<float>(root.children);
    return static_cast<float>(
        std::ranges::find(game_->outcomes(state), action, &Outcome::action)->probability);
  };
  for (const Mcts::Node& child : search_.ranked_children(root)) {
    if (child.visits == 0) break;
    analysis.moves.push_back(
        {child.action, child.visits, prior_of(child.action), search_.value_of(child), false});
  }
  if (analysis.moves.empty()) return analysis;
  analysis.value = status.chance ? search_.value_of(root) : analysis.moves[0].value;
  if (!game_->info().is_duel()) {
    const Payoffs means =
        search_.mean_payoffs(status.chance ? std::nullopt : std::optional(analysis.best()));
    analysis.payoffs.assign(means.begin(), means.begin() + game_->info().seats);
  }
  return analysis;
}

}  // namespace stonezero
