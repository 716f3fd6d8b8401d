#pragma once

#include <atomic>
#include <optional>
#include <string>
#include <vector>

#include "agent/arena/arena.h"
#include "agent/arena/elo_fit.h"
#include "train/module/remote_module.h"
#include "train/store/checkpoint.h"
#include "train/store/numbered_files.h"

namespace stonezero {

// Rates some of a run's checkpoints against earlier ones and two anchors: the game's baseline, at
// Elo 0, and `random`. It never touches training, so it may depend on the clock.
class Ladder {
 public:
  struct Limits {
    std::optional<double> seconds;  // with none, every game is played, or no rating is made
    double patience;  // it may take this long instead, to finish a few games with each opponent
    int games;        // against each opponent
    int threads;
    const std::atomic<bool>* interrupt;
  };

  // Takes up the folder's ratings as far as the start's iteration. A run of a module gives that.
  Ladder(const std::filesystem::path& run, const Checkpoint& start, bool keep_models,
         std::shared_ptr<RemoteModule> module);

  // Plays the checkpoint's matches, and rates all again. False if it finished no game.
  bool rate(const Checkpoint& checkpoint, const Limits& limits);

  bool has(int iteration) const { return players_.back().iteration == iteration; }
  bool anchored() const;  // whether any game against the baseline has finished
  double seconds_spent() const { return seconds_spent_; }
  double last_rated_at() const { return players_.back().seconds; }
  std::optional<EloEstimate> latest() const;
  // The same, unless its margin is so wide that it shows only the fit's prior.
  std::optional<EloEstimate> telling() const;

 private:
  struct Entrant {
    std::string name;
    int iteration = -1;  // an anchor has none
    double seconds = 0;
    EloEstimate rating;
  };

  bool read(int iteration);  // true if it left later ratings out
  void refit();
  void write() const;
  std::vector<int> opponents() const;  // places in players_
  // Empty if that opponent's model is gone or damaged.
  std::optional<MatchResult> play(const Checkpoint& checkpoint, int place,
                                  const MatchConfig& config) const;

  std::filesystem::path path_;
  NumberedFiles models_;
  bool keep_models_;
  std::shared_ptr<RemoteModule> module_;
  int64_t baseline_nodes_;
  std::vector<Entrant> players_;  // the anchors, then checkpoints in order
  std::vector<Meeting> matches_;
  double seconds_spent_ = 0;
};

}  // namespace stonezero
