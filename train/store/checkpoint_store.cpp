#include "train/store/checkpoint_store.h"

#include <nlohmann/json.hpp>

#include "core/log.h"
#include "selfplay/shard_file.h"
#include "train/divergence.h"
#include "train/run_files.h"

namespace stonezero {
namespace {

Losses logged_losses(const std::string& metrics) {
  try {
    const auto fields = nlohmann::json::parse(metrics);
    return {fields.at("policy_loss"), fields.at("value_loss")};
  } catch (const nlohmann::json::exception&) {
    return {};  // before the first iteration there are none
  }
}

// A stored run may have been written without this check.
void check_sound(const std::filesystem::path& path, const Checkpoint& checkpoint,
                 const std::vector<Shard>& window) {
  std::string sign = divergence(logged_losses(checkpoint.metrics));
  if (sign.empty() && !window.empty() && !checkpoint.module) {
    // The last shard was played while the net learned from those before it.
    const bool learned = window.size() > 1 && !window[window.size() - 2].samples.empty();
    sign = divergence(checkpoint.model, window[window.size() - (learned ? 2 : 1)], learned);
  }
  if (!sign.empty()) throw InputError("{}: had diverged: {}", path.string(), sign);
}

}  // namespace

CheckpointStore::CheckpointStore(const std::filesystem::path& run, bool keep_shards)
    : checkpoints_(run / kRunCheckpointsName),
      shards_(run / kRunShardsName),
      keep_shards_(keep_shards) {}

std::optional<CheckpointStore::Restored> CheckpointStore::restore(
    const std::atomic<bool>& interrupt) {
  std::vector<int64_t> numbers = checkpoints_.numbers();
  std::ranges::reverse(numbers);
  std::vector<std::string> problems;
  std::optional<Checkpoint> newest;
  for (const int64_t number : numbers) {
    std::string problem;
    try {
      const Checkpoint checkpoint = read(number);
      std::vector<Shard> window = read_window(checkpoint, problem, interrupt);
      check_sound(checkpoints_.path(number), checkpoint, window);
      if (!newest) newest = checkpoint;
      if (problem.empty()) {
        if (!problems.empty()) {
          warn(formatted("{}; going back to iteration {}", join(problems, "; "),
                         checkpoint.iteration));
        }
        remember(checkpoint);
        return Restored{checkpoint, std::move(window)};
      }
    } catch (const InputError& error) {
      problem = error.what();
    }
    if (std::ranges::count(problems, problem) == 0) problems.push_back(problem);
  }
  if (numbers.empty()) return std::nullopt;
  if (!newest) {
    throw InputError(
        "{}; so the run has no sound checkpoint to resume. Start a new one, with --from if the "
        "folder's model is worth keeping",
        join(problems, "; "));
  }
  warn(formatted("{}; going on from iteration {} with what is left of its replay window",
                 join(problems, "; "), newest->iteration));
  remember(*newest);
  std::string known;
  return Restored{*newest, read_window(*newest, known, interrupt)};
}

std::optional<Checkpoint> CheckpointStore::find(int64_t iteration) const {
  try {
    return read(iteration);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

void CheckpointStore::save(const Checkpoint& checkpoint, const Shards& fresh) {
  int64_t number = checkpoint.end_shard - std::ssize(fresh);
  for (const auto& shard : fresh)
    save_shard(*checkpoint.model.game, *shard, shards_.new_path(number++));
  write_file_atomically(checkpoints_.new_path(checkpoint.iteration), encode_checkpoint(checkpoint));
  checkpoints_.keep(iteration_, checkpoint.iteration + 1);
  shards_.keep(first_shard_, checkpoint.end_shard);
  remember(checkpoint);
  log_detail("saved " + checkpoints_.path(checkpoint.iteration).string());
}

void CheckpointStore::replace(const Checkpoint& checkpoint) const {
  write_file_atomically(checkpoints_.path(checkpoint.iteration), encode_checkpoint(checkpoint));
}

Checkpoint CheckpointStore::read(int64_t iteration) const {
  return decode_file(checkpoints_.path(iteration), kMaxCheckpointBytes, decode_checkpoint);
}

std::vector<Shard> CheckpointStore::read_window(const Checkpoint& checkpoint, std::string& problem,
                                                const std::atomic<bool>& interrupt) const {
  const Game& game = *checkpoint.model.game;
  std::vector<Shard> window;
  for (int64_t number = checkpoint.first_shard; number < checkpoint.end_shard && !interrupt;
       ++number) {
    Shard& shard = window.emplace_back();
    try {
      StoredShard stored = load_shard(shards_.path(number));
      if (stored.game->id() != game.id()) {
        throw InputError("{}: is of another game or other rules", shards_.path(number).string());
      }
      shard = std::move(stored.shard);
    } catch (const InputError& error) {
      problem = error.what();
    }
  }
  return window;
}

void CheckpointStore::remember(const Checkpoint& checkpoint) {
  iteration_ = checkpoint.iteration;
  first_shard_ = first_kept(checkpoint);
}

}  // namespace stonezero
