#include "agent/bots/built_in.h"

#include <cstdlib>

#include "agent/bots/endgame.h"
#include "agent/bots/mcts_agent.h"

namespace stonezero {
namespace {

constexpr int64_t kLeastNodesAgain = 10'000;

class RandomAgent final : public Agent {
 public:
  explicit RandomAgent(std::shared_ptr<const Game> game) : game_(std::move(game)) {}

  void new_game(uint64_t seed) override { random_ = Random(seed); }

  Analysis think(const State& state, const Budget& budget) override {
    const std::vector<Action>& among = budget.among;
    Analysis analysis;
    analysis.line = {among.empty() ? game_->random_action(state, random_)
                                   : among[random_.below(static_cast<int>(among.size()))]};
    return analysis;
  }

 private:
  std::shared_ptr<const Game> game_;
  Random random_;
};

class AlphaBetaAgent final : public SearchingAgent {
 public:
  explicit AlphaBetaAgent(std::shared_ptr<const Game> game)
      : game_(std::move(game)), search_(game_->make_baseline()) {}

  void new_game(uint64_t seed) override { search_->reset(seed); }

  void report_to(const Report& report) override {
    search_->on_progress = [this, report](const Baseline::PrincipalVariation& so_far) {
      if (!following_) report(read(so_far));
    };
  }

  // Each slice deepens from the first ply again, quickly where the transposition table has been.
  Analysis search(const State& state, const Budget& budget, bool afresh) override {
    mover_ = game_->status(state).player;
    following_ = false;
    const Baseline::PrincipalVariation found = search_->search(state, budget);
    if (afresh || found.depth > deepest_.depth) deepest_ = found;
    deepest_.nodes = found.nodes;
    return read(deepest_);
  }

  void decide(const State& state, const Budget& budget, const Stopwatch& clock,
              Analysis& analysis) override {
    hold_out(*game_, state, budget, clock, analysis);
    if (line_falls_short(*game_, state, analysis)) follow_proof(state, budget, analysis);
  }

 private:
  // The table may have lost part of the line, or never held it. Each later position is searched
  // again, which is quick while the table is warm.
  void follow_proof(const State& state, const Budget& budget, Analysis& analysis) {
    const Proof proof = analysis.proof.value_or(Proof());
    following_ = true;
    std::vector<Action> line = {analysis.best()};
    State at = game_->after(state, line[0]);
    while (!game_->status(at).over() && std::ssize(line) < Baseline::kMaxPly && !budget.stopped()) {
      const Budget again = {.nodes = std::max(kLeastNodesAgain, analysis.nodes),
                            .depth = std::max<int64_t>(1, proof.actions - std::ssize(line)),
                            .stop = budget.stop};
      line.push_back(search_->search(at, again).line[0]);
      at = game_->after(at, line.back());
    }
    if (game_->status(at).result == proof.result) {
      prove(proof.result, std::move(line), analysis);
    } else {  // it claims no proof that it cannot show
      analysis.proof.reset();
      analysis.heuristic = reward(proof.result, mover_) * (Baseline::kDecided - 1);
    }
  }

  Analysis read(Baseline::PrincipalVariation verdict) const {
    Analysis analysis;
    analysis.line = std::move(verdict.line);
    analysis.nodes = verdict.nodes;
    analysis.depth = verdict.depth;
    if (std::abs(verdict.score) < Baseline::kDecided) {
      analysis.heuristic = verdict.score;
    } else {
      analysis.proof = {win_for(verdict.score > 0 ? mover_ : other(mover_)),
                        Baseline::kWin - std::abs(verdict.score)};
    }
    return analysis;
  }

  std::shared_ptr<const Game> game_;
  std::unique_ptr<Baseline> search_;
  Player mover_ = Player::kFirst;  // this and the next are of the search in hand
  Baseline::PrincipalVariation deepest_;
  bool following_ = false;  // its searches are of later positions, and are not reported
};

template <class Kind>
Bot bot_of(const std::string& name, const std::shared_ptr<const Game>& game, bool searches = true) {
  return {name, [game] { return std::make_unique<Kind>(game); }, "", !searches};
}

}  // namespace

std::vector<std::string> built_in_bot_names() { return {"random", "alphabeta", "mcts"}; }

Bot built_in_bot(const std::shared_ptr<const Game>& game, const std::string& name) {
  const std::string kind = lower(name);
  if (kind == "random") return bot_of<RandomAgent>(name, game, /*searches=*/false);
  if (kind == "mcts") return bot_of<MctsAgent>(name, game);
  if (kind != "alphabeta") {
    throw InputError("no built-in bot is named {}{}; they are {}", quote(name),
                     suggestion(name, built_in_bot_names()), join(built_in_bot_names(), ", "));
  }
  if (!game->info().is_duel()) {
    throw InputError("alphabeta is for two players and no chance, unlike {}; use mcts",
                     game->info().name);
  }
  if (!game->has_heuristic()) {
    throw InputError(
        "alphabeta needs a heuristic, and {} has none; use mcts, or add a heuristic function to "
        "the game file",
        game->info().name);
  }
  return bot_of<AlphaBetaAgent>(name, game);
}

// NOLINTNEXTLINE(modernize-use-string-view): every caller keeps a string
std::string baseline_name(const Game& game) { return game.has_heuristic() ? "alphabeta" : "mcts"; }

}  // namespace stonezero
