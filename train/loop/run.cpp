#include "train/loop/run.h"

#include <algorithm>
#include <limits>
#include <mutex>

#include "agent/bot_names.h"
#include "agent/bots/built_in.h"
#include "core/deadline.h"
#include "core/log.h"
#include "env/files/loader.h"
#include "env/start_positions.h"
#include "train/loop/device_choice.h"
#include "train/loop/run_clock.h"
#include "train/loop/run_start.h"
#include "train/loop/trainer.h"
#include "train/module/link.h"
#include "train/rating/calibration.h"
#include "train/rating/ladder.h"
#include "train/store/checkpoint_writer.h"
#include "train/store/run_folder.h"

namespace stonezero {
namespace {

// Shares of the whole run, which add up to less than a tenth, and the least seconds worth spending.
constexpr double kRatingShare = 0.035;
constexpr double kLastRatingShare = 0.007;
constexpr double kMatchShare = 0.055;
constexpr double kShortestRating = 0.15;
constexpr double kShortestMatch = 1;
// Only in a game with margins. The number of games is set by their work, so that a run repeats.
constexpr double kCalibrationShare = 0.02;
constexpr double kCalibrationWork = 0.015;
// A run with no clock to keep waits this long for its first and last ratings, if it has to.
constexpr double kRatingPatience = 5;
// Ratings come this much of the time so far apart, or of the whole run, whichever is less.
constexpr double kEarlyRatingGap = 0.25;
constexpr double kLateRatingGap = 0.04;
constexpr double kModuleRatingShare = 0.15;  // on top of the run's time

// Such ratings are off the clock. A module plays its games in step, so one that was cut would have
// finished none.
bool rates_in_full(const TrainConfig& config) {
  return config.rating_every > 0 || config.net == kModuleNet;
}

// The last rating is the one that is reported, and no later match adds to it.
double last_rating_seconds(double whole_run) {
  return std::max(kShortestRating, kLastRatingShare * whole_run);
}

double match_seconds(const TrainConfig& config, double whole_run) {
  return config.baseline_games > 0 ? std::max(kShortestMatch, kMatchShare * whole_run) : 0;
}

// When a timed run stops learning, to leave room for what follows.
double training_end(const TrainConfig& config) {
  const double whole = 60 * config.minutes;
  const double rating =
      config.rating_games > 0 && !rates_in_full(config) ? last_rating_seconds(whole) : 0;
  const bool calibrates = game_of(config)->info().draws_have_margins && config.net != kModuleNet;
  const double calibration = calibrates ? kCalibrationShare * whole : 0;
  return std::max(whole / 2, whole - match_seconds(config, whole) - rating - calibration);
}

class Run {
 public:
  Run(TrainConfig config, const Placement& placement, std::filesystem::path folder,
      CheckpointStore store, Restored start, const Stopwatch& clock, const RunListener& listener,
      const std::atomic<bool>& interrupt)
      : config_(std::move(config)),
        device_(placement.device),
        folder_(std::move(folder)),
        listener_(&listener),
        interrupt_(&interrupt),
        clock_(clock, start.checkpoint.seconds),
        latest_(start.checkpoint),
        trainer_(config_, placement, latest_, std::move(start.window)),
        writer_(folder_, std::move(store), latest_),
        ladder_(folder_, latest_, config_.keep_models, placement.module) {}

  RunResult go(std::unique_ptr<ShardSource> source, bool save_each) {
    write_file_atomically(folder_ / kRunModelName, latest_.model_file());
    listener_->on_start(state());
    {
      const RunClock::Stopped queued(clock_);  // a wait for the first worker is not the run's time
      source->wait_until_ready(*interrupt_);
    }
    publish([&](RunProgress& /*shown*/) {
      if (timed()) end_ = 60 * config_.minutes;
    });
    const Ticker display(std::chrono::milliseconds(100), [this] { show_progress(); });
    try {
      const int before = latest_.iteration;
      train(*source, save_each);
      source.reset();  // workers that play ahead would disturb the match
      RunResult result;
      writer_.flush();
      if (!*interrupt_) calibrate();
      if (!*interrupt_) rate(true, nullptr);
      writer_.flush();
      if (!*interrupt_ && latest_.iteration > before) result.match = play_baseline();
      result.state = state();
      return result;
    } catch (const CallerLeft&) {
      writer_.flush();
      throw;
    } catch (const std::exception& error) {
      source.reset();
      writer_.finish();
      const bool memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
      throw RunError("{}\n{}", memory ? "out of memory" : error.what(), what_is_left());
    }
  }

 private:
  bool timed() const { return config_.iterations == 0; }
  double seconds() const { return clock_.seconds(); }

