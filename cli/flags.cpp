#include "cli/flags.h"

#include <CLI/CLI.hpp>
#include <algorithm>

#include "core/error.h"

namespace stonezero {
namespace {

// Left to itself, CLI11 takes an empty value, as from an unset shell variable, for none.
CLI::Option* never_empty(CLI::Option* option, const std::string& type) {
  return option->type_name(type)->check([](const std::string& given) {
    return std::string(given.empty() ? "must not be empty" : "");
  });
}

// Whole decimal numbers only: left to itself, CLI11 reads 010 as eight.
CLI::Validator between(int64_t low, int64_t high) {
  return {[=](std::string& text) -> std::string {
            const auto number = parse_integer(trim(text));
            if (!number || *number < low || *number > high) {
              return formatted("must be a whole number from {} to {}, not {}", low, high,
                               quote(text));
            }
            text = std::to_string(*number);
            return "";
          },
          ""};
}

void add_version(CLI::App& app) {
  app.set_version_flag("--version", "stonezero " STONEZERO_VERSION, "Print the version and exit");
}

const Command& command_named(const std::vector<Command>& commands, const std::string& name) {
  const auto found = std::ranges::find(commands, name, &Command::name);
  if (found != commands.end()) return *found;
  std::vector<std::string> names(commands.size());
  std::ranges::transform(commands, names.begin(), &Command::name);
  throw InputError("unknown command {}{}; the commands are {}", quote(name),
                   suggestion(name, names), join(names, ", "));
}

}  // namespace

Flag Flag::required() { return Flag(option_->required()); }
Flag Flag::excludes(Flag other) { return Flag(option_->excludes(other.option_)); }
Flag Flag::needs(Flag other) { return Flag(option_->needs(other.option_)); }
Flag Flag::hidden() { return Flag(option_->group("")); }
Flag Flag::shown_as(const std::string& type) { return Flag(option_->type_name(type)); }

Flag Flag::one_of(const std::vector<std::string>& choices) {
  return Flag(option_->check(CLI::IsMember(choices).description("")));
}

Flag Flag::check(std::function<std::string(const std::string&)> fault) {
  return Flag(option_->check(std::move(fault)));
}

Flag Flags::toggle(const std::string& name, bool& field, const std::string& help) {
  return Flag(command_->add_flag(name, field, help));
}

Flag Flags::list(const std::string& name, std::vector<std::string>& field, const std::string& type,
                 const std::string& help) {
  const bool positional = !name.starts_with('-');
  CLI::Option* option =
      command_->add_option(name, field, positional ? help : help + "; repeatable");
  return Flag(never_empty(option, type)->allow_extra_args(positional));
}

Flag Flags::value(const std::string& name, const std::function<void(const std::string&)>& take,
                  const std::string& type, const std::string& help) {
  return Flag(never_empty(command_->add_option_function<std::string>(name, take, help), type));
}

Flag Flags::integer(const std::string& name, const std::function<void(int64_t)>& take, int64_t low,
                    int64_t high, const std::string& help) {
  CLI::Option* option = command_->add_option_function<int64_t>(name, take, help);
  return Flag(never_empty(option, "N")->transform(between(low, high)));
}

const Command* parse_arguments(const std::vector<Command>& commands, const std::string& footer,
                               Invocation& invocation) {
  const std::vector<std::string>& words = invocation.arguments;
  if (words.size() > 1 && !words[1].starts_with('-')) {
    const Command& named = command_named(commands, words[1]);
    if (!named.declare) return &named;
  }

  CLI::App app("StoneZero trains and plays AlphaZero bots for board games.", "stonezero");
  add_version(app);
  app.require_subcommand(0, 1);
  app.footer(footer);
  for (const Command& command : commands) {
    CLI::App& added = *app.add_subcommand(command.name, command.description);
    if (!command.declare) continue;
    add_version(added);
    Flags flags(added);
    flags.toggle("--verbose", invocation.verbose, "Log details on standard error");
    command.declare(flags);
  }
  try {
    // CLI11 takes them last first, without the program's name.
    app.parse(std::vector(words.rbegin(), words.rend() - (words.empty() ? 0 : 1)));
  } catch (const CLI::Success& request) {
    app.exit(request);
    return nullptr;
  } catch (const CLI::ParseError& error) {
    throw InputError("{}\nRun it with --help for the usage.", error.what());
  }
  if (app.get_subcommands().empty()) throw InputError("give a command\n\n{}", app.help());
  return &command_named(commands, app.get_subcommands().front()->get_name());
}

}  // namespace stonezero
