#include "train/run.h"

#include <algorithm>
#include <limits>
#include <mutex>

#include "core/stopwatch.h"
#include "core/ticker.h"
#include "train/run_folder.h"
#include "train/trainer.h"

namespace stonezero {
namespace {

constexpr double kMatchShare = 0.1;   // of the whole run, at most
constexpr double kShortestMatch = 5;  // seconds; time for a few games after the shortest run
constexpr std::chrono::milliseconds kTick{100};

// One stage of a run: reports its progress, and raises stop() at its deadline or an interrupt.
class Stage {
 public:
  Stage(const Stopwatch& clock, double deadline, const RunListener& listener,
        const std::atomic<bool>& interrupt, const RunProgress& start, std::optional<double> end)
      : progress_(start), end_(end), ticker_(kTick, [&, deadline] {
          if (interrupt || clock.seconds() >= deadline) stop_ = true;
          const std::scoped_lock lock(mutex_);
          progress_.seconds = clock.seconds();
          if (end_) progress_.seconds_left = std::max(0.0, *end_ - progress_.seconds);
          listener.on_progress(progress_);
        }) {}

  const std::atomic<bool>& stop() const { return stop_; }

  // Calls edit(progress, the time at which the run is expected to end).
  template <class Edit>
  void update(const Edit& edit) {
    const std::scoped_lock lock(mutex_);
    edit(progress_, end_);
  }

 private:
  std::atomic<bool> stop_ = false;
  std::mutex mutex_;
  RunProgress progress_;
  std::optional<double> end_;
  Ticker ticker_;
};

class Run {
 public:
  Run(const TrainConfig& config, const std::filesystem::path& out, const RunListener& listener,
      const std::atomic<bool>& interrupt)
      : config_(config),
        listener_(&listener),
        interrupt_(&interrupt),
        trainer_(config),
        folder_(out, config) {}

  RunResult go() {
    result_.folder = folder_.path();
    folder_.save(trainer_.model());
    listener_->on_start(folder_.path(), trainer_.threads());
    train();
    if (config_.baseline_games > 0 && !*interrupt_) play_baseline();
    return result_;
  }

 private:
  bool timed() const { return config_.iterations == 0; }
  double training_share() const { return config_.baseline_games > 0 ? 1 - kMatchShare : 1; }

  void train() {
    const double deadline =
        timed() ? 60 * config_.minutes * training_share() : std::numeric_limits<double>::max();
    Stage stage(clock_, deadline, *listener_, *interrupt_, {},
                timed() ? std::optional(60 * config_.minutes) : std::nullopt);
    const auto progress = [&](double share) {
      return timed() ? clock_.seconds() / deadline
                     : (result_.iterations + share) / config_.iterations;
    };
    while (!stage.stop() && (timed() || result_.iterations < config_.iterations)) {
      Metrics metrics = trainer_.iterate(progress, stage.stop());
      if (metrics.samples_trained == 0) break;  // stopped before its first step
      metrics.seconds = clock_.seconds();
      folder_.save(trainer_.model());
      folder_.mirror(*trainer_.model().game, trainer_.window(), trainer_.shards_played());
      folder_.log(metrics);
      result_.iterations = metrics.iteration;
      result_.games += metrics.selfplay.games;
      if (stage.stop()) break;  // the figures of a part of an iteration would mislead
      latest_ = metrics;
      stage.update([&](RunProgress& shown, std::optional<double>& end) {
        shown.latest = metrics;
        if (!timed()) end = metrics.seconds / progress(0) / training_share();
      });
    }
    result_.training_seconds = clock_.seconds();
  }

  void play_baseline() {
    const double start = clock_.seconds();
    const double end = start + std::max(kShortestMatch, start * kMatchShare / (1 - kMatchShare));
    Stage stage(clock_, end, *listener_, *interrupt_, {start, end - start, latest_, 0}, end);
    MatchConfig match;
    match.games = config_.baseline_games;
    match.budget = {.milliseconds = config_.baseline_movetime, .stop = &stage.stop()};
    match.seed = config_.seed;
    match.threads = trainer_.threads();
    match.on_progress = [&](int games) {
      stage.update([&](RunProgress& shown, auto& /*end*/) { shown.match_games = games; });
    };
    const Model& model = trainer_.model();
    result_.match = play_match(*model.game, net_bot(model.game, model.net, "bot"),
                               load_bot(model.game, "alphabeta"), match);
  }

  Stopwatch clock_;
  TrainConfig config_;
  const RunListener* listener_;
  const std::atomic<bool>* interrupt_;
  Trainer trainer_;  // before the folder, so that a refused config leaves nothing behind
  RunFolder folder_;
  Metrics latest_;
  RunResult result_;
};

}  // namespace

RunResult run_training(const TrainConfig& config, const std::filesystem::path& out,
                       const RunListener& listener, const std::atomic<bool>& interrupt) {
  return Run(config, out, listener, interrupt).go();
}

}  // namespace stonezero
