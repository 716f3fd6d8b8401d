#pragma once

#include <optional>
#include <string>

#include "selfplay/shard.h"
#include "train/step_report.h"

namespace stonezero {

// One iteration: a line of metrics.jsonl. docs/formats.md lists the fields.
struct Metrics {
  int iteration = 0;
  double seconds = 0;  // since the run began
  double iteration_seconds = 0;
  double learner_seconds = 0;
  SelfPlayStats selfplay;
  bool solo = false;
  int staleness = 0;
  int workers = 0;
  int64_t total_games = 0;
  int64_t positions = 0;
  int64_t window = 0;
  int64_t samples_trained = 0;
  double learning_rate = 0;
  Losses losses;
  std::optional<double> loss;
  int64_t peak_memory_mb = 0;
  bool partial = false;  // it was cut short, so its self-play figures would mislead

  void add(const StepReport& step, int64_t earlier_steps);  // to the means

  double simulations_per_second() const;
  double draw_rate() const;
  double mean_payoff() const;
  std::string json() const;
};

}  // namespace stonezero