  RunState state() const {
    const auto rating = ladder_.has(latest_.iteration) ? ladder_.telling() : std::nullopt;
    return {folder_,           latest_.model.net, device_,         thread_count(config_),
            latest_.iteration, latest_.games,     latest_.seconds, rating};
  }

  std::string what_is_left() const {
    const int saved = writer_.saved_iteration();
    if (saved == 0) {
      return formatted(
          "No iteration was saved, so {} has no trained checkpoint; --resume starts again from the "
          "first weights.",
          folder_.string());
    }
    return formatted("The checkpoint of iteration {} in {} is intact; --resume goes on from it.",
                     saved, folder_.string());
  }

  void train(ShardSource& source, bool save_each) {
    const double end = training_end(config_);
    std::atomic<bool> stop = false;
    const auto look = [&] {
      if (*interrupt_ || (timed() && seconds() >= end)) stop = true;
    };
    look();
    const Ticker watch(std::chrono::milliseconds(5), look);
    const auto progress = [&](double share) {
      return timed() ? seconds() / end : (latest_.iteration + share) / config_.iterations;
    };
    // A kill may have come between a checkpoint and its rating.
    if (latest_.iteration == 0 || on_schedule()) rate(true, &source);
    while (!stop && (timed() || latest_.iteration < config_.iterations)) {
      Metrics metrics = trainer_.iterate(source, progress, stop);
      // An interrupted iteration is dropped, so that a resumed run repeats it exactly.
      if (metrics.samples_trained == 0 || (metrics.partial && *interrupt_)) break;
      save(metrics);
      if (save_each) writer_.flush();
      if (listener_->on_iteration) listener_->on_iteration(metrics);
      if (metrics.partial || *interrupt_) break;
      publish_iteration(metrics);
      if (!stop) rate(on_schedule(), &source);
    }
  }

  void publish_iteration(const Metrics& metrics) {
    publish([&](RunProgress& shown) {
      shown.latest = metrics;
      if (timed()) return;
      const double expected = latest_.seconds * config_.iterations / latest_.iteration;
      end_ = expected + match_seconds(config_, expected);
    });
  }

  void save(Metrics& metrics) {
    Checkpoint next = trainer_.checkpoint();
    next.seconds = metrics.seconds = seconds();
    metrics.total_games = next.games;
    next.metrics = metrics.json();
    writer_.add(next, trainer_.fresh_shards());
    latest_ = std::move(next);
  }

  void calibrate() {
    const Model& model = latest_.model;
    if (!model.net || !model.net->shape.has_chances_head() || latest_.calibrated ||
        latest_.iteration == 0)
      return;
    const Deadline deadline(
        timed() ? kCalibrationShare * 60 * config_.minutes : std::numeric_limits<double>::max(),
        *interrupt_);
    const auto games = play_for_forecasts(
        model, config_.selfplay,
        calibration_games(latest_.games, config_.selfplay, kCalibrationWork),
        substream(config_.seed, kCalibrationStream), thread_count(config_), deadline.reached());
    if (*interrupt_) return;
    const Calibration calibration = Calibration::fit(games);
    log_detail(formatted("{} games scale the chances' logits by {:.2f}, and add {:.2f} to a draw's",
                         games.size(), calibration.scale, calibration.draw_bias));
    Checkpoint next = latest_;
    next.learner.weights = std::make_shared<Net>(calibration.applied_to(*next.learner.weights));
    next.model.net = std::make_shared<Net>(next.learner.weights->in_form(NetForm::kExported));
    next.calibrated = true;
    writer_.replace(next);
    latest_ = std::move(next);
  }

  bool on_schedule() const {
    return config_.rating_every > 0 && latest_.iteration % config_.rating_every == 0;
  }

  // Rates the last checkpoint if its turn has come and there is time in hand, or if it `must`.
  void rate(bool must, ShardSource* source) {
    if (config_.rating_games == 0 || ladder_.has(latest_.iteration)) return;
    if (!must && config_.rating_every > 0) return;
    const double now = seconds();
    const double whole = end_.value_or(now);
    const double gap = std::min(kEarlyRatingGap * now, kLateRatingGap * whole);
    double allowed =
        ((latest_.module ? kModuleRatingShare : kRatingShare) * now) - ladder_.seconds_spent();
    if (!must && (allowed < least_rating_ || now - ladder_.last_rated_at() < gap)) return;
    if (must) allowed = std::max(allowed, last_rating_seconds(now));
    if (timed()) allowed = std::min(allowed, whole - match_seconds(config_, whole) - now);
    allowed = std::max(allowed, kShortestRating);

    std::optional<SparedCores> spared;
    if (source != nullptr) spared.emplace(*source, thread_count(config_));
    Ladder::Limits limits = {allowed, must && !timed() ? kRatingPatience : 0, config_.rating_games,
                             thread_count(config_), interrupt_};
    std::optional<RunClock::Stopped> untimed;
    if (rates_in_full(config_)) {
      untimed.emplace(clock_);
      limits.seconds.reset();
    }
    const bool rated = ladder_.rate(latest_, limits);
    if (!rated || !ladder_.anchored()) least_rating_ = 2 * allowed;  // a pair of games needs longer
    if (!rated) return;
    writer_.add_rating(latest_.iteration, ladder_.latest().value_or(EloEstimate()));
    publish([](RunProgress& /*shown*/) {});
  }

