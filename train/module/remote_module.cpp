#include "train/module/remote_module.h"

#include <cmath>

#include "formats/module_file.h"
#include "train/module/link.h"

namespace stonezero {

// Positions as the module gets them.
struct RemoteModule::Rows {
  int64_t count = 0;
  std::vector<uint8_t> inputs;
  std::vector<int64_t> legal;  // places in a (count, actions) mask
};

RemoteModule::RemoteModule(int socket, const TrainConfig& config)
    : link_(std::make_unique<ModuleLink>(socket)), game_(game_of(config)) {
  const GameInfo& info = game_->info();
  const Json facts = link_
                         ->ask("begin", {{"game", info.name},
                                         {"rules", game_->rules()},
                                         {"observation", {info.planes, info.ranks, info.files}},
                                         {"features", info.features},
                                         {"actions", info.actions},
                                         {"players", info.seats},
                                         {"payoff_unit", info.payoff_unit},
                                         {"seed", config.seed},
                                         {"learning_rate", config.learning_rate},
                                         {"weight_decay", config.weight_decay},
                                         {"value_weight", config.value_weight}})
                         .fields;
  facts.at("features").get_to(features_);

  States starts;  // two, so that a wrong axis shows
  for (int i = 0; i < 2; ++i) starts.push_back(game_->initial_state());
  PositionBatch batch(info, starts.size());
  game_->describe(starts, batch);
  net().evaluate_all(batch);
  link_->ask("describe", {}).fields.at("settings").get_to(settings_);  // a lazy one is now whole
}

RemoteModule::~RemoteModule() = default;

OutsideNet RemoteModule::net() {
  return OutsideNet([this](std::span<const Request> requests) { evaluate(requests, false); });
}

OutsideNet RemoteModule::rival(std::string_view module_file) {
  read_stored(kModuleFormat, module_file, game_.get());  // a damaged one throws here
  link_->ask("rival", {}, {module_file});
  return OutsideNet([this](std::span<const Request> requests) { evaluate(requests, true); });
}

void RemoteModule::add_rows(const PositionBatch& batch, std::span<const uint32_t> rows,
                            Rows& out) const {
  const GameInfo& info = game_->info();
  const size_t width = features_ ? info.features : info.observation_size();
  out.inputs.resize((out.count + rows.size()) * width);
  uint8_t* inputs = out.inputs.data() + (out.count * width);
  if (features_) {
    NumberLists lists(info.max_features, rows.size());
    batch.list_features(rows, lists);
    for (size_t i = 0; i < rows.size(); ++i) {
      for (const Feature feature : lists[i]) inputs[(i * width) + feature] = 1;
    }
  } else {
    States states;
    for (const uint32_t row : rows) states.push_back(batch.states[row]);
    game_->observe(states, inputs);
  }
  for (const uint32_t row : rows) {
    for (const Action action : batch.actions[row])
      out.legal.push_back((out.count * info.actions) + action);
    ++out.count;
  }
}

void RemoteModule::evaluate(std::span<const Request> requests, bool rival) {
  Rows sent;
  for (const Request& request : requests) add_rows(*request.batch, request.rows, sent);
  if (sent.count == 0) return;
  const auto answer = link_->ask("evaluate", {{"rows", sent.count}, {"rival", rival}},
                                 {block_of(sent.inputs), block_of(sent.legal)});
  const int seats = game_->info().seats;
  const int width = std::max(seats, 2);  // a score and a draw, or each seat's share
  const std::vector<float> logits = answer.floats(0, sent.legal.size());
  const std::vector<float> values = answer.floats(1, sent.count * width);
  const float* logit = logits.data();
  const float* value = values.data();
  for (const auto& [batch, rows, out] : requests) {
    for (const uint32_t row : rows) {
      std::copy_n(logit, batch->actions.counts[row], out->logits(row));
      logit += batch->actions.counts[row];
      out->values[row] = {value[0], value[1]};
      if (seats > 2) out->set_shares(row, value);
      value += width;
    }
  }
}

StepReport RemoteModule::step(const TrainingBatch& batch, int64_t number, double rate_share) {
  const PositionBatch& positions = batch.positions;
  Rows sent;
  add_rows(positions, positions.all_rows(), sent);
  std::vector<float> policies;  // of the legal actions
  std::vector<float> values;
  for (size_t row = 0; row < positions.size; ++row) {
    const float* policy = &batch.policies[row * positions.actions.stride];
    policies.insert(policies.end(), policy, policy + positions.actions.counts[row]);
    values.insert(values.end(), {batch.values[row].score, batch.values[row].draw});
  }
  const Json fields =
      link_
          ->ask("step", {{"rows", sent.count}, {"number", number}, {"rate_share", rate_share}},
                {block_of(sent.inputs), block_of(sent.legal), block_of(policies), block_of(values),
                 block_of(batch.shares)})
          .fields;
  if (!fields.contains("loss"))
    throw RunError(
        "training diverged: the loss is not finite; try a lower learning rate, or look for float16 "
        "weights or a softmax over an empty mask");
  return {{fields.at("policy_loss"), fields.at("value_loss")},
          fields.at("learning_rate"),
          fields.at("loss").get<double>()};
}

std::shared_ptr<const ModuleState> RemoteModule::state() {
  auto answer = link_->ask("state", {});
  const std::string& weights = answer.blocks.at(0);
  if (weights.size() + answer.blocks.at(1).size() > kMaxCheckpointBytes - (size_t{4} << 20))
    throw InputError("the module and its optimizer's state are over the limit of 4 GB");
  TensorFile file = read_safetensors(weights);
  file.metadata = {{kModuleInputsKey, features_ ? "features" : "observation"}};
  return std::make_shared<ModuleState>(ModuleState{
      write_stored(kModuleFormat, *game_, std::move(file)), std::move(answer.blocks[1])});
}

void RemoteModule::restore(const ModuleState& state) {
  const std::string inputs =
      read_stored(kModuleFormat, state.weights, game_.get()).field(kModuleInputsKey);
  if ((inputs == "features") != features_)
    throw InputError("the run to resume gave its module {}, and this one does not", inputs);
  link_->ask("restore", {}, {state.weights, state.optimizer});
}

}  // namespace stonezero
