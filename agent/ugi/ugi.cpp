#include "agent/ugi/ugi.h"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <ostream>
#include <random>

#include "agent/bots/levels.h"
#include "agent/ugi/engine.h"
#include "agent/ugi/ugi_limits.h"
#include "core/lines.h"
#include "env/rules/rule_book.h"

namespace stonezero {
namespace {

using Words = std::span<const std::string_view>;

constexpr int kMostLines = 256;

// A solo game's score is its payoff.
std::string value_field(const Game& game, MoverValue value) {
  return formatted(" score cp {}",
                   std::lround((game.book().pays_score() ? 1.0 : 1000.0) * value.score));
}

// UCI counts a mate in the winner's moves, and UGI in actions.
std::string score_field(const Game& game, const Analysis& analysis, Player mover, bool uci) {
  if (analysis.proof && reward(analysis.proof->result, mover) != 0) {
    const int actions = analysis.proof->actions;
    return formatted(" score mate {}",
                     reward(analysis.proof->result, mover) * (uci ? (actions + 1) / 2 : actions));
  }
  if (analysis.value) return value_field(game, *analysis.value);
  return analysis.heuristic ? formatted(" score cp {}", *analysis.heuristic) : "";
}

// One for the choice, and then for the next best actions that were searched, up to `lines`.
std::string info_lines(const Game& game, const State& state, const Analysis& analysis,
                       double seconds, int lines, bool uci) {
  const double rate = static_cast<double>(analysis.nodes) / std::max(seconds, 1e-6);
  const std::string fullness =
      analysis.fullness ? formatted(" hashfull {}", std::lround(1000 * *analysis.fullness)) : "";
  std::vector<std::string> all;
  const auto add = [&](const std::string& score, const std::vector<Action>& line) {
    all.push_back(formatted("info depth {}{} time {} nodes {} nps {}{}{} pv {}", analysis.depth,
                            lines > 1 ? formatted(" multipv {}", all.size() + 1) : "",
                            std::lround(seconds * 1000), analysis.nodes, std::llround(rate),
                            fullness, score, join(game.line_text(state, line), " ")));
  };
  add(score_field(game, analysis, game.status(state).player, uci), analysis.line);
  for (const MoveAnalysis& move : analysis.moves) {
    if (move.action == analysis.best() || std::ssize(all) >= lines) continue;
    add(value_field(game, move.value), move.line.empty() ? std::vector{move.action} : move.line);
  }
  return join(all, "\n");
}

// "FpuReduction" for fpu_reduction.
std::string option_name(const Setting& row) {
  std::string name;
  for (const std::string_view word : split(row.name, '_')) {
    name += static_cast<char>(word[0] - 'a' + 'A');
    name += word.substr(1);
  }
  return name;
}

// A spin holds only whole numbers.
std::string option_line(const Setting& row) {
  const std::string range = row.is_whole() ? formatted(" min {} max {}", row.low, row.high) : "";
  return formatted("option name {} type {} default {}{}", option_name(row),
                   row.is_whole() ? "spin" : "string", row.text(), range);
}

class Session {
 public:
  Session(const Game& game, const Bot& bot, std::ostream& out)
      : game_(&game),
        own_budget_(bot.own_budget),
        is_model_(bot.settings.has_value()),
        settings_(bot.settings.value_or(SearchSettings())),
        out_(&out),
        state_(game.initial_state()),
        engine_(bot.make_agent(), [this](const std::string& cause) { refuse(cause); }) {}

  void serve(std::istream& in) {
    std::string line;
    while (true) {
      try {
        if (!read_line(in, line)) break;
        const auto parts = words(line);
        if (parts.empty()) continue;
        if (parts[0] == "quit") return;
        obey(parts[0], Words(parts).subspan(1));
      } catch (const InputError& error) {
        refuse(error.what());
      }
    }
    engine_.finish();
  }

