#include "agent/bots/net_agent.h"

#include <algorithm>
#include <cmath>

#include "agent/bots/endgame.h"
#include "core/stopwatch.h"
#include "search/graph/chances.h"
#include "search/graph/choice.h"

namespace stonezero {
namespace {

Analysis read_graph(const GameInfo& info, const Graph& graph, int64_t reused, int lines) {
  const Graph::Node& root = graph.node(graph.root());
  const Result proven = root.proven.get();
  Analysis analysis;
  analysis.line = principal_line(graph);
  analysis.depth = static_cast<int>(analysis.line.size());
  analysis.nodes = root.visits.get() - 1 - reused;
  analysis.reused = reused;
  analysis.fullness = graph.fullness();
  const std::vector<int> edges = ranked_edges(graph, root);
  for (const int edge : edges) {
    const Graph::Link& link = graph.links(root)[edge];
    const Graph::Node& child = graph.node(link.child);
    analysis.moves.push_back({graph.actions(root)[edge], link.visits.get(),
                              graph.priors(root)[edge], graph.value_for(link.child, root.player),
                              child.proven.get() != Result::kNone});
    MoveAnalysis& move = analysis.moves.back();
    if (lines > 1 && std::ssize(analysis.moves) <= lines)
      move.line = principal_line(graph, move.action);
  }
  // The root's own mean includes the bad moves that were explored.
  const bool searched =
      !root.chance() && !analysis.moves.empty() && analysis.moves[0].action == analysis.best();
  const Graph::Id valued = searched ? graph.links(root)[edges[0]].child : graph.root();
  analysis.value = graph.value_for(valued, root.player);
  if (!info.is_duel()) {
    const SeatValue seats = graph.seat_value(valued);
    analysis.payoffs.assign(seats.parts.begin(), seats.parts.begin() + info.seats);
  }
  if (proven != Result::kNone && proven != Result::kOver)
    analysis.proof = {proven, root.distance.get()};
  return analysis;
}

// A root action, drawn by its visits. Its prior counts for a few more, so that the mistakes of a
// short search are moves that look good to the net. Proven losses are left out.
Action draw_action(const Graph& graph, float temperature, Random& random, Action best) {
  constexpr float kPriorVisits = 8;
  const Graph::Node& root = graph.node(graph.root());
  float top = -INFINITY;
  for (int edge = 0; edge < root.edges; ++edge) {
    float weight = kPriorVisits * graph.priors(root)[edge];
    if (edge < root.children.get()) {
      const Graph::Link& link = graph.links(root)[edge];
      if (reward(graph.node(link.child).proven.get(), root.player) < 0) continue;
      weight += static_cast<float>(link.visits.get());
    }
    const float score = (std::log(weight) / temperature) - std::log(-std::log(random.uniform()));
    if (score > top) best = graph.actions(root)[edge];
    top = std::max(top, score);
  }
  return best;
}

// One of the actions that are about as good as the choice, drawn by its visits. A value counts only
// with enough search behind it.
Action draw_equal_action(const Analysis& analysis, float tolerance, Random& random) {
  constexpr int64_t kLeastShare = 8;  // one part in so many of the choice's visits
  Action drawn = analysis.best();
  if (analysis.moves.empty() || analysis.moves[0].action != drawn) return drawn;
  const MoveAnalysis& best = analysis.moves[0];
  float total = 0;
  for (const MoveAnalysis& move : analysis.moves) {
    const bool lost = move.proven && move.value.score <= -1;
    if (lost || kLeastShare * move.visits < best.visits ||
        move.value.score < best.value.score - tolerance) {
      continue;
    }
    total += static_cast<float>(move.visits);
    if (random.uniform() * total < static_cast<float>(move.visits)) drawn = move.action;
  }
  return drawn;
}

}  // namespace

NetAgent::NetAgent(std::shared_ptr<const Game> game, EvaluatorFactory evaluators,
                   ChanceSource chances, int64_t megabytes)
    : game_(std::move(game)),
      evaluators_(std::move(evaluators)),
      chances_(chances),
      search_(std::make_unique<GraphSearch>(*game_, evaluators_, megabytes)) {}

void NetAgent::new_game(uint64_t seed) {
  search_->clear();
  random_ = Random(seed);
}

void NetAgent::limit_memory(int64_t megabytes) {
  search_ = std::make_unique<GraphSearch>(*game_, evaluators_, megabytes, search_->settings());
}

Analysis NetAgent::search(const State& state, const Budget& budget, bool afresh) {
  const Stopwatch clock;
  const Graph& graph = search_->graph();
  if (afresh) search_->set_root(state, budget.milliseconds, budget.among);
  const int64_t reused = graph.node(graph.root()).visits.get() - 1;
  ReportSchedule schedule;
  const auto lines = static_cast<int>(std::min<int64_t>(budget.lines, budget.nodes));
  const int64_t widened = lines > 1 ? search_->widen(lines) : 0;
  search_->run(budget.nodes - widened, [&](int64_t done) {
    const double seconds = clock.seconds();
    if (budget.expired(seconds)) return true;
    if (report_ && schedule.due(seconds))
      report_(read_graph(game_->info(), graph, reused, budget.lines));
    return looks_at_depth(budget, done) && std::ssize(principal_line(graph)) >= budget.depth;
  });
  return read_graph(game_->info(), graph, reused, budget.lines);
}

void NetAgent::decide(const State& state, const Budget& budget, const Stopwatch& clock,
                      Analysis& analysis) {
  if (budget.temperature > 0 && !analysis.proof) {
    // A search that explores less gives sharper visits, and needs more heat to err as often.
    const float temperature = budget.temperature / std::sqrt(game_->info().value_scale);
    prefer(draw_action(search_->graph(), temperature, random_, analysis.best()), analysis);
  }
  if (budget.tolerance > 0 && !analysis.proof) {
    const float size =
        std::max(1.0F, std::abs(analysis.value.value_or(MoverValue()).score));  // if solo
    prefer(draw_equal_action(analysis, size * budget.tolerance, random_), analysis);
  }
  if (game_->info().is_duel()) {
    if (budget.among.empty()) take_quickest_win(*game_, state, analysis);
    hold_out(*game_, state, budget, clock, analysis);
  }
  if (analysis.proof && line_falls_short(*game_, state, analysis)) {
    prove(analysis.proof->result, principal_line(search_->graph(), analysis.best()), analysis);
  }
}

void NetAgent::foretell(Analysis& analysis) {
  if (game_->info().seats == 1) return;
  if (chances_ == ChanceSource::kValue) {
    Agent::foretell(analysis);
    return;
  }
  constexpr int64_t kPositions = 32;  // shared by the moves' visits, but each gets one
  const Graph& graph = search_->graph();
  const Graph::Node& root = graph.node(graph.root());
  const auto at = [&](Graph::Id id, int64_t visits) -> std::optional<MoverValue> {
    if (chances_ == ChanceSource::kNone) return std::nullopt;
    const auto positions = static_cast<int>(kPositions * visits / root.visits.get());
    return searched_chances(*game_, graph, id, positions, search_->evaluator())
        .for_mover(root.player);
  };
  const std::span actions(graph.actions(root), root.children.get());
  for (MoveAnalysis& move : analysis.moves) {
    const auto edge = std::ranges::find(actions, move.action) - actions.begin();
    move.chances = move.proven ? move.value : at(graph.links(root)[edge].child, move.visits);
  }
  // The value is the best move's, which a level need not play.
  const auto best = std::ranges::find(analysis.moves, analysis.value.value_or(MoverValue()).score,
                                      [](const MoveAnalysis& move) { return move.value.score; });
  if (analysis.proof) {
    analysis.chances = FirstPlayerValue::from(analysis.proof->result).for_mover(root.player);
  } else {
    analysis.chances = best != analysis.moves.end() ? best->chances : at(graph.root(), 0);
  }
}

}  // namespace stonezero
