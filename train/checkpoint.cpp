#include "train/checkpoint.h"

#include <cmath>

namespace stonezero {
namespace {

constexpr StoredFormat kFormat = {"checkpoint", 1};

}  // namespace

std::string encode_checkpoint(const Checkpoint& checkpoint) {
  TensorFile file;
  file.metadata = {{"seed", concat(checkpoint.seed)},
                   {"iteration", concat(checkpoint.iteration)},
                   {"steps", concat(checkpoint.optimizer.steps)},
                   {"first_shard", concat(checkpoint.first_shard)},
                   {"end_shard", concat(checkpoint.end_shard)},
                   {"games", concat(checkpoint.games)},
                   {"milliseconds", concat(std::llround(std::ceil(1000 * checkpoint.seconds)))},
                   {"metrics", checkpoint.metrics}};
  put_net(*checkpoint.model.net, "", file);
  put_net(*checkpoint.optimizer.first_moments, "first_moment.", file);
  put_net(*checkpoint.optimizer.second_moments, "second_moment.", file);
  return write_stored(kFormat, *checkpoint.model.game, std::move(file));
}

Checkpoint decode_checkpoint(std::string_view bytes) {
  const StoredFile stored = read_stored(kFormat, bytes);
  const auto count = [&](const std::string& key, int64_t most = int64_t{1} << 60) {
    const int64_t number = parse_integer(stored.field(key)).value_or(-1);
    if (number < 0 || number > most)
      throw InputError("its ", key, " is ", quote(stored.field(key)));
    return number;
  };
  Checkpoint checkpoint;
  checkpoint.model = {stored.game, read_net(stored, "")};
  checkpoint.optimizer = {read_net(stored, "first_moment."), read_net(stored, "second_moment."),
                          count("steps")};
  checkpoint.seed = count("seed");
  checkpoint.iteration = static_cast<int>(count("iteration", 2'000'000'000));
  checkpoint.end_shard = count("end_shard", 2 * int64_t{checkpoint.iteration});
  checkpoint.first_shard = count("first_shard", checkpoint.end_shard);
  checkpoint.games = count("games");
  checkpoint.seconds = static_cast<double>(count("milliseconds")) / 1000;
  checkpoint.metrics = stored.field("metrics");
  return checkpoint;
}

}  // namespace stonezero
