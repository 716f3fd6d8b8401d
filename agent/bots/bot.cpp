#include "agent/bots/bot.h"

#include "agent/bots/net_agent.h"
#include "nn/cpu/cpu_evaluator.h"

namespace stonezero {
namespace {

class BudgetedAgent final : public Agent {
 public:
  BudgetedAgent(const Bot& inner, Budget budget)
      : inner_(inner.make_agent()), budget_(std::move(budget)) {}

  void new_game(uint64_t seed) override { inner_->new_game(seed); }
  void limit_memory(int64_t megabytes) override { inner_->limit_memory(megabytes); }
  void configure(const SearchSettings& settings) override { inner_->configure(settings); }
  void report_to(const Report& report) override { inner_->report_to(report); }
  void foretell(Analysis& analysis) override { inner_->foretell(analysis); }
  Analysis think(const State& state, const Budget& budget) override {
    budget_.stop = budget.stop;
    budget_.among = budget.among;
    budget_.lines = budget.lines;
    return inner_->think(state, budget_);
  }

 private:
  std::unique_ptr<Agent> inner_;
  Budget budget_;
};

}  // namespace

Bot with_budget(const Bot& bot, const Budget& budget) {
  Bot budgeted = bot;
  budgeted.make_agent = [=] { return std::make_unique<BudgetedAgent>(bot, budget); };
  budgeted.own_budget = true;
  return budgeted;
}

Bot with_settings(const Bot& bot, const SearchSettings& settings) {
  Bot configured = bot;
  configured.make_agent = [make = bot.make_agent, settings] {
    auto agent = make();
    agent->configure(settings);
    return agent;
  };
  configured.settings = settings;
  return configured;
}

Bot model_bot(const std::shared_ptr<const Game>& game, const Model& model,
              const std::string& name) {
  Bot bot = net_bot(game, model_for(model, *game, name).net, name);
  bot.warning = check_plays(model, *game, name);
  return bot;
}

Bot net_bot(const std::shared_ptr<const Game>& game, const std::shared_ptr<const Net>& net,
            const std::string& name) {
  const EvaluatorFactory evaluators = cpu_evaluators(net);  // quantized once for all its agents
  const ChanceSource chances = net->shape.chances();
  return {name, [=] { return std::make_unique<NetAgent>(game, evaluators, chances); }, "", false,
          SearchSettings()};
}

}  // namespace stonezero
