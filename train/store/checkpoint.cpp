#include "train/store/checkpoint.h"

#include <cmath>

namespace stonezero {
namespace {

constexpr StoredFormat kFormat = {"checkpoint", kNewestNetVersion};
constexpr const char* kEarlierKey = "earlier_metrics";
constexpr const char* kSymmetriesKey = "false_symmetries";
constexpr const char* kCalibratedKey = "calibrated";

}  // namespace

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
  checkpoint.learner = {read_net(stored, "", NetForm::kTraining),
                        read_net(stored, "first_moment.", NetForm::kMoments),
                        read_net(stored, "second_moment.", NetForm::kMoments), count("steps")};
  checkpoint.model = {
      stored.game, std::make_shared<Net>(checkpoint.learner.weights->in_form(NetForm::kExported))};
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
