#include "train/store/checkpoint.h"

#include <cmath>

#include "train/config/settings.h"

namespace stonezero {
namespace {

// A net's is of that net's own version, so that earlier releases open what they can.
constexpr int kModuleVersion = 3;
static_assert(kNewestNetVersion < kModuleVersion);
constexpr StoredFormat kFormat = {"checkpoint", kModuleVersion};
constexpr const char* kEarlierKey = "earlier_metrics";
constexpr const char* kSymmetriesKey = "false_symmetries";
constexpr const char* kCalibratedKey = "calibrated";

TensorFile::Tensor as_tensor(const std::string& bytes) {
  return {{std::ssize(bytes)}, bytes, "U8"};
}

std::string bytes_of(const StoredFile& stored, const std::string& name) {
  const auto found = stored.file.tensors.find(name);
  if (found == stored.file.tensors.end()) throw InputError("it has no tensor {}", name);
  return std::string(found->second.bytes);
}

}  // namespace

std::string Checkpoint::net_text() const {
  return module ? std::string(kModuleNet) : model.net->shape.text();
}

std::string Checkpoint::model_file() const {
  return module ? module->weights : encode_model(model);
}

std::string encode_checkpoint(const Checkpoint& checkpoint) {
  TensorFile file;
  file.metadata = {
      {"seed", std::to_string(checkpoint.seed)},
      {"iteration", std::to_string(checkpoint.iteration)},
      {"steps", std::to_string(checkpoint.learner.steps)},
      {"first_shard", std::to_string(checkpoint.first_shard)},
      {"end_shard", std::to_string(checkpoint.end_shard)},
      {"games", std::to_string(checkpoint.games)},
      {"milliseconds", std::to_string(std::llround(std::ceil(1000 * checkpoint.seconds)))},
      {"metrics", checkpoint.metrics}};
  if (!checkpoint.earlier_metrics.empty()) file.metadata[kEarlierKey] = checkpoint.earlier_metrics;
  if (checkpoint.false_symmetries != 0) {
    file.metadata[kSymmetriesKey] = std::to_string(checkpoint.false_symmetries);
  }
  if (checkpoint.calibrated) file.metadata[kCalibratedKey] = "1";
  if (checkpoint.module) {
    file.metadata["net"] = kModuleNet;
    file.tensors = {{"weights", as_tensor(checkpoint.module->weights)},
                    {"optimizer", as_tensor(checkpoint.module->optimizer)}};
    return write_stored(kFormat, *checkpoint.model.game, std::move(file));
  }
  put_net(*checkpoint.learner.weights, "", file);
  put_net(*checkpoint.learner.first_moments, "first_moment.", file);
  put_net(*checkpoint.learner.second_moments, "second_moment.", file);
  return write_stored({kFormat.kind, stored_version(*checkpoint.learner.weights)},
                      *checkpoint.model.game, std::move(file));
}

Checkpoint decode_checkpoint(std::string_view bytes) {
  const StoredFile stored = read_stored(kFormat, bytes);
  const auto count = [&](const std::string& key, int64_t most = int64_t{1} << 60) {
    const int64_t number = parse_integer(stored.field(key)).value_or(-1);
    if (number < 0 || number > most)
      throw InputError("its {} is {}", key, quote(stored.field(key)));
    return number;
  };
  Checkpoint checkpoint;
  checkpoint.model.game = stored.game;
  if (stored.format.version == kModuleVersion) {
    checkpoint.module = std::make_shared<ModuleState>(
        ModuleState{bytes_of(stored, "weights"), bytes_of(stored, "optimizer")});
  } else {
    checkpoint.learner = {read_net(stored, "", NetForm::kTraining),
                          read_net(stored, "first_moment.", NetForm::kMoments),
                          read_net(stored, "second_moment.", NetForm::kMoments)};
    checkpoint.model.net =
        std::make_shared<Net>(checkpoint.learner.weights->in_form(NetForm::kExported));
  }
  checkpoint.learner.steps = count("steps");
  checkpoint.seed = count("seed");
  checkpoint.iteration = static_cast<int>(count("iteration", 2'000'000'000));
  checkpoint.end_shard = count("end_shard", 2 * int64_t{checkpoint.iteration});
  checkpoint.first_shard = count("first_shard", checkpoint.end_shard);
  checkpoint.games = count("games");
  checkpoint.seconds = static_cast<double>(count("milliseconds")) / 1000;
  checkpoint.metrics = stored.field("metrics");
  if (stored.file.metadata.contains(kEarlierKey))
    checkpoint.earlier_metrics = stored.field(kEarlierKey);
  if (stored.file.metadata.contains(kSymmetriesKey)) {  // the identity is always true
    checkpoint.false_symmetries = static_cast<uint32_t>(count(kSymmetriesKey, UINT32_MAX)) & ~1U;
  }
  checkpoint.calibrated = stored.file.metadata.contains(kCalibratedKey);
  return checkpoint;
}

}  // namespace stonezero
