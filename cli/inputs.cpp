#include "cli/inputs.h"

#include <algorithm>

#include "core/log.h"
#include "core/os/machine.h"
#include "env/registry.h"

namespace stonezero {

std::filesystem::path shipped_file(const std::filesystem::path& relative) {
  const auto prefix = executable_path().parent_path().parent_path();
  return std::filesystem::weakly_canonical(prefix / "share" / "stonezero" / relative);
}

std::filesystem::path shipped_model(const Game& game) {
  auto path = shipped_file(formatted("models/{}.safetensors", game.info().name));
  if (std::filesystem::exists(path)) return path;
  throw InputError("{} has no shipped model at {}; train one, or choose another bot or net",
                   game.info().name, path.string());
}

std::shared_ptr<const Game> chosen_game(const Options& options) {
  RuleOptions rules;
  for (const std::string& rule : options.rules) {
    auto [name, value] = key_and_value(rule, "--rule");
    if (rules.contains(name) && rules[name] != value) {
      warn(formatted("--rule: {}={} has no effect, since it is given again", name, rules[name]));
    }
    rules[name] = std::move(value);
  }
  return make_game(options.game, rules);
}

State chosen_position(const Game& game, const Options& options) {
  if (!options.position || trim(*options.position) == "startpos") return game.initial_state();
  return game.parse(*options.position);
}

Budget chosen_budget(const Options& options, int64_t default_milliseconds) {
  if (options.nodes) return {.nodes = *options.nodes};
  return {.milliseconds = options.movetime.value_or(default_milliseconds)};
}

void warn_of_idle_budget(const Options& options, std::span<const Bot> bots) {
  if (!std::ranges::all_of(bots, &Bot::own_budget)) return;
  for (const auto& [flag, given] : {std::pair("--level", options.level.has_value()),
                                    std::pair("--nodes", options.nodes.has_value()),
                                    std::pair("--movetime", options.movetime.has_value())}) {
    if (given)
      warn(formatted("{} has no effect on random, or on a bot with its own budget after an @",
                     flag));
  }
}

Bot named_bot(const std::shared_ptr<const Game>& game, const std::string& name) {
  Bot bot = load_bot(game, name);
  if (!bot.warning.empty()) warn(bot.warning);
  return bot;
}

Bot chosen_bot(const std::shared_ptr<const Game>& game, const Options& options) {
  Bot bot = named_bot(game, options.bot ? *options.bot : shipped_model(*game).string());
  warn_of_idle_budget(options, {&bot, 1});
  return bot;
}

}  // namespace stonezero
