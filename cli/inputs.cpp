#include "cli/inputs.h"

#include <algorithm>

#include "agent/bot_names.h"
#include "agent/bots/levels.h"
#include "core/log.h"
#include "core/os/machine.h"
#include "core/thread_pool.h"
#include "env/registry.h"

namespace stonezero {
namespace {

std::string default_bot_name(const Game& game) {
  if (const auto model = shipped_model(game)) return model->string();
  log_at(
      LogLevel::kNote,
      formatted(
          "{}{} has no shipped model{}, so the bot is mcts; --bot names a run folder or model file",
          game.is_standard() || game.fingerprint().empty() ? "" : "the game file of ",
          game.info().name, shipped_model(*game.with_rules({})) ? " for these rules" : ""));
  return "mcts";
}

// Null unless the bot is a model of a game file of this name.
std::shared_ptr<const Game> game_file_of_bot(const std::string& bot, const std::string& name) try {
  if (is_game_file(name) || std::ranges::count(built_in_names(), lower(name)) > 0) return nullptr;
  const BotName parsed = parse_bot_name(bot);
  const auto game = parsed.kind == BotKind::kModel ? load_model(parsed.source).game : nullptr;
  return game != nullptr && game->info().name == lower(name) ? game : nullptr;
} catch (const InputError&) {
  return nullptr;  // the game is then reported as unknown, with the advice to name its file
}

}  // namespace

void declare_rules(Flags& flags, std::vector<std::string>& rules) {
  flags.list("--rule", rules, "KEY=VALUE", "A rule option");
}

void declare_seed(Flags& flags, std::optional<int64_t>& seed) {
  flags.number("--seed", seed, 0, 1'000'000'000'000'000, "The random seed");
}

void declare_threads(Flags& flags, std::optional<int>& threads, const std::string& fallback) {
  flags.number("--threads", threads, 1, kMaxThreads, "Threads (default: " + fallback + ")");
}

void declare_json(Flags& flags, bool& json) {
  flags.toggle("--json", json, "Print one JSON object");
}

void GameArgument::declare(Flags& flags) {
  flags.text("GAME", name, "", "A name that `games` lists, or a game file").required();
  declare_rules(flags, rules);
}

std::shared_ptr<const Game> GameArgument::load(const std::optional<std::string>& bot) const {
  RuleOptions options;
  for (const std::string& rule : rules) {
    auto [key, value] = key_and_value(rule, "--rule");
    if (options.contains(key) && options[key] != value) {
      warn(formatted("--rule: {}={} has no effect, since it is given again", key, options[key]));
    }
    options[key] = std::move(value);
  }
  if (const auto game = bot ? game_file_of_bot(*bot, name) : nullptr)
    return game->with_rules(options);
  return make_game(name, options);
}

Flag PositionArgument::declare(Flags& flags) {
  return flags.text("--position", text, "TEXT", "Start here (default: a new game)");
}

State PositionArgument::state(const Game& game) const {
  if (!text || trim(*text) == "startpos") return game.initial_state();
  return game.parse(*text);
}

void BudgetArguments::declare(Flags& flags, const std::string& default_movetime, bool with_level) {
  const Flag by_time = flags
                           .number("--movetime", movetime, 1, kMaxMilliseconds,
                                   "Milliseconds for each move (default: " + default_movetime + ")")
                           .shown_as("MS");
  const Flag by_nodes = flags
                            .number("--nodes", nodes, 1, kMaxNodes,
                                    "Simulations for each move, or positions for alphabeta")
                            .excludes(by_time);
  if (!with_level) return;
  flags.number("--level", level, 1, kLevels, formatted("From 1 to {}, the default", kLevels))
      .excludes(by_time)
      .excludes(by_nodes);
}

Budget BudgetArguments::limits(int64_t default_milliseconds) const {
  if (nodes) return {.nodes = *nodes};
  return {.milliseconds = movetime.value_or(default_milliseconds)};
}

void BudgetArguments::warn_if_idle(std::span<const Bot> bots) const {
  if (!std::ranges::all_of(bots, &Bot::own_budget)) return;
  for (const auto& [flag, given] :
       {std::pair("--level", level.has_value()), std::pair("--nodes", nodes.has_value()),
        std::pair("--movetime", movetime.has_value())}) {
    if (given)
      warn(formatted("{} has no effect on random, or on a bot with its own budget after an @",
                     flag));
  }
}

void BotArgument::declare(Flags& flags) {
  flags.text("--bot", name, "BOT", "The bot (default: the game's shipped model, or else mcts)");
  flags.number("--threads", threads, 1, kMaxThreads, "Threads for a model's search (default: 1)");
}

Bot BotArgument::load(const std::shared_ptr<const Game>& game,
                      const BudgetArguments& budget) const {
  Bot bot = named_bot(game, name ? *name : default_bot_name(*game));
  budget.warn_if_idle({&bot, 1});
  if (threads && bot.settings) {
    SearchSettings settings = *bot.settings;
    settings.threads = *threads;
    return with_settings(bot, settings);
  }
  if (threads > 1) warn(formatted("--threads has no effect on {}, which is not a model", bot.name));
  return bot;
}

Bot named_bot(const std::shared_ptr<const Game>& game, const std::string& name) {
  Bot bot = load_bot(game, name);
  if (!bot.warning.empty()) warn(bot.warning);
  return bot;
}

void check_record(const Game& game, const StoredRecord& stored, const std::string& path) {
  if (!stored.damage.empty()) warn(path + ": " + stored.damage);
  if (stored.game->info().name == game.info().name) return;
  throw InputError("{}: this game is {}, not {}", path, stored.game->info().name, game.info().name);
}

std::filesystem::path shipped_file(const std::filesystem::path& relative) {
  const auto prefix = executable_path().parent_path().parent_path();
  return std::filesystem::weakly_canonical(prefix / "share" / "stonezero" / relative);
}

std::optional<std::filesystem::path> shipped_model(const Game& game) {
  const bool built_in = game.fingerprint().empty();
  if (!built_in && (!game.is_standard() || game.with_rules({})->rules() != game.rules())) {
    return std::nullopt;
  }
  auto path = shipped_file(formatted("models/{}.safetensors", game.info().name));
  if (std::filesystem::exists(path)) return path;
  if (!built_in) return std::nullopt;
  throw InputError("{} has no shipped model at {}; train one, or choose another bot or net",
                   game.info().name, path.string());
}

}  // namespace stonezero
