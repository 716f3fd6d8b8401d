#include "train/divergence.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "nn/cpu/cpu_evaluator.h"

namespace stonezero {
namespace {

// Cross-entropies, in nats. A net that knows nothing has the logarithm of the number of choices.
constexpr double kWorstLoss = 10;
constexpr double kWorstUnseenLoss = 100;
constexpr float kSure = 0.999F;
constexpr size_t kActivations = 2'000'000;  // some hundredths of a second
constexpr size_t kLeastRows = 16;
constexpr size_t kMostRows = 256;

// `places` is scratch space, by action.
double policy_loss(std::span<const Action> legal, const float* logits,
                   std::span<const PolicyEntry> target, std::vector<size_t>& places) {
  if (legal.empty()) return 0;
  for (size_t i = 0; i < legal.size(); ++i) places[legal[i]] = i;
  const double top = *std::max_element(logits, logits + legal.size());
  double odds = 0;
  for (size_t i = 0; i < legal.size(); ++i) odds += std::exp(logits[i] - top);
  double loss = 0;
  for (const PolicyEntry& entry : target) {
    const double logit = logits[places[entry.action]];
    loss += entry.weight / double{PolicyEntry::kCertain} * (top + std::log(odds) - logit);
  }
  return loss;
}

double value_loss(MoverValue answer, MoverValue target) {
  constexpr double kFloor = 1e-20;  // chances are floats, which round to nothing
  return -((target.win() * std::log(answer.win() + kFloor)) +
           (target.draw * std::log(answer.draw + kFloor)) +
           (target.loss() * std::log(answer.loss() + kFloor)));
}

// With no unit left on, a net gives every position the same answer, and never learns again. Sure
// answers are alike in any net, and so are those for one position.
bool collapsed(const PositionBatch& batch, const Evaluations& answers) {
  std::map<float, std::set<uint64_t>> positions;  // by their score
  std::set<uint64_t> all;
  for (size_t row = 0; row < batch.size; ++row) {
    const MoverValue value = answers.values[row];
    all.insert(batch.keys[row]);
    if (batch.seats == 1 || std::max({value.win(), value.draw, value.loss()}) < kSure)
      positions[value.score].insert(batch.keys[row]);
  }
  return all.size() >= kLeastRows && std::ranges::any_of(positions, [&](const auto& alike) {
           return 2 * alike.second.size() > all.size();
         });
}

std::string judged(const Losses& losses, double worst) {
  if (losses.policy <= worst && losses.value <= worst) return "";
  return formatted("its policy loss is {:.3g} and its value loss {:.3g}, far worse than chance",
                   losses.policy, losses.value);
}

}  // namespace

std::string divergence(const Model& model, const Shard& shard, bool learned) {
  const size_t wanted =
      std::clamp<size_t>(kActivations / model.net->shape.activations(), kLeastRows, kMostRows);
  const size_t rows = std::min(wanted, shard.samples.size());
  if (rows == 0) return "";
  const auto sample = [&](size_t row) -> const Sample& {
    return shard.samples[row * shard.samples.size() / rows];
  };
  States states;
  for (size_t row = 0; row < rows; ++row) states.push_back(sample(row).state);
  PositionBatch batch(model.game->info(), rows);
  model.game->describe(states, batch);

  // A game file's own RunError comes here, and is not taken for the net's.
  NumberLists features(model.game->info().max_features, rows);
  batch.list_features(batch.all_rows(), features);

  Evaluations answers(batch);
  try {
    make_cpu_evaluator(*model.net, Precision::kFloat)->evaluate(batch, batch.all_rows(), answers);
  } catch (const RunError&) {
    return "the net's outputs overflow";
  }
  if (collapsed(batch, answers))
    return "the net has collapsed, and gives most positions the same value";
  std::vector<size_t> places(model.game->info().actions);
  double policy = 0;
  double value = 0;
  for (size_t row = 0; row < rows; ++row) {
    policy +=
        policy_loss(batch.actions[row], answers.logits(row), shard.policy(sample(row)), places);
    if (batch.seats > 1) value += value_loss(answers.values[row], sample(row).value);
  }
  policy /= static_cast<double>(rows);
  value /= static_cast<double>(rows);
  // Among thousands of actions, even a guess comes near the usual bar.
  const double worst = std::max(kWorstLoss, 4 + std::log(model.game->info().max_legal));
  return judged({policy, value}, learned ? worst : kWorstUnseenLoss);
}

std::string divergence(const Losses& losses) { return judged(losses, kWorstLoss); }

void refuse_divergence(const std::string& sign) {
  if (!sign.empty())
    throw RunError("training diverged: {}; try a lower learner.learning_rate", sign);
}

}  // namespace stonezero