 private:
  void obey(std::string_view command, Words rest) {
    if (command == "ugi" || command == "uci") {
      uci_ = command == "uci";
      say("id name StoneZero " STONEZERO_VERSION "\nid author The StoneZero authors");
      say(formatted("option name Hash type spin default {} min {} max {}", Agent::kDefaultMegabytes,
                    Agent::kLeastMegabytes, Agent::kMostMegabytes));
      say(formatted("option name Level type spin default 0 min 0 max {}", kLevels));
      say(formatted("option name MultiPV type spin default 1 min 1 max {}", kMostLines));
      for (const Setting& row : search_settings(settings_)) say(option_line(row));
      say(formatted("{}ok", command));
    } else if (command == "isready") {
      say("readyok");
    } else if (command == "uginewgame" || command == "ucinewgame") {
      new_game();
      state_ = game_->initial_state();
      position_refused_ = false;
    } else if (command == "position") {
      position_refused_ = true;
      state_ = read_position(rest);
      position_refused_ = false;
    } else if (command == "go") {
      go_or_pass(rest);
    } else if (command == "stop") {
      engine_.stop();
    } else if (command == "query") {
      say(trim("response " + answer(join(rest, " "))));
    } else if (command == "setoption") {
      set_option(rest);
    } else {
      throw InputError("unknown command {}", quote(command));
    }
  }

  void new_game() {
    engine_.change([seed = ++seed_](Agent& agent) { agent.new_game(seed); });
  }

  void set_option(Words parts) {
    const std::string opening = parts.size() == 4 ? lower(join(parts.first(3), " ")) : "";
    const auto number = [&](int64_t low, int64_t high) {
      const int64_t value = parse_integer(parts[3]).value_or(low - 1);
      if (value >= low && value <= high) return value;
      throw InputError("{} must be from {} to {}, not {}", parts[1], low, high, quote(parts[3]));
    };
    if (opening == "name hash value") {
      set_memory(number(Agent::kLeastMegabytes, Agent::kMostMegabytes));
    } else if (opening == "name level value") {
      set_level(number(0, kLevels));
    } else if (opening == "name multipv value") {
      lines_ = static_cast<int>(number(1, kMostLines));
    } else {
      set_search(opening, parts);
    }
  }

  void set_search(const std::string& opening, Words parts) {
    std::string names = "Hash|Level|MultiPV";
    for (Setting& row : search_settings(settings_)) {
      row.name = option_name(row);
      names += "|" + row.name;
      if (opening != formatted("name {} value", lower(row.name))) continue;
      const double before = row.number();
      row.set_text(std::string(parts[3]));
      if (!is_model_ && row.number() != before) {
        row.set_number(before);
        throw InputError("{} has no effect on a bot that is not a model", row.name);
      }
      engine_.change([settings = settings_](Agent& agent) { agent.configure(settings); });
      return;
    }
    throw InputError("an option is set by: setoption name {} value NUMBER", names);
  }

  void set_memory(int64_t megabytes) {
    engine_.change([megabytes](Agent& agent) {
      try {
        agent.limit_memory(megabytes);
      } catch (const std::bad_alloc&) {
        throw InputError("this machine cannot spare {} MB", megabytes);
      }
    });
  }

  void set_level(int64_t level) {
    if (level == 0) {
      level_ = {};
      return;
    }
    if (own_budget_)
      throw InputError("Level has no effect on random, or on a bot with a budget of its own");
    level_ = level_budget(level);
    // Each start of the engine plays other games, and no level builds on a stronger one's tree.
    seed_ = std::random_device()();
    new_game();
  }

  State read_position(Words parts) const {
    const auto moves = std::ranges::find(parts, "moves");
    const Words start(parts.begin(), moves);
    State state = game_->initial_state();
    if (!start.empty() && start[0] == "fen") {
      state = game_->parse(join(start.subspan(1), " "));
    } else if (start.size() != 1 || start[0] != "startpos") {
      throw InputError("position takes startpos or fen POSITION, then optionally moves MOVE...");
    }
    for (size_t i = start.size() + 1; i < parts.size(); ++i) {
      state = game_->after(state, game_->parse_move(state, parts[i]));
      // In UCI the other end decides whether a repetition ends the game.
      if (uci_ && game_->status(state).over()) state = game_->without_history(state);
    }
    return state;
  }