  std::optional<MatchResult> play_baseline() {
    if (config_.baseline_games == 0) return std::nullopt;
    const double start = seconds();
    const double end = timed() ? 60 * config_.minutes : start + match_seconds(config_, start);
    const Deadline deadline(end - start, *interrupt_);
    publish([&](RunProgress& shown) {
      shown.match_games = 0;
      end_ = end;
    });
    MatchConfig match;
    match.games = config_.baseline_games;
    match.budget = {.milliseconds = config_.baseline_movetime, .stop = &deadline.reached()};
    match.seed = config_.seed;
    match.threads = thread_count(config_);
    match.on_game = [&](const GameRecord& /*record*/) {
      publish([](RunProgress& shown) { shown.match_games = shown.match_games.value_or(0) + 1; });
    };
    const Model& model = latest_.model;
    return play_match(*model.game, net_bot(model.game, model.net, "bot"),
                      load_bot(model.game, baseline_name(*model.game)), match);
  }

  template <class Edit>
  void publish(const Edit& edit) {
    const std::scoped_lock lock(mutex_);
    progress_.rating = ladder_.telling();
    edit(progress_);
  }

  void show_progress() {
    std::unique_lock lock(mutex_);
    RunProgress shown = progress_;
    shown.seconds = seconds();
    if (end_) shown.seconds_left = std::max(0.0, *end_ - shown.seconds);
    lock.unlock();  // a blocked terminal must not block the run
    listener_->on_progress(shown);
  }

  TrainConfig config_;
  Device device_;
  std::filesystem::path folder_;
  const RunListener* listener_;
  const std::atomic<bool>* interrupt_;
  RunClock clock_;
  Checkpoint latest_;  // of the last whole iteration; it may not be on disk yet
  Trainer trainer_;
  CheckpointWriter writer_;
  Ladder ladder_;
  double least_rating_ = kShortestRating;

  std::mutex mutex_;  // guards the rest against the display's thread
  RunProgress progress_;
  std::optional<double> end_;  // when the run is expected to end
};

}  // namespace

RunResult run_training(RunRequest request, const RunListener& listener,
                       const std::atomic<bool>& interrupt) {
  const SuspensionWatch watch;
  TrainConfig& config = request.config;
  const bool resume = request.resume && holds_run(request.out);
  const PinnedGame pinned(game_of(config));
  // These come first, so that a refusal leaves no folder.
  std::optional<Restored> start;
  Placement placement = {{}, request.cluster};
  if (request.module_socket) {
    check_suits_a_module(config, request.device, request.cluster);
    placement.module = std::make_shared<RemoteModule>(*request.module_socket, config);
    if (!resume) start = new_start(config, placement);
  } else {
    if (config.net == kModuleNet) {
      throw InputError(
          "net: a run of a torch module needs that module, as in Python's stonezero.train(..., "
          "net=module)");
    }
    // A model to start from brings its net, which `auto` needs to know.
    if (request.device != "auto") placement.device = choose_device(request.device, config);
    if (!resume) start = new_start(config, placement);
    if (request.device == "auto") placement.device = choose_device(request.device, config);
    placement.device = with_arithmetic_for(config, placement.device);
  }
  const Stopwatch clock;  // after the trial, which loads a GPU's libraries and may take seconds
  check_memory(config, placement);
  if (!config.positions_file.empty()) {
    config.selfplay.positions =
        std::make_shared<States>(load_start_positions(*game_of(config), config.positions_file));
  }
  auto source = make_source(config, placement, interrupt);

  const RunFolder folder(request.out, config.game, resume);
  CheckpointStore store(folder.path(), config.keep_shards);
  if (resume) start = resumed_start(config, placement, folder.path(), store, interrupt);
  const Checkpoint& first = start->checkpoint;
  // A run that has its whole length trains no more, so it keeps the settings that did train it.
  const bool finished = config.iterations > 0 ? first.iteration >= config.iterations
                                              : first.seconds >= training_end(config);
  if (!finished || !exists(folder.path() / kRunConfigName))
    store_settings(config, placement, folder.path(), first);
  if (first.iteration == 0) store.save(first, {});
  return Run(config, placement, folder.path(), std::move(store), std::move(*start), clock, listener,
             interrupt)
      .go(std::move(source), request.save_each);
}

}  // namespace stonezero
