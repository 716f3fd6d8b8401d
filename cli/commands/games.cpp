#include <iostream>

#include "cli/command.h"
#include "cli/inputs.h"
#include "cli/json.h"
#include "env/registry.h"

namespace stonezero {
namespace {

struct GamesOptions {
  bool json = false;

  void declare(Flags& flags) { flags.toggle("--json", json, "Print a JSON list"); }
};

void games_main(const GamesOptions& options) {
  Json list = Json::array();
  std::string table = formatted("{:18}{:8}{:9}{:8}{:5}{}\n", "name", "board", "players", "chance",
                                "bot", "options");
  for (const std::string& name : game_names()) {
    const auto game = make_game(name);
    const GameInfo& info = game->info();
    const bool has_bot = shipped_model(*game).has_value();
    list.push_back({{"name", name},
                    {"title", info.title},
                    {"players", info.seats},
                    {"chance", info.chance},
                    {"rules", game->rules()},
                    {"shipped_bot", has_bot}});
    const std::string row = formatted(
        "{:18}{:8}{:<9}{:8}{:5}{}", name,
        game->style().look == "none" ? "" : formatted("{}x{}", info.files, info.ranks), info.seats,
        info.chance ? "yes" : "", has_bot ? "yes" : "", rules_text(game->rules()));
    table += formatted("{}\n", trim(row));
  }
  std::cout << (options.json ? json_text(list) + "\n" : table);
}

}  // namespace

Command games_command() {
  return make_command("games", "List the games that go by name", games_main);
}

}  // namespace stonezero
