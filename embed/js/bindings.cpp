// What the JavaScript calls: native.d.ts lists it. engine.js checks the numbers that come here.
#include <emscripten/bind.h>

#include <random>

#include "agent/arena/game_record.h"
#include "agent/bots/analysis_json.h"
#include "agent/bots/levels.h"
#include "agent/bots/net_agent.h"
#include "agent/bots/sliced_search.h"
#include "agent/played/outlook.h"
#include "agent/puzzles/puzzle.h"
#include "agent/view_json.h"
#include "env/registry.h"
#include "nn/cpu/cpu_evaluator.h"
#include "nn/model.h"

namespace stonezero {
namespace {

using emscripten::val;

// Turns a failure into a JavaScript Error.
template <class Work>
auto guarded(const Work& work) -> decltype(work()) {
  static std::string cause;  // so that nothing here is left to destroy
  try {
    return work();
  } catch (const std::bad_alloc&) {
    cause = "out of memory";
  } catch (const std::exception& error) {
    cause = error.what();
  }
  val::global("Error").new_(cause).throw_();
}

class Rules {
 public:
  Rules(const std::string& name, const std::string& options)
      : game_(guarded([&] { return make_game(name, Json::parse(options).get<RuleOptions>()); })) {}

  const std::shared_ptr<const Game>& game() const { return game_; }

  std::string facts() const {
    return guarded([&] {
      const State start = game_->initial_state();
      const auto usual = game_->with_rules({});
      Json board = board_json(*game_);
      board["variant"] = Json::object();
      for (const auto& [key, value] : game_->rules()) {
        if (usual->rules().at(key) != value) board["variant"][key] = value;
      }
      const Json view = view_json(*game_, start);
      board["start"] = view["rows"];
      if (view.contains("piles")) board["start_piles"] = view["piles"];
      return json_text({{"board", board},
                        {"rules", game_->rules()},
                        {"fingerprint", game_->fingerprint()},
                        {"code", game_->edition().code},
                        {"library", game_->is_standard()},
                        {"start", game_->text(start)}});
    });
  }

  std::string view(const std::string& position) const {
    return guarded([&] { return json_text(position_json(*game_, game_->parse(position))); });
  }

  std::string paths(const std::string& position) const {
    return guarded([&] { return json_text(paths_json(*game_, game_->parse(position))); });
  }

  std::string payoffs(const std::string& position) const {
    return guarded([&] {
      const Payoffs all = game_->payoffs(game_->parse(position));
      return json_text(std::vector(all.begin(), all.begin() + game_->info().seats));
    });
  }

  std::string play(const std::string& position, const std::string& move) const {
    return guarded([&] {
      const State state = game_->parse(position);
      return json_text(position_json_after(*game_, state, game_->parse_move(state, move)));
    });
  }

  std::string puzzle(int number) const {
    return guarded([&] { return json_text(puzzle_json(*game_, number)); });
  }

 private:
  std::shared_ptr<const Game> game_;
};

// A game on one device, which rolls its own dice. Seats, moves and answers are JSON.
class Played {
 public:
  // A result that the moves do not give is a resignation.
  Played(const Rules& rules, const std::string& saved)
      : seed_(guarded(
            [&] { return std::stoull(Json::parse(saved).value("seed", "0"), nullptr, 16); })),
        game_(guarded([&] {
          const Json fields = Json::parse(saved);
          const PlayedGame start(rules.game(), rules.game()->initial_state());
          const PlayedGame game = start.played(fields.at("moves"));
          const Result result =
              parse_result(fields.at("result").get<std::string>(), rules.game()->info().seats)
                  .value();
          return game.ending() || result == Result::kNone ? game.rolled(seed_)
                                                          : game.ended(result, "resignation");
        })),
        seats_(guarded([&] { return Json::parse(saved).at("seats").get<PlayedGame::Seats>(); })) {}

  std::string state() const {
    return guarded([&] {
      const bool to_move = game_.is_to_move(seats_);
      Json json = {{"moves", game_.moves()},
                   {"movers", game_.movers()},
                   {"position", game_.position()},
                   {"result", result_name(game_.result())},
                   {"reason", or_null(game_.reason())},
                   {"actions", game_.actions(seats_, false)},
                   {"legal", to_move ? paths_json(game_.game(), game_.state()) : Json::array()}};
      if (game_.game().info().chance) json["outcomes"] = game_.outcomes();
      return json_text(json);
    });
  }

