#include "train/loop/metrics.h"

#include <nlohmann/json.hpp>

namespace stonezero {
namespace {

template <class Whole>
double share(int64_t part, Whole whole) {
  return whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : 0;
}

}  // namespace

void Metrics::add(const StepReport& step, int64_t earlier_steps) {
  const auto mean = [&](double earlier, double next) {
    return earlier + ((next - earlier) / static_cast<double>(earlier_steps + 1));
  };
  learning_rate = step.learning_rate;
  losses = {mean(losses.policy, step.losses.policy), mean(losses.value, step.losses.value)};
  if (step.loss) loss = mean(loss.value_or(0), *step.loss);
}

double Metrics::simulations_per_second() const {
  return share(selfplay.simulations, iteration_seconds);
}

double Metrics::draw_rate() const { return share(selfplay.draws, selfplay.games); }

double Metrics::mean_payoff() const { return selfplay.payoffs * share(1, selfplay.games); }

std::string Metrics::json() const {
  nlohmann::ordered_json line = {
      {"iteration", iteration},
      {"seconds", seconds},
      {"iteration_seconds", iteration_seconds},
      {"learner_seconds", learner_seconds},
      {"selfplay_seconds", selfplay.seconds},
      {"games", selfplay.games},
      {"total_games", total_games},
      {"positions", positions},
      {"game_length", share(positions, selfplay.games)},
      {"draw_rate", draw_rate()},
      {"first_player_win_rate", share(selfplay.first_player_wins, selfplay.games)},
      {"simulations_per_second", simulations_per_second()},
      {"cache_hit_rate", selfplay.cache_hit_rate()},
      {"staleness", staleness},
      {"workers", workers},
      {"window", window},
      {"samples_trained", samples_trained},
      {"learning_rate", learning_rate},
      {"policy_loss", losses.policy},
      {"value_loss", losses.value},
      {"peak_memory_mb", peak_memory_mb},
      {"partial", partial},
  };
  if (loss) line["loss"] = *loss;
  if (solo) line["mean_payoff"] = mean_payoff();
  return line.dump();
}

}  // namespace stonezero
