#include "env/check/check.h"

#include <cstring>
#include <set>

#include "env/check/inspector.h"
#include "env/derived/derived_game.h"
#include "env/files/compiler.h"
#include "env/files/library.h"
#include "env/files/trial.h"

namespace stonezero {
namespace {

// Effort is counted in squares and moves, so that a check is the same on every machine.
struct Effort {
  int64_t work;
  int fewest_games;
  uint64_t seed;  // not the survey's, so that what it found is tried on other games
};

constexpr int kMostGames = 20'000;

// Such as "a1 becomes h1 and b1 becomes g1".
std::string example_of(const BoardMap& map, const Geometry& geometry) {
  std::vector<std::string> parts;
  for (const int cell : {geometry.cells().front(), geometry.cells()[1]}) {
    const contract::Square square = geometry.square(cell);
    parts.push_back(formatted("{} becomes {}", square_name(square), square_name(map(square))));
  }
  return join(parts, " and ");
}

// What only a whole Game can do with a position. A game file's build is asked on every step.
void try_derived(const DerivedGame& game, const Step& step) {
  const RuleBook& book = game.book();
  NumberLists features(game.info().max_features, 1);
  game.legal_actions(step.state);
  game.list_features(only(step.state), std::array{0U}, features);

  const std::vector<BoardMap> maps = book.geometry().maps();
  for (const int symmetry : std::span(game.survey().symmetries).subspan(1)) {
    const SymmetryTrial trial(book, maps[symmetry], false);
    const std::string_view differs = trial.difference(step);
    if (differs.empty()) continue;
    book.fail(formatted("a false symmetry: where {}, {} differs; {}",
                        example_of(maps[symmetry], book.geometry()), differs,
                        book.description().symmetries.empty()
                            ? "it held in other random games, so state the true ones in the "
                              "description's `symmetries`"
                            : "take it out of the description's `symmetries`"),
              step.state);
  }
}

void count_result(const RuleBook& book, const InspectedGame& played, CheckReport& report) {
  if (played.result == Result::kDraw) {
    ++report.draws;
    return;
  }
  const Payoffs shares = shares_of(played.result, book.seats());
  for (int seat = 0; seat < book.seats(); ++seat) {
    report.payoffs[seat] += book.pays_score() ? book.scores(played.end)[0] : shares[seat];
  }
}

void check_movers(const RuleBook& book, int64_t movers) {
  if (movers == book.seats()) return;
  book.fail(
      formatted("only {} ever move{}; `play` must hand the turn over{}, or else the description "
                "must name fewer `players`",
                movers == 1 ? "one player" : formatted("{} players", movers),
                movers == 1 ? "s" : "", book.seats() > 2 ? " by `player_after`" : ""),
      book.initial());
}

CheckReport play_games(const std::shared_ptr<const RuleBook>& book, CallTrace& trace,
                       const DerivedGame* known, const Effort& effort) {
  std::optional<DerivedGame> derived;
  if (known != nullptr) derived.emplace(book, known->survey(), DerivedGame::Origin());
  CheckReport report;
  std::set<std::tuple<int, int, int, int, int, int>> seen;
  std::set<Player> movers;
  int64_t work = 0;
  for (int number = 0; number < effort.fewest_games || (work < effort.work && number < kMostGames);
       ++number) {
    Random random(substream(effort.seed, number));
    const bool prolonged = number % 2 == 1;
    const bool set_up = book->table().random_setup != nullptr && number % 3 == 1;
    trace.words = 0;  // a crash in `initial` must not show the last game's position
    const InspectedGame played = inspect_game(*book, random, set_up, prolonged);
    int64_t legal_moves = 0;
    int64_t outcomes = 0;
    for (const Step& step : played.steps) {
      movers.insert(book->player(step.state));
      if (derived) try_derived(*derived, step);
      if (step.move.form == abi::kOutcomes) {
        ++outcomes;
        continue;
      }
      const std::vector<abi::Move> moves = book->moves(step.state);
      for (const abi::Move& move : moves) seen.insert(fields_of(move));
      legal_moves += std::ssize(moves);
      report.most_legal_moves = std::max(report.most_legal_moves, static_cast<int>(moves.size()));
    }
    work += ((32 + book->geometry().squares()) * std::ssize(played.steps)) + (8 * legal_moves) +
            (64 * outcomes);
    ++report.all_games;
    if (prolonged || set_up) continue;
    ++report.games;
    report.positions += std::ssize(played.steps) - outcomes;
    report.outcomes += outcomes;
    report.legal_moves += legal_moves;
    count_result(*book, played, report);
  }
  if (report.positions == 0) book->fail("no player ever has a move to choose", book->initial());
  if (report.positions > book->seats() * report.games) check_movers(*book, std::ssize(movers));
  report.actions_seen = static_cast<int>(seen.size());
  report.colours_swap = known != nullptr && known->survey().colour_swap;
  report.steps_are_open = known != nullptr && (book->table().forms & abi::kSteps) != 0 &&
                          book->description().steps.empty();
  return report;
}

CheckReport check_apart(const TableSource& table, const Game& game, const DerivedGame* known,
                        const Effort& effort) {
  const std::string bytes = run_trial(table, game.rules(), [&](const auto& book, CallTrace& trace) {
    const CheckReport report = play_games(book, trace, known, effort);
    return std::string(reinterpret_cast<const char*>(&report), sizeof report);
  });
  CheckReport report;
  std::memcpy(static_cast<void*>(&report), bytes.data(), sizeof report);
  return report;
}

}  // namespace

CheckReport check_game(const Game& game, CheckDepth depth) {
  const auto* file = dynamic_cast<const DerivedGame*>(&game);
  const bool quick = depth == CheckDepth::kQuick;
  if (file == nullptr && quick) return {};
  const std::filesystem::path source = game.source();
  const auto checked = source.empty() ? source : compile_game(source, Build::kChecked).library;
  try {
    if (!source.empty()) {
      check_apart([&]() -> const abi::Table& { return open_game_library(checked); }, game, nullptr,
                  quick ? Effort{100'000, 2, 1} : Effort{1'000'000, 4, 1});
    }
    return check_apart([&]() -> const abi::Table& { return game.book().table(); }, game, file,
                       quick ? Effort{1'000'000, 4, 2} : Effort{10'000'000, 20, 2});
  } catch (const InputError& error) {
    throw InputError("{}: {}", source.empty() ? game.info().name : source.string(), error.what());
  }
}

}  // namespace stonezero