  void play(const std::string& move) {
    guarded([&] { game_ = game_.played({move}).rolled(seed_); });
  }
  void undo() {
    guarded([&] { game_ = game_.undone(seats_); });
  }
  void resign() {
    guarded([&] { game_ = game_.resigned(seats_, false); });
  }

  std::string record(const std::string& players) const {
    return guarded([&] { return game_.record(Json::parse(players)); });
  }

  std::string positions() const {
    return guarded([&] { return json_text(game_.positions()); });
  }

  // These two are of the position that the line reaches from that ply.
  std::string position(int ply, const std::string& line) const {
    return guarded([&] { return json_text(game_.at(ply).played(Json::parse(line)).position()); });
  }

  std::string outlook(int ply, const std::string& line, const std::string& analysis,
                      const std::string& before) const {
    return guarded([&] {
      return json_text(outlook_json(game_.at(ply).played(Json::parse(line)), Json::parse(analysis),
                                    Json::parse(before)));
    });
  }

 private:
  uint64_t seed_;
  PlayedGame game_;
  PlayedGame::Seats seats_;
};

// WebAssembly's memory never shrinks, so each copy of the weights goes before the next is made.
std::unique_ptr<Agent> agent_of(const val& file, const std::shared_ptr<const Game>& game,
                                int megabytes, std::string& warning) {
  const auto decode = [&] {
    if (file["length"].as<double>() > kMaxModelBytes) {
      throw InputError("it is over the limit of {} bytes", kMaxModelBytes);
    }
    const auto bytes = emscripten::convertJSArrayToNumberVector<uint8_t>(file);
    return decode_model_for({reinterpret_cast<const char*>(bytes.data()), bytes.size()}, *game);
  };
  EvaluatorFactory evaluators;
  ChanceSource chances{};
  try {
    const Model model = decode();
    warning = check_plays(model, *game, "the model");
    evaluators = cpu_evaluators(model.net);
    chances = model.net->shape.chances();
  } catch (const InputError& error) {
    throw InputError("the model cannot be loaded: {}", error.what());
  }
  return std::make_unique<NetAgent>(game, evaluators, chances, megabytes);
}

class Search {
 public:
  Search(const Rules& rules, const val& model, int megabytes)
      : game_(rules.game()),
        agent_(guarded([&] { return agent_of(model, game_, megabytes, warning_); })) {
    agent_->new_game(std::random_device()());
  }

  // A limit of 0 is none, and so is a negative seed.
  void start(const std::string& position, int level, int nodes, int milliseconds, int seed) {
    guarded([&] {
      const State state = game_->parse(position);
      if (game_->status(state).over()) throw InputError("the game is over");
      Budget budget = level > 0 ? level_budget(level) : Budget();
      if (nodes > 0) budget.nodes = nodes;
      if (milliseconds > 0) budget.milliseconds = milliseconds;
      if (seed >= 0) agent_->new_game(seed);
      slices_.emplace(*agent_, state, budget);
    });
  }

  bool think(int milliseconds) {
    return guarded([&] { return slices_.value().advance(milliseconds); });
  }

  std::string warning() const { return warning_; }

  std::string analysis() const {
    return guarded([&] {
      return json_text(analysis_json(*game_, slices_.value().state(), slices_->analysis()));
    });
  }

 private:
  std::shared_ptr<const Game> game_;
  std::string warning_;
  std::unique_ptr<Agent> agent_;
  std::optional<SlicedSearch> slices_;
};

}  // namespace

EMSCRIPTEN_BINDINGS(stonezero) {
  emscripten::constant("LEVELS", kLevels);
  emscripten::class_<Rules>("Rules")
      .constructor<const std::string&, const std::string&>()
      .function("facts", &Rules::facts)
      .function("view", &Rules::view)
      .function("paths", &Rules::paths)
      .function("payoffs", &Rules::payoffs)
      .function("play", &Rules::play)
      .function("puzzle", &Rules::puzzle);
  emscripten::class_<Played>("Played")
      .constructor<const Rules&, const std::string&>()
      .function("state", &Played::state)
      .function("play", &Played::play)
      .function("undo", &Played::undo)
      .function("resign", &Played::resign)
      .function("record", &Played::record)
      .function("positions", &Played::positions)
      .function("position", &Played::position)
      .function("outlook", &Played::outlook);
  emscripten::class_<Search>("Search")
      .constructor<const Rules&, const val&, int>()
      .function("start", &Search::start)
      .function("think", &Search::think)
      .function("warning", &Search::warning)
      .function("analysis", &Search::analysis);
}

}  // namespace stonezero
