#include "agent/gtp/gtp_agent.h"

#include "agent/gtp/route.h"
#include "agent/gtp/vertex.h"

namespace stonezero {
namespace {

constexpr double kSecondsToAnswer = 120;

}  // namespace

GtpAgent::GtpAgent(std::shared_ptr<const Game> game, std::string command)
    : game_(std::move(game)), engine_(std::move(command)) {
  check_suits_gtp(*game_);
  start();
}

void GtpAgent::start() {
  engine_.start();
  held_.clear();
  const GameInfo& info = game_->info();
  ask(info.files == info.ranks ? formatted("boardsize {}", info.files)
                               : formatted("boardsize {} {}", info.files, info.ranks));
  if (game_->rules().contains("komi")) ask("komi " + game_->rules().at("komi"));
}

void GtpAgent::lead_to(const State& state) {
  std::optional<GtpCommands> commands =
      held_.empty() ? std::nullopt : moves_between(*game_, held_[0], state);
  if (!commands) {
    ask("clear_board");
    commands = moves_between(*game_, game_->initial_state(), state);
  }
  for (const std::string& command : commands ? *commands : placements(*game_, state)) ask(command);
}

Analysis GtpAgent::think(const State& state, const Budget& budget) {
  const SuspensionWatch watch;  // so that no engine is late because we were asleep
  Analysis analysis;
  analysis.line = game_->legal_actions(state);
  if (!budget.among.empty()) throw InputError("GTP cannot limit an engine to some of the moves");
  if (analysis.line.size() == 1) return analysis;  // it hears of this with the reply
  if (!engine_.started()) start();
  lead_to(state);
  const std::string vertex =
      ask(formatted("genmove {}", colour_text(game_->status(state).player)), budget.stop);
  if (const auto action = action_at(*game_, state, vertex)) {
    analysis.line = {*action};
    held_.assign(only(game_->after(state, *action)));
    return analysis;
  }
  held_.clear();
  analysis.line.resize(1);
  if (budget.stopped()) return analysis;
  if (lower(vertex) == "resign") throw AgentFault("the engine '{}' resigned", engine_.command());
  throw AgentFault("the engine '{}' made the illegal move {} at position {}", engine_.command(),
                   quote(vertex), game_->text(state));
}

// Gives the first line of the answer, or nothing if it is stopped.
std::string GtpAgent::ask(const std::string& command, const std::atomic<bool>* stop) {
  engine_.send(command);
  const Stopwatch clock;
  std::string cause = formatted("took over {:g} s on", kSecondsToAnswer);
  while (clock.seconds() < kSecondsToAnswer) {
    const std::optional<std::string> line = engine_.read_line();
    const bool refused = line && line->starts_with('?');
    if (line && (line->starts_with('=') || (refused && command.ends_with(" pass")))) {
      return std::string(trim(std::string_view(*line).substr(1)));
    }
    if (stop != nullptr && *stop) {
      engine_.dismiss();
      return "";
    }
    if (refused || (!line && engine_.gone())) {
      cause = refused ? formatted("answered {} to", quote(*line)) : "ended without answering";
      break;
    }
  }
  engine_.dismiss();
  throw AgentFault("the engine '{}' {} {}", engine_.command(), cause, quote(command));
}

}  // namespace stonezero
