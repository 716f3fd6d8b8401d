#pragma once

#include <atomic>
#include <optional>
#include <string>
#include <vector>

#include "agent/arena/arena.h"
#include "agent/arena/elo_fit.h"
#include "train/store/checkpoint.h"
#include "train/store/numbered_files.h"

namespace stonezero {

// Rates some of a run's checkpoints against earlier ones and two anchors: the game's baseline, at
// Elo 0, and `random`. It never touches training, so it may depend on the clock.
class Ladder {
 public:
  struct Limits {
    double seconds;
    double patience;  // it may take this long instead, to finish a few games with each opponent
    int games;        // against each opponent
    int threads;
    const std::atomic<bool>* interrupt;
  };

  // Takes up the folder's ratings as far as this iteration.
  Ladder(const std::filesystem::path& run, const Game& game, int iteration);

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
  struct Meeting {
    Pairing pairing;
    int wins;
    int draws;
    int losses;
  };

  bool read(int iteration);  // true if it left later ratings out
  void refit();
  void write() const;
  std::vector<std::pair<int, Bot>> opponents(const std::shared_ptr<const Game>& game) const;

  std::filesystem::path path_;
  NumberedFiles models_;
  int64_t baseline_nodes_;
  std::vector<Entrant> players_;  // the anchors, then checkpoints in order
  std::vector<Meeting> matches_;
  double seconds_spent_ = 0;
};

}  // namespace stonezero