  std::string answer(const std::string& question) const {
    const Status status = game_->status(state_);
    if (question == "p1turn") return status.player == Player::kFirst ? "true" : "false";
    if (question == "player")
      return status.chance ? "chance" : formatted("p{}", index(status.player) + 1);
    if (question == "chances") return chances(status);
    if (question == "payoffs") {
      const Payoffs paid = game_->payoffs(state_);
      return join(std::span(paid).first(game_->info().seats), " ");
    }
    if (question == "gameover") return status.over() ? "true" : "false";
    if (question == "result") return result_name(status.result);
    if (question == "moves") return join(game_->legal_moves(state_), " ");
    if (question == "fen") return game_->text(state_);
    throw InputError(
        "unknown query {}; ask p1turn, player, gameover, result, payoffs, moves, chances or fen",
        quote(question));
  }

  // Each outcome, and then its probability.
  std::string chances(Status status) const {
    if (!status.chance) return "";
    std::vector<std::string> parts;
    for (const auto [action, probability] : game_->outcomes(state_)) {
      parts.push_back(formatted("{} {}", game_->move_text(state_, action), probability));
    }
    return join(parts, " ");
  }

  // A UCI program waits for a move whatever happens, and this one stands for none.
  void go_or_pass(Words parts) try {
    if (uci_ && position_refused_) throw InputError("the last position was refused");
    go(parts);
  } catch (const InputError& error) {
    if (!uci_) throw;
    engine_.finish();
    refuse(error.what());
    say("bestmove 0000");
  }

  void go(Words parts) {
    const UgiLimits limits(parts);
    const Status status = game_->status(state_);
    if (status.over()) throw InputError("the game is over");
    game_->check_to_move(only(state_), "go");
    if (!limits.unknown_words().empty()) {
      say("info string ignored " + quote(join(limits.unknown_words(), " ")));
    }
    Budget budget = limits.plan(level_, status.player);
    budget.lines = lines_;
    for (const std::string_view move : limits.search_moves()) {
      const Action action = game_->parse_move(state_, move);
      if (std::ranges::count(budget.among, action) == 0) budget.among.push_back(action);
    }
    const auto info = [game = game_, state = state_, lines = lines_, uci = uci_](
                          const Analysis& analysis, double seconds) {
      return info_lines(*game, state, analysis, seconds, lines, uci);
    };
    const auto progress = [this, info](const Analysis& analysis, double seconds) {
      say(info(analysis, seconds));
    };
    const auto result = [this, info, state = state_](const Analysis& analysis, double seconds) {
      if (analysis.reused > 0) say(formatted("info string reused {} nodes", analysis.reused));
      say(formatted("{}\nbestmove {}", info(analysis, seconds),
                    game_->move_text(state, analysis.best())));
    };
    engine_.go(state_, std::move(budget), limits.infinite(), {progress, result});
  }

  void refuse(std::string_view cause) { say(formatted("info string error {}", cause)); }

  void say(std::string_view text) {
    const std::scoped_lock lock(speaking_);
    *out_ << text << '\n' << std::flush;
  }

  const Game* game_;
  bool own_budget_;
  bool is_model_;
  SearchSettings settings_;
  std::ostream* out_;
  std::mutex speaking_;
  State state_;
  bool position_refused_ = false;
  bool uci_ = false;  // as the greeting was
  int lines_ = 1;
  Budget level_;
  uint64_t seed_ = 0;  // of the game in hand
  Engine engine_;      // last, so that its thread ends before what it uses
};

}  // namespace

void serve_ugi(const Game& game, const Bot& bot, std::istream& in, std::ostream& out) {
  in.tie(nullptr);  // a read must not flush `out` while the search's thread writes to it
  Session(game, bot, out).serve(in);
}

}  // namespace stonezero
