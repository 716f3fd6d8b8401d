#include <algorithm>
#include <cstdio>
#include <iostream>

#include "cli/command.h"
#include "cli/inputs.h"
#include "cli/shell.h"
#include "core/os/files.h"
#include "env/files/standard_games.h"
#include "env/registry.h"
#include "env/rules/description.h"

namespace stonezero {
namespace {

constexpr size_t kLargestTemplate = 1 << 20;

struct NewOptions : Invocation {
  std::string name;
  std::optional<std::string> from;

  void declare(Flags& flags) {
    flags.text("NAME", name, "", "The game's name; a folder may come before it").required();
    flags.text("--from", from, "GAME", "A standard game to copy, such as chess");
  }
};

void replace_all(std::string& text, std::string_view old, std::string_view now) {
  for (size_t at = 0; (at = text.find(old, at)) != std::string::npos; at += now.size()) {
    text.replace(at, old.size(), now);
  }
}

// "my-game" gives MyGame.
std::string struct_name(std::string_view game) {
  std::string name = game[0] >= '0' && game[0] <= '9' ? "Game" : "";
  for (const std::string_view word : split(game, '-')) {
    if (word.empty()) continue;
    name += static_cast<char>(std::toupper(word[0]));
    name += word.substr(1);
  }
  return name;
}

// The game's file, under the new name.
std::string renamed_copy(const std::optional<std::string>& from, const std::string& game) {
  const std::string old = from ? lower(trim(*from)) : "starter";
  if (from && std::ranges::count(standard_names(), old) == 0) {
    throw InputError("--from must be one of {}, not {}{}", join(standard_names(), ", "),
                     quote(*from), suggestion(old, standard_names()));
  }
  std::string stem = old;
  std::ranges::replace(stem, '-', '_');
  std::string text = read_file(shipped_file("examples/games/" + stem + ".cpp"), kLargestTemplate);
  const std::string old_struct = struct_name(old);
  const std::string new_struct =
      struct_name(game) + "Rules";  // which no name of the header's can be
  for (const auto& [before, after] :
       {std::pair("struct ", " "), std::pair("explicit ", "("), std::pair("_GAME(", ")")}) {
    replace_all(text, before + old_struct + after, before + new_struct + after);
  }
  replace_all(text, formatted("\"{}\"", old), formatted("\"{}\"", game));
  if (const size_t title = text.find(".title = "); title != std::string::npos) {
    text.erase(title, text.find(".players", title) - title);
  }
  return text;
}

void new_main(const NewOptions& options) {
  const std::filesystem::path path = options.name + (is_game_file(options.name) ? "" : ".cpp");
  std::string game = lower(path.stem().string());
  std::ranges::replace_if(game, [](char each) { return each == '_' || each == ' '; }, '-');
  check_word("NAME", game, /*digit_first=*/true);
  if (std::ranges::count(built_in_names(), game) > 0) {
    throw InputError("{} is a built-in game; choose another name", game);
  }
  const std::string text = renamed_copy(options.from, game);

  // Made apart from the writing, so that a file which is there is never touched.
  std::FILE* file = std::fopen(path.c_str(), "wx");
  if (file == nullptr) {
    throw InputError("cannot make {}: {}", path.string(), std::generic_category().message(errno));
  }
  static_cast<void>(std::fclose(file));
  write_file_atomically(path, text);
  std::cout << formatted(
      "Wrote {0}, {3}. Edit its rules, and then:\n\n"
      "  {1} check {2}\n  {1} train {2}\n",
      path.string(), command_word(options.arguments[0]), shell_word(path.string()),
      options.from ? "a copy of " + lower(trim(*options.from)) : "a small working game");
}

}  // namespace

Command new_command() {
  return make_command("new", "Write a small working game file to edit", new_main);
}

}  // namespace stonezero
