#include <algorithm>
#include <cstdio>
#include <iostream>

#include "cli/command.h"
#include "cli/inputs.h"
#include "cli/shell.h"
#include "core/os/files.h"
#include "env/registry.h"
#include "env/rules/description.h"

namespace stonezero {
namespace {

constexpr size_t kLargestTemplate = 1 << 20;

struct NewOptions : Invocation {
  std::string name;

  void declare(Flags& flags) {
    flags.text("NAME", name, "", "The game's name; a folder may come before it").required();
  }
};

void replace_all(std::string& text, std::string_view old, std::string_view now) {
  for (size_t at = 0; (at = text.find(old, at)) != std::string::npos; at += now.size()) {
    text.replace(at, old.size(), now);
  }
}

// "my-game" gives MyGameRules, which no name of the header's can be.
std::string struct_name(std::string_view game) {
  std::string name;
  for (const std::string_view word : split(game, '-')) {
    if (word.empty()) continue;
    name += static_cast<char>(std::toupper(word[0]));
    name += word.substr(1);
  }
  return name + "Rules";
}

void new_main(const NewOptions& options) {
  const std::filesystem::path path = options.name + (is_game_file(options.name) ? "" : ".cpp");
  std::string game = lower(path.stem().string());
  std::ranges::replace_if(game, [](char each) { return each == '_' || each == ' '; }, '-');
  check_word("NAME", game);
  if (std::ranges::count(game_names(), game) > 0) {
    throw InputError("{} is a built-in game; choose another name", game);
  }
  std::string text = read_file(shipped_file("examples/games/starter.cpp"), kLargestTemplate);
  replace_all(text, "Starter", struct_name(game));
  replace_all(text, "\"starter\"", formatted("\"{}\"", game));

  // Made apart from the writing, so that a file which is there is never touched.
  std::FILE* file = std::fopen(path.c_str(), "wx");
  if (file == nullptr) {
    throw InputError("cannot make {}: {}", path.string(), std::generic_category().message(errno));
  }
  static_cast<void>(std::fclose(file));
  write_file_atomically(path, text);
  std::cout << formatted(
      "Wrote {0}, a small working game. Edit its rules, and then:\n\n"
      "  {1} check {2}\n  {1} train {2}\n",
      path.string(), command_word(options.arguments[0]), shell_word(path.string()));
}

}  // namespace

Command new_command() {
  return make_command("new", "Write a small working game file to edit", new_main);
}

}  // namespace stonezero
