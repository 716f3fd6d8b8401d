#include "agent/bot_names.h"

#include <algorithm>
#include <filesystem>

#include "agent/bots/built_in.h"
#include "agent/bots/levels.h"
#include "agent/gtp/gtp_agent.h"
#include "agent/ugi/ugi_agent.h"
#include "core/log.h"

namespace stonezero {
namespace {

bool names_an_engine(std::string_view name) {
  return name.starts_with("ugi:") || name.starts_with("uci:") || name.starts_with("gtp:");
}

NamedBudget parse_budget(std::string_view text) {
  const auto [key, value] = key_and_value(text, "what follows a bot's @");
  const int64_t number = parse_integer(value).value_or(0);
  if (key == "nodes" && number >= 1 && number <= kMaxNodes) return {number, {}, {}};
  if (key == "movetime" && number >= 1 && number <= kMaxMilliseconds) return {{}, number, {}};
  if (key == "level" && number >= 1 && number <= kLevels) return {{}, {}, number};
  const bool of_budget = key == "nodes" || key == "movetime" || key == "level";
  throw InputError(
      "a bot's own budget is @level=1 to {}, @nodes=1 to {} or @movetime=1 to {}, not {}{}",
      kLevels, kMaxNodes, kMaxMilliseconds, quote(text),
      of_budget ? "" : "; a model also takes @" + join(search_setting_names(), ", @"));
}

// A command that does not answer as an engine at its first start is the user's mistake.
std::unique_ptr<Agent> start_engine(const std::shared_ptr<const Game>& game,
                                    const std::string& protocol, const std::string& command) try {
  const SuspensionWatch watch;
  if (protocol == "gtp") return std::make_unique<GtpAgent>(game, command);
  return std::make_unique<UgiAgent>(game, protocol, command);
} catch (const AgentFault& fault) {
  throw InputError(fault.what());
}

Bot without_budget(const std::shared_ptr<const Game>& game, const BotName& name) {
  if (name.kind == BotKind::kBuiltIn) return built_in_bot(game, name.source);
  if (name.kind == BotKind::kModel)
    return model_bot(game, load_model(name.source, *game), name.source);
  const std::string command = name.source.substr(name.source.find(':') + 1);
  const std::string protocol = name.source.substr(0, name.source.find(':'));
  return {command,
          [=] { return start_engine(game, protocol, command); },
          "",
          /*own_budget=*/protocol == "gtp",
          std::nullopt,
          /*outside=*/true};
}

}  // namespace

Budget NamedBudget::budget() const {
  if (level) return level_budget(*level);
  return {.nodes = nodes.value_or(Budget::kUnlimited),
          .milliseconds = milliseconds.value_or(Budget::kUnlimited)};
}

BotName parse_bot_name(const std::string& name) {
  const std::vector<std::string> built_in = built_in_bot_names();
  if (std::ranges::count(built_in, lower(name)) > 0)
    return {BotKind::kBuiltIn, lower(name), {}, {}, ""};
  if (names_an_engine(name)) return {BotKind::kEngine, name, {}, {}, ""};
  std::error_code unreadable;  // load_model reports it
  if (std::filesystem::exists(name, unreadable) || unreadable)
    return {BotKind::kModel, name, {}, {}, ""};

  const size_t at = name.rfind('@');
  if (name.find('=', at) == std::string::npos) {
    throw InputError("no such bot or file: {}{}; a bot is {}", name, suggestion(name, built_in),
                     bot_kinds_text());
  }
  const std::string suffix = lower(name.substr(at + 1));
  const auto [key, value] = key_and_value(suffix, "what follows a bot's @");
  const bool is_setting = std::ranges::count(search_setting_names(), key) > 0;
  const NamedBudget budget = is_setting ? NamedBudget() : parse_budget(suffix);
  BotName parsed = parse_bot_name(name.substr(0, at));
  const bool is_random = parsed.kind == BotKind::kBuiltIn && parsed.source == "random";
  if (is_setting ? parsed.kind != BotKind::kModel : parsed.own_budget || is_random) {
    parsed.warning = formatted("{} has no effect on {}", name.substr(at), name.substr(0, at));
  } else if (is_setting) {
    SearchSettings settings = parsed.settings.value_or(SearchSettings());
    settings.set(key, value);
    parsed.settings = settings;
  } else {
    parsed.own_budget = budget;
  }
  return parsed;
}

Bot load_bot(const std::shared_ptr<const Game>& game, const std::string& name) {
  const BotName parsed = parse_bot_name(name);
  Bot bot = without_budget(game, parsed);
  if (!parsed.warning.empty()) warn(parsed.warning);
  if (parsed.settings) bot = with_settings(bot, *parsed.settings);
  if (parsed.own_budget) bot = with_budget(bot, parsed.own_budget->budget());
  bot.name = name;
  return bot;
}

std::string bot_kinds_text() {
  return formatted("{}, a model file, a run folder, ugi:COMMAND, uci:COMMAND or gtp:COMMAND",
                   join(built_in_bot_names(), ", "));
}

}  // namespace stonezero
