#include "cli/train/json_progress.h"

#include <unistd.h>

#include <csignal>
#include <mutex>
#include <thread>

#include "agent/bots/built_in.h"
#include "cli/json.h"

namespace stonezero {
namespace {

constexpr double kSecondsBetweenProgress = 1;

void print_event(std::string_view name, const Json& fields) {
  static std::mutex mutex;  // progress comes from another thread
  Json event = {{"event", name}};
  event.update(fields);
  const std::scoped_lock lock(mutex);
  print_json(event);
  std::cout.flush();
}

Json with_rating(Json fields, const std::optional<EloEstimate>& rating) {
  fields["elo"] = rating ? Json(rating->elo) : Json();
  fields["elo_margin"] = rating ? Json(rating->margin) : Json();
  return fields;
}

Json state_json(const RunState& state) {
  return {{"folder", state.folder.string()},
          {"iterations", state.iterations},
          {"total_games", state.games},
          {"seconds", state.seconds}};
}

// Gives a function that waits for the caller's next byte.
std::function<void()> follow_caller(std::atomic<bool>& interrupt) {
  static std::atomic<int64_t> answers = 0;
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));  // a caller that dies leaves a whole checkpoint
  std::thread([&interrupt] {
    for (char byte = 0; read(STDIN_FILENO, &byte, 1) == 1; answers.notify_one()) ++answers;
    interrupt = true;
    ++answers;
    answers.notify_one();
  }).detach();
  return [heard = int64_t{0}]() mutable { answers.wait(heard++); };
}

}  // namespace

RunListener json_listener(const TrainConfig& config, bool paced, std::atomic<bool>& interrupt) {
  RunListener listener;
  listener.on_start = [game = config.game, rules = config.rules](const RunState& state) {
    Json fields = state_json(state);
    fields.update({{"game", game},
                   {"rules", rules},
                   {"net", state.net ? state.net->shape.text() : std::string(kModuleNet)},
                   {"device", state.device.kind == Device::Kind::kCuda ? "cuda" : "cpu"},
                   {"threads", state.threads}});
    print_event("start", fields);
  };
  listener.on_iteration = [wait = paced ? follow_caller(interrupt) : [] {}](const Metrics& row) {
    print_event("iteration", Json::parse(row.json()));
    wait();
  };
  listener.on_progress = [due = 0.0](const RunProgress& progress) mutable {
    if (progress.seconds < due) return;
    due = progress.seconds + kSecondsBetweenProgress;
    print_event("progress", with_rating({{"seconds", progress.seconds},
                                         {"seconds_left", or_null(progress.seconds_left)},
                                         {"match_games", or_null(progress.match_games)}},
                                        progress.rating));
  };
  return listener;
}

void print_end_event(const RunResult& result, const TrainConfig& config, bool interrupted) {
  Json fields = with_rating(state_json(result.state), result.state.rating);
  fields["interrupted"] = interrupted;
  fields["match"] = nullptr;
  if (const auto& match = result.match; match && match->games() > 0) {
    fields["match"] = {{"opponent", baseline_name(*game_of(config))},
                       {"wins", match->wins},
                       {"draws", match->draws},
                       {"losses", match->losses},
                       {"score", match->rating.score},
                       {"score_interval", {match->rating.low, match->rating.high}}};
    if (!match->payoffs.empty()) fields["match"]["mean_payoff"] = match->payoffs[0].mean;
  }
  print_event("end", fields);
}

}  // namespace stonezero
