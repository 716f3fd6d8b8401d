#include "agent/ugi/ugi_agent.h"

#include <algorithm>

#include "core/stopwatch.h"

namespace stonezero {
namespace {

constexpr double kSecondsToAnswer = 30;  // `ugi` and `isready`
constexpr double kSecondsOverTime = 5;
constexpr double kSlowestNodesPerSecond = 200;

// How long an engine may be silent before it counts as hung.
double patience(const Budget& budget) {
  return kSecondsOverTime + std::min(static_cast<double>(budget.milliseconds) / 1000,
                                     static_cast<double>(budget.nodes) / kSlowestNodesPerSecond);
}

std::string go_command(const Budget& budget) {
  std::string limits;
  if (budget.milliseconds != Budget::kUnlimited)
    limits += formatted(" movetime {}", budget.milliseconds);
  if (budget.nodes != Budget::kUnlimited) limits += formatted(" nodes {}", budget.nodes);
  if (budget.depth != Budget::kUnlimited) limits += formatted(" depth {}", budget.depth);
  return "go" + (limits.empty() ? " infinite" : limits);
}

}  // namespace

UgiAgent::UgiAgent(std::shared_ptr<const Game> game, std::string protocol, std::string command)
    : game_(std::move(game)), protocol_(std::move(protocol)), engine_(std::move(command)) {
  start();
}

void UgiAgent::start() {
  engine_.start();
  game_announced_ = false;
  engine_.send(protocol_);
  await(protocol_ + "ok", kSecondsToAnswer);
  if (offers_variant_)
    engine_.send(formatted("setoption name UCI_Variant value {}", game_->info().name));
  synchronize();
}

void UgiAgent::synchronize() {
  engine_.send("isready");
  await("readyok", kSecondsToAnswer);
}

Analysis UgiAgent::think(const State& state, const Budget& budget) {
  const SuspensionWatch watch;  // so that no engine is late because we were asleep
  if (!engine_.started()) start();
  if (!game_announced_) {
    engine_.send(protocol_ + "newgame");
    synchronize();
    game_announced_ = true;
  }
  engine_.send("position fen " + game_->text_with_history(state));
  synchronize();
  std::string go = go_command(budget);
  if (!budget.among.empty()) go += " searchmoves";
  for (const Action action : budget.among) go += " " + game_->move_text(state, action);
  engine_.send(go);
  const std::string move = await("bestmove", patience(budget), budget.stop);
  try {
    Analysis analysis;
    analysis.line = {game_->parse_move(state, move)};
    return analysis;
  } catch (const InputError& error) {
    throw AgentFault("the engine '{}' made an {}", engine_.command(), error.what());
  }
}

std::string UgiAgent::await(std::string_view word, double seconds, const std::atomic<bool>* stop) {
  const Stopwatch clock;
  bool gone = false;
  while (!gone && clock.seconds() < seconds) {
    if (stop != nullptr && *stop) {
      engine_.send("stop");
      stop = nullptr;
      seconds = std::min(seconds, clock.seconds() + kSecondsOverTime);
    }
    const auto line = engine_.read_line();
    gone = !line && engine_.gone();
    const auto parts = line ? words(*line) : std::vector<std::string_view>();
    if (!parts.empty() && parts[0] == word) return std::string(parts.size() > 1 ? parts[1] : "");
    if (parts.size() > 2 && parts[2] == "UCI_Variant") {
      offers_variant_ = std::ranges::count(parts, game_->info().name) > 0;
    }
  }
  engine_.dismiss();
  throw AgentFault("the engine '{}' {} without saying {}", engine_.command(),
                   gone ? "ended" : formatted("took over {:g} s", seconds), word);
}

}  // namespace stonezero
