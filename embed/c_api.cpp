#include <random>

#include "agent/bots/built_in.h"
#include "agent/bots/levels.h"
#include "agent/bots/net_agent.h"
#include "embed/stonezero.h"
#include "env/registry.h"
#include "nn/cpu/cpu_evaluator.h"
#include "nn/model.h"

using namespace stonezero;

static_assert(STONEZERO_LEVELS == kLevels);
static_assert(STONEZERO_FIRST_WINS == static_cast<int>(Result::kFirstWins) &&
              STONEZERO_SECOND_WINS == static_cast<int>(Result::kSecondWins) &&
              STONEZERO_DRAW == static_cast<int>(Result::kDraw));

struct stonezero_game {  // NOLINT(readability-identifier-naming)
  stonezero_game(std::shared_ptr<const Game> its_rules, StateRef its_state)
      : rules(std::move(its_rules)),
        state(its_state),
        text(rules->text(state)),
        moves(rules->legal_moves(state)) {}

  std::shared_ptr<const Game> rules;
  State state;
  std::string text;
  std::vector<std::string> moves;
};

struct stonezero_bot {  // NOLINT(readability-identifier-naming)
  static constexpr int kMegabytes = 128;

  stonezero_bot(const stonezero_game& game, std::unique_ptr<Agent> its_agent)
      : rules(game.rules), agent(std::move(its_agent)) {
    agent->new_game(std::random_device()());
  }
  stonezero_bot(const stonezero_game& game, const Model& model)
      : stonezero_bot(
            game, std::make_unique<NetAgent>(game.rules, cpu_evaluators(model.net), kMegabytes)) {}

  std::shared_ptr<const Game> rules;
  std::unique_ptr<Agent> agent;
  Budget budget = level_budget(kLevels);
  SearchSettings settings;
  std::atomic<bool> stop = false;
  std::string move;
};

namespace {

std::string& last_error() {
  thread_local std::string text;
  return text;
}

// No exception may cross into C.
template <class Work>
auto guarded(const Work& work) noexcept -> decltype(work()) {
  try {
    return work();
  } catch (const std::bad_alloc&) {
    last_error() = "out of memory";  // short enough to need none
  } catch (const std::exception& error) {
    last_error() = error.what();
  }
  if constexpr (std::is_pointer_v<decltype(work())>) {
    return nullptr;
  } else {
    return -1;
  }
}

template <class T>
T* given(T* pointer, std::string_view name) {
  if (pointer == nullptr) throw InputError("{} is NULL", name);
  return pointer;
}

void check_range(std::string_view name, int64_t value, int64_t low, int64_t high) {
  if (value >= low && value <= high) return;
  throw InputError("{} must be from {} to {}, not {}", name, low, high, value);
}

}  // namespace

const char* stonezero_version() { return STONEZERO_VERSION; }

const char* stonezero_error() { return last_error().c_str(); }

stonezero_game* stonezero_game_new(const char* name, const char* rules) {
  return guarded([&] {
    const auto game = make_game(given(name, "name"), parse_rules(rules == nullptr ? "" : rules));
    return new stonezero_game(game, game->initial_state());
  });
}

void stonezero_game_free(stonezero_game* game) { delete game; }

int stonezero_game_set_position(stonezero_game* game, const char* position) {
  return guarded([&] {
    const Game& rules = *given(game, "game")->rules;
    *game = {game->rules, position == nullptr ? rules.initial_state() : rules.parse(position)};
    return 0;
  });
}

int stonezero_game_play(stonezero_game* game, const char* move) {
  return guarded([&] {
    const Game& rules = *given(game, "game")->rules;
    const Action action = rules.parse_move(game->state, given(move, "move"));
    *game = {game->rules, rules.after(game->state, action)};
    return 0;
  });
}

const char* stonezero_game_position(const stonezero_game* game) {
  return guarded([&] { return given(game, "game")->text.c_str(); });
}

int stonezero_game_player(const stonezero_game* game) {
  return guarded([&] { return index(given(game, "game")->rules->status(game->state).player); });
}

int stonezero_game_result(const stonezero_game* game) {
  return guarded(
      [&] { return static_cast<int>(given(game, "game")->rules->status(game->state).result); });
}

int stonezero_game_move_count(const stonezero_game* game) {
  return guarded([&] { return static_cast<int>(given(game, "game")->moves.size()); });
}

const char* stonezero_game_move(const stonezero_game* game, int index) {
  return guarded([&] {
    const auto count = std::ssize(given(game, "game")->moves);
    if (index < 0 || index >= count) throw InputError("no move {}: there are {}", index, count);
    return game->moves[index].c_str();
  });
}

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
    return 0;
  });
}

int stonezero_bot_set_seed(stonezero_bot* bot, uint64_t seed) {
  return guarded([&] {
    given(bot, "bot")->agent->new_game(seed);
    return 0;
  });
}

const char* stonezero_bot_choose(stonezero_bot* bot, const stonezero_game* game, double* chances) {
  return guarded([&] {
    const Game& rules = *given(game, "game")->rules;
    const Game& own = *given(bot, "bot")->rules;
    if (own.id() != rules.id()) {
      throw InputError("this bot was made for another game, or for other rules");
    }
    rules.check_unfinished(only(game->state), "game");
    bot->stop = false;
    bot->budget.stop = &bot->stop;
    const Analysis analysis = bot->agent->think(game->state, bot->budget);
    if (chances != nullptr) {
      const MoverValue value = analysis.value.value_or(MoverValue());
      std::ranges::copy(std::array{value.win(), value.draw, value.loss()}, chances);
    }
    bot->move = rules.move_text(game->state, analysis.best());
    return bot->move.c_str();
  });
}

void stonezero_bot_stop(stonezero_bot* bot) {
  if (bot != nullptr) bot->stop = true;
}
