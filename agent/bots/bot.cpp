#include "agent/bots/bot.h"

#include <cstdlib>
#include <filesystem>

#include "agent/bots/endgame.h"
#include "agent/bots/levels.h"
#include "agent/bots/net_agent.h"
#include "agent/ugi/ugi_agent.h"
#include "core/log.h"

namespace stonezero {
namespace {

class RandomAgent final : public Agent {
 public:
  explicit RandomAgent(std::shared_ptr<const Game> game) : game_(std::move(game)) {}

  void new_game(uint64_t seed) override { random_ = Random(seed); }

  Analysis think(const State& state, const Budget& /*budget*/) override {
    Analysis analysis;
    analysis.line = {game_->random_action(state, random_)};
    return analysis;
  }

 private:
  std::shared_ptr<const Game> game_;
  Random random_;
};

class AlphaBetaAgent final : public Agent {
 public:
  explicit AlphaBetaAgent(std::shared_ptr<const Game> game)
      : game_(std::move(game)), search_(game_->make_baseline()) {}

  void new_game(uint64_t seed) override { search_->reset(seed); }

  void report_to(const Report& report) override {
    search_->on_progress = [this, report](const Baseline::Verdict& so_far) {
      report(read(so_far));
    };
  }

  Analysis think(const State& state, const Budget& budget) override {
    const auto watch = watch_for(budget);
    const Stopwatch clock;
    mover_ = game_->status(state).player;
    Analysis analysis = read(search_->search(state, budget));
    hold_out(*game_, state, budget, clock, analysis);
    return analysis;
  }

 private:
  Analysis read(Baseline::Verdict verdict) const {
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
  Player mover_ = Player::kFirst;  // in the search in hand
};

// Thinks by its own budget, whatever it is given, but can still be stopped.
class BudgetedAgent final : public Agent {
 public:
  BudgetedAgent(const Bot& inner, Budget budget) : inner_(inner.make_agent()), budget_(budget) {}

  void new_game(uint64_t seed) override { inner_->new_game(seed); }
  void limit_memory(int64_t megabytes) override { inner_->limit_memory(megabytes); }
  void report_to(const Report& report) override { inner_->report_to(report); }
  Analysis think(const State& state, const Budget& budget) override {
    budget_.stop = budget.stop;
    return inner_->think(state, budget_);
  }

 private:
  std::unique_ptr<Agent> inner_;
  Budget budget_;
};

// What follows a name's @.
Budget own_budget(std::string_view text) {
  const auto [key, value] = key_and_value(text, "what follows a bot's @");
  const int64_t number = parse_integer(value).value_or(0);
  if (key == "level" && number >= 1 && number <= kLevels) return level_budget(number);
  if (key == "nodes" && number >= 1 && number <= kMaxNodes) return {.nodes = number};
  if (key == "movetime" && number >= 1 && number <= kMaxMilliseconds)
    return {.milliseconds = number};
  throw InputError(
      "a bot's own budget is @level=1 to {}, @nodes=1 to {} or @movetime=1 to {}, not {}", kLevels,
      kMaxNodes, kMaxMilliseconds, quote(text));
}

template <class Kind, class... Arguments>
Bot bot_of(const std::string& name, const Arguments&... arguments) {
  return {name, [=] { return std::make_unique<Kind>(arguments...); }, ""};
}

}  // namespace

Bot load_bot(const std::shared_ptr<const Game>& game, const std::string& name) {
  constexpr std::string_view kOutside = "ugi:";
  if (lower(name) == "random") return {name, bot_of<RandomAgent>(name, game).make_agent, "", true};
  if (lower(name) == "alphabeta") return bot_of<AlphaBetaAgent>(name, game);
  if (name.starts_with(kOutside)) return bot_of<UgiAgent>(name, game, name.substr(kOutside.size()));

  std::error_code unreadable;  // load_model reports it
  if (!std::filesystem::exists(name, unreadable) && !unreadable) {
    if (const size_t at = name.rfind('@'); name.find('=', at) != std::string::npos) {
      const Budget budget = own_budget(lower(name.substr(at + 1)));
      const Bot inner = load_bot(game, name.substr(0, at));
      if (inner.own_budget) warn(formatted("{} has no effect on {}", name.substr(at), inner.name));
      Bot bot = with_budget(inner, budget);
      bot.name = name;
      return bot;
    }
    throw InputError(
        "no such bot or file: {}{}; a bot is random, alphabeta, a model file, a run folder or "
        "ugi:COMMAND",
        name, suggestion(name, {"random", "alphabeta"}));
  }
  return model_bot(game, load_model(name), name);
}

Bot with_budget(const Bot& bot, const Budget& budget) {
  return {bot.name, bot_of<BudgetedAgent>(bot.name, bot, budget).make_agent, bot.warning, true};
}

Bot model_bot(const std::shared_ptr<const Game>& game, const Model& model,
              const std::string& name) {
  Bot bot = net_bot(game, model.net, name);
  bot.warning = check_plays(model, *game, name);
  return bot;
}

Bot net_bot(const std::shared_ptr<const Game>& game, const std::shared_ptr<const Net>& net,
            const std::string& name) {
  return {name, [=] { return std::make_unique<NetAgent>(game, *net); }, ""};
}

}  // namespace stonezero
