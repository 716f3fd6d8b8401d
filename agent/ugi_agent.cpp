#include "agent/ugi_agent.h"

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
    limits += concat(" movetime ", budget.milliseconds);
  if (budget.nodes != Budget::kUnlimited) limits += concat(" nodes ", budget.nodes);
  if (budget.depth != Budget::kUnlimited) limits += concat(" depth ", budget.depth);
  return "go" + (limits.empty() ? " infinite" : limits);
}

}  // namespace

UgiAgent::UgiAgent(std::shared_ptr<const Game> game, std::string command)
    : game_(std::move(game)), command_(std::move(command)) {
  try {
    start();
  } catch (const AgentFault& fault) {
    throw InputError(fault.what());
  }
}

void UgiAgent::start() {
  engine_ = std::make_unique<Subprocess>(std::vector<std::string>{"/bin/sh", "-c", command_},
                                         /*seconds_to_exit=*/0.5);
  game_announced_ = false;
  engine_->write_line("ugi");
  await("ugiok", kSecondsToAnswer);
}

Analysis UgiAgent::think(const State& state, const Budget& budget) {
  stop_ = nullptr;
  if (!engine_) start();
  if (!game_announced_) {
    engine_->write_line("uginewgame");
    engine_->write_line("isready");
    await("readyok", kSecondsToAnswer);
    game_announced_ = true;
  }
  engine_->write_line("position fen " + game_->text(state));
  engine_->write_line(go_command(budget));
  stop_ = budget.stop;
  const std::string move = await("bestmove", patience(budget));
  try {
    Analysis analysis;
    analysis.line = {game_->parse_move(state, move)};
    return analysis;
  } catch (const InputError& error) {
    throw AgentFault("the engine '", command_, "' made an ", error.what());
  }
}

std::string UgiAgent::await(std::string_view word, double seconds) {
  const Stopwatch clock;
  bool gone = false;
  while (!gone && clock.seconds() < seconds) {
    if (stop_ != nullptr && *stop_) {
      engine_->write_line("stop");
      stop_ = nullptr;
    }
    const auto line = engine_->read_line(20);
    gone = !line && engine_->gone();
    const auto parts = line ? words(*line) : std::vector<std::string_view>();
    if (!parts.empty() && parts[0] == word) return std::string(parts.size() > 1 ? parts[1] : "");
  }
  engine_.reset();
  throw AgentFault("the engine '", command_, "' ",
                   gone ? "ended" : concat("took over ", seconds, " s"), " without saying ", word);
}

}  // namespace stonezero
