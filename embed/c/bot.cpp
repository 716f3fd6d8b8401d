#include <random>

#include "agent/bots/built_in.h"
#include "agent/bots/levels.h"
#include "agent/bots/net_agent.h"
#include "agent/bots/sliced_search.h"
#include "core/log.h"
#include "embed/c/findings.h"
#include "embed/c/game.h"
#include "embed/c/guard.h"
#include "nn/cpu/cpu_evaluator.h"
#include "nn/model.h"

using namespace stonezero;
using namespace stonezero::c_api;

static_assert(STONEZERO_LEVELS == kLevels);

struct stonezero_bot {  // NOLINT(readability-identifier-naming)
  static constexpr int kMegabytes = 128;

  stonezero_bot(const stonezero_game& game, std::unique_ptr<Agent> its_agent)
      : rules(game.rules), agent(std::move(its_agent)) {
    agent->new_game(std::random_device()());
  }
  stonezero_bot(const stonezero_game& game, const Model& model)
      : stonezero_bot(game, std::make_unique<NetAgent>(game.rules, cpu_evaluators(model.net),
                                                       model.net->shape.chances(), kMegabytes)) {
    const std::string warning = check_plays(model, *game.rules, "the model");
    if (!warning.empty()) warn(warning);
  }

  std::shared_ptr<const Game> rules;
  std::unique_ptr<Agent> agent;
  Budget budget = level_budget(kLevels);
  SearchSettings settings;
  std::atomic<bool> stop = false;
  std::optional<SlicedSearch> slices;
  std::unique_ptr<Findings> findings;
  std::string move;
};

namespace {

void begin_choice(stonezero_bot* bot, const stonezero_game* game) {
  const Game& rules = *given(game, "game")->rules;
  if (given(bot, "bot")->rules->id() != rules.id()) {
    throw InputError("this bot was made for another game, or for other rules");
  }
  rules.check_to_move(only(game->now.state), "game");
  bot->stop = false;
  bot->budget.stop = &bot->stop;
  bot->slices.reset();
}

const Findings& findings_of(const stonezero_bot* bot) {
  if (!given(bot, "bot")->findings) throw InputError("the bot has not thought yet");
  return *bot->findings;
}

}  // namespace

stonezero_bot* stonezero_bot_load(const stonezero_game* game, const char* path) {
  return guarded([&] {
    const Game& rules = *given(game, "game")->rules;
    return new stonezero_bot(*game, load_model(given(path, "path"), rules));
  });
}

stonezero_bot* stonezero_bot_from_bytes(const stonezero_game* game, const void* bytes,
                                        size_t size) {
  return guarded([&] {
    const std::string_view file(static_cast<const char*>(given(bytes, "bytes")), size);
    const Model model = decode_model_for(file, *given(game, "game")->rules);
    return new stonezero_bot(*game, model);
  });
}

stonezero_bot* stonezero_bot_built_in(const stonezero_game* game, const char* name) {
  return guarded([&] {
    auto agent = built_in_bot(given(game, "game")->rules, given(name, "name")).make_agent();
    agent->limit_memory(stonezero_bot::kMegabytes);
    return new stonezero_bot(*game, std::move(agent));
  });
}

void stonezero_bot_free(stonezero_bot* bot) { delete bot; }

int stonezero_bot_set_level(stonezero_bot* bot, int level) {
  return guarded([&] {
    given(bot, "bot")->budget = level_budget(level);
    return 0;
  });
}

int stonezero_bot_set_limits(stonezero_bot* bot, int64_t nodes, int64_t milliseconds) {
  return guarded([&] {
    check_range("nodes", nodes, 0, kMaxNodes);
    check_range("milliseconds", milliseconds, 0, kMaxMilliseconds);
    if (nodes == 0 && milliseconds == 0) throw InputError("nodes and milliseconds are both 0");
    const auto limit = [](int64_t number) { return number == 0 ? Budget::kUnlimited : number; };
    given(bot, "bot")->budget = {.nodes = limit(nodes), .milliseconds = limit(milliseconds)};
    return 0;
  });
}

int stonezero_bot_set_memory(stonezero_bot* bot, int megabytes) {
  return guarded([&] {
    check_range("megabytes", megabytes, Agent::kLeastMegabytes, Agent::kMostMegabytes);
    given(bot, "bot")->agent->limit_memory(megabytes);
    bot->slices.reset();
    return 0;
  });
}

int stonezero_bot_set_threads(stonezero_bot* bot, int threads) {
  return stonezero_bot_set_search(bot, "threads", threads);
}

int stonezero_bot_set_search(stonezero_bot* bot, const char* name, double value) {
  return guarded([&] {
    SearchSettings settings = given(bot, "bot")->settings;
    settings.set(given(name, "name"), formatted("{}", value));
    bot->agent->configure(settings);
    bot->settings = settings;
    bot->slices.reset();
    return 0;
  });
}

int stonezero_bot_set_seed(stonezero_bot* bot, uint64_t seed) {
  return guarded([&] {
    given(bot, "bot")->agent->new_game(seed);
    bot->slices.reset();
    return 0;
  });
}

const char* stonezero_bot_choose(stonezero_bot* bot, const stonezero_game* game, double* chances) {
  return guarded([&] {
    begin_choice(bot, game);
    const State& state = game->now.state;
    Analysis found = bot->agent->think(state, bot->budget);
    bot->agent->foretell(found);
    bot->findings = std::make_unique<Findings>(*bot->rules, state, found);
    const stonezero_analysis& analysis = bot->findings->analysis();
    if (chances != nullptr) std::ranges::copy(analysis.chances, chances);
    bot->move = analysis.move;
    return bot->move.c_str();
  });
}

void stonezero_bot_stop(stonezero_bot* bot) {
  if (bot != nullptr) bot->stop = true;
}

int stonezero_bot_start(stonezero_bot* bot, const stonezero_game* game) {
  return guarded([&] {
    begin_choice(bot, game);
    bot->slices.emplace(*bot->agent, game->now.state, bot->budget);
    bot->findings.reset();
    return 0;
  });
}

int stonezero_bot_think(stonezero_bot* bot, int milliseconds) {
  return guarded([&] {
    check_range("milliseconds", milliseconds, 1, kMaxMilliseconds);
    std::optional<SlicedSearch>& slices = given(bot, "bot")->slices;
    if (!slices) throw InputError("no choice is under way; stonezero_bot_start begins one");
    const bool more = slices->advance(milliseconds);
    bot->findings = std::make_unique<Findings>(*bot->rules, slices->state(), slices->analysis());
    return more ? 1 : 0;
  });
}

const stonezero_analysis* stonezero_bot_analysis(const stonezero_bot* bot) {
  return guarded([&] { return &findings_of(bot).analysis(); });
}

const stonezero_candidate* stonezero_bot_candidate(const stonezero_bot* bot, int index) {
  return guarded([&] { return &item(findings_of(bot).candidates(), index, "candidate"); });
}
