#include "agent/ugi.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>
#include <ostream>

#include "agent/engine.h"
#include "core/lines.h"

namespace stonezero {
namespace {

using Words = std::span<const std::string_view>;

constexpr int64_t kDefaultMilliseconds = 1000;
constexpr int64_t kMovesToPlanFor = 25;
constexpr int64_t kLatencyMilliseconds = 10;

// The named numbers after `go`; `infinite` maps to 0.
std::map<std::string_view, int64_t> read_limits(Words parts) {
  constexpr std::array<std::string_view, 7> kLimits = {"movetime", "nodes", "depth", "p1time",
                                                       "p2time",   "p1inc", "p2inc"};
  std::map<std::string_view, int64_t> limits;
  for (size_t i = 0; i < parts.size(); ++i) {
    const std::string_view name = parts[i];
    int64_t& limit = limits[name];
    if (name == "infinite") continue;
    if (std::ranges::find(kLimits, name) == kLimits.end()) {
      throw InputError("unknown limit ", quote(name), "; go takes ", join(kLimits, ", "),
                       " or infinite");
    }
    const auto number = ++i < parts.size() ? parse_integer(parts[i]) : std::nullopt;
    const bool clock = name == "p1time" || name == "p2time";  // may have run below zero
    if (!number || (*number < 0 && !clock) || *number > kMaxNodes) {
      throw InputError(name, " needs a whole number from 0 to ", kMaxNodes);
    }
    limit = std::max<int64_t>(*number, 0);
  }
  return limits;
}

Budget plan_budget(std::map<std::string_view, int64_t> limits, Player mover) {
  Budget budget;
  if (limits.contains("infinite")) return budget;
  if (limits.contains("nodes")) budget.nodes = limits["nodes"];
  if (limits.contains("depth")) budget.depth = limits["depth"];
  if (limits.contains("movetime")) budget.milliseconds = limits["movetime"];
  const bool first = mover == Player::kFirst;
  if (const auto clock = limits.find(first ? "p1time" : "p2time"); clock != limits.end()) {
    const int64_t left = std::max<int64_t>(clock->second - kLatencyMilliseconds, 0);
    const int64_t share = (left / kMovesToPlanFor) + (limits[first ? "p1inc" : "p2inc"] * 3 / 4);
    budget.milliseconds = std::min({budget.milliseconds, share, left / 2});
  }
  if (std::min({budget.nodes, budget.depth, budget.milliseconds}) == Budget::kUnlimited) {
    budget.milliseconds = kDefaultMilliseconds;
  }
  return budget;
}

std::string score_field(const Analysis& analysis, Player mover) {
  if (analysis.proof && analysis.proof->result != Result::kDraw) {
    return concat(" score mate ", reward(analysis.proof->result, mover) * analysis.proof->actions);
  }
  if (analysis.value) return concat(" score cp ", std::lround(1000 * analysis.value->score));
  return analysis.heuristic ? concat(" score cp ", *analysis.heuristic) : "";
}

class Session {
 public:
  Session(const Game& game, const Bot& bot, std::ostream& out)
      : game_(&game), out_(&out), state_(game.initial_state()), engine_(bot.make_agent()) {}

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
    if (command == "ugi") {
      say(concat("id name StoneZero " STONEZERO_VERSION "\nid author The StoneZero authors\n",
                 "option name Hash type spin default ", Agent::kDefaultMegabytes, " min ",
                 Agent::kLeastMegabytes, " max ", Agent::kMostMegabytes, "\nugiok"));
    } else if (command == "isready") {
      say("readyok");
    } else if (command == "uginewgame") {
      engine_.new_game(++games_);
      state_ = game_->initial_state();
    } else if (command == "position") {
      state_ = read_position(rest);
    } else if (command == "go") {
      go(rest);
    } else if (command == "stop") {
      engine_.stop();
    } else if (command == "query") {
      say(trim("response " + answer(join(rest, " "))));
    } else if (command == "setoption") {
      set_option(rest);
    } else {
      throw InputError("unknown command ", quote(command));
    }
  }

  void set_option(Words parts) {
    if (parts.size() != 4 || lower(join(parts.first(3), " ")) != "name hash value") {
      throw InputError("the one option is set by: setoption name Hash value MEGABYTES");
    }
    const int64_t megabytes = parse_integer(parts[3]).value_or(0);
    if (megabytes < Agent::kLeastMegabytes || megabytes > Agent::kMostMegabytes) {
      throw InputError("Hash must be from ", Agent::kLeastMegabytes, " to ", Agent::kMostMegabytes,
                       ", not ", quote(parts[3]));
    }
    try {
      engine_.limit_memory(megabytes);
    } catch (const std::bad_alloc&) {
      throw InputError("this machine cannot spare ", megabytes, " MB");
    }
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
    }
    return state;
  }

  std::string answer(const std::string& question) const {
    const Status status = game_->status(state_);
    if (question == "p1turn") return status.player == Player::kFirst ? "true" : "false";
    if (question == "gameover") return status.over() ? "true" : "false";
    if (question == "result") return std::string(result_name(status.result));
    if (question == "moves") return join(game_->legal_moves(state_), " ");
    if (question == "fen") return game_->text(state_);
    throw InputError("unknown query ", quote(question),
                     "; ask p1turn, gameover, result, moves or fen");
  }

  void go(Words parts) {
    const auto limits = read_limits(parts);
    const Status status = game_->status(state_);
    if (status.over()) throw InputError("the game is over");
    const auto report = [this, state = state_, status](const Analysis& analysis, double seconds) {
      const auto line = game_->line_text(state, analysis.line);
      const double rate = static_cast<double>(analysis.nodes) / std::max(seconds, 1e-6);
      if (analysis.reused > 0) say(concat("info string reused ", analysis.reused, " nodes"));
      const std::string fullness =
          analysis.fullness ? concat(" hashfull ", std::lround(1000 * *analysis.fullness)) : "";
      say(concat("info depth ", analysis.depth, " time ", std::lround(seconds * 1000), " nodes ",
                 analysis.nodes, " nps ", std::llround(rate), fullness,
                 score_field(analysis, status.player), " pv ", join(line, " "), "\nbestmove ",
                 line[0]));
    };
    engine_.go(state_, plan_budget(limits, status.player), limits.contains("infinite"),
               {report, [this](const std::string& cause) { refuse(cause); }});
  }

  void refuse(std::string_view cause) { say(concat("info string error ", cause)); }

  void say(std::string_view text) {
    const std::scoped_lock lock(speaking_);
    *out_ << text << '\n' << std::flush;
  }

  const Game* game_;
  std::ostream* out_;
  std::mutex speaking_;
  State state_;
  uint64_t games_ = 0;
  Engine engine_;  // last, so that its thread ends before what it uses
};

}  // namespace

void serve_ugi(const Game& game, const Bot& bot, std::istream& in, std::ostream& out) {
  in.tie(nullptr);  // a read must not flush `out` while the search's thread writes to it
  Session(game, bot, out).serve(in);
}

}  // namespace stonezero
