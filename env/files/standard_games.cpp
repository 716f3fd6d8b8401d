#include "env/files/standard_games.h"

#include <algorithm>
#include <map>
#include <mutex>

#include "env/derived/derived_game.h"

namespace stonezero {

// From standard_tables.cpp.in. Null for a game that this build leaves out.
const abi::Table* standard_table(std::string_view name);

namespace {

// What compiling a file and surveying it under its default options would give, which takes too long
// for each start of a program. A test holds every row to that, and prints one that is out of date.
struct Row {
  std::string_view name;
  const char* code;  // as in Edition
  std::string_view survey;
};
constexpr std::array kStandardRows = {
    Row{"go", "fc3624b849a1a431",
        "3af75d98b148dd49 -f1b171e7-e5e14084-69decc00-f45aee6d 82 0 -1 0 1 2 3 4 5 6 7\n"},
    Row{"hex", "1531dff70fa8c82b",
        "7512e389f4fab511 -39a967c2-e5e14084-85dc1735-e42e546f 121 1 1 0 2\n"},
    Row{"othello", "4c32b0bcd79ba832",
        "861c5f146cde65b0 -f13a20bd-e5e14084-85dc1735-3b4727bc 22 0 0 0 1 2 3 4 5 6 7\n"},
    Row{"gomoku", "68c88121bb8533f8",
        "5a760f4cec7d4987 -c0d0c5e3-e5e14084-85dc1735-3b4727bc 225 1 0 0 1 2 3 4 5 6 7\n"},
    Row{"breakthrough", "b91378360384996b",
        "069954a67898312e -8e904d95-9917911b-5826770a-c21659a8 38 0 1 0 3\n"},
    Row{"chess", "4fe58f9f2729edb9",
        "9a2dd786b29d0066 -a4ac6ee0-9917911b-625c0c75-9d2bc414 65 0 1 0\n"},
    Row{"checkers", "5c1a5155ce132dc8",
        "5bf94440b6b10c8e -f22ba202-0ccacccd-42193185-ca2f76db 18 0 4 0\n"},
    Row{"kalah", "409e50432f307d17",
        "362d32e730965109 -c7ad9da5-f3b31bb8-85dc1735-e42e546f 6 0 1 0\n"},
    Row{"nine-mens-morris", "b52a310602c0c7f3",
        "9d4525647e190871 -32bae784-9917911b-edb03764-b037a947 51 0 0 0 1 2 3 4 5 6 7\n"},
    Row{"tic-tac-toe", "447bd8e3462f3d9d",
        "17737f109376a157 -695f10bf-aa99ac69-b5fc16e2-4378bd67 9 1 0 0 1 2 3 4 5 6 7\n"},
    Row{"pig", "2fb7c11361fc3d3e",
        "34b893b46ece8627 -d11b085c-aaf556b1-ea907d72-5f210663 6 0 0 0\n"},
    Row{"backgammon", "95fc7b68459d7ac9",
        "6457c045bcd9e3f2 -b3957976-9917911b-a5929178-61f0eb2d 30 0 1 0\n"},
    Row{"2048", "451c6b685311168e",
        "2138ea49df43aa60 -49fe677c-7a046c87-fbba6ddf-53829ada 32 0 -1 0 1 2 3 4 5 6 7\n"},
    Row{"ludo", "152dccfe6da0132a",
        "cd60908fe4a0cb61 -e410be52-740fb4c4-8ed5ed1d-a13a5ceb 6 0 2 0\n"},
};

}  // namespace

std::vector<std::string> standard_names() {
  std::vector<std::string> names;
  for (const Row& row : kStandardRows) {
    if (standard_table(row.name) != nullptr) names.emplace_back(row.name);
  }
  return names;
}

std::shared_ptr<const Game> standard_game(std::string_view name, const RuleOptions& options) {
  // Never destroyed, since other threads may still be playing at exit.
  static auto* const mutex = new std::mutex;
  static auto* const games =
      new std::map<std::pair<const Row*, RuleOptions>, std::shared_ptr<const Game>>;
  const std::span<const Row> rows = kStandardRows;
  const auto found = std::ranges::find(rows, name, &Row::name);
  const abi::Table* table = standard_table(name);
  if (found == rows.end() || table == nullptr) return nullptr;
  const Row* row = &*found;
  const auto book = std::make_shared<const RuleBook>(*table, options);
  const auto key = std::pair(row, book->options());
  {
    const std::scoped_lock lock(*mutex);
    if (games->contains(key)) return games->at(key);
  }
  const bool usual = book->options() == RuleBook(*table, {}).options();
  const auto known = usual ? Survey::decode(row->survey, book->geometry()) : std::nullopt;
  const auto with_rules = [row](const RuleOptions& others) {
    return standard_game(row->name, others);
  };
  const auto game = std::make_shared<DerivedGame>(
      book, known ? *known : survey_game(*book),
      DerivedGame::Origin{{}, {}, row->code, with_rules, /*standard=*/true});
  const std::scoped_lock lock(*mutex);
  return games->emplace(key, game).first->second;
}

std::shared_ptr<const Game> standard_game(const GameId& id) try {
  auto game = standard_game(id.name, id.rules);
  return game != nullptr && game->fingerprint() == id.fingerprint ? game : nullptr;
} catch (const InputError&) {
  return nullptr;  // it lacks these options
}

}  // namespace stonezero
