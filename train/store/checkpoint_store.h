#pragma once

#include <atomic>
#include <optional>

#include "selfplay/replay.h"
#include "train/store/checkpoint.h"
#include "train/store/numbered_files.h"

namespace stonezero {

// A run's two newest checkpoints, with the shards that they need. A checkpoint is written after its
// shards and before anything is deleted, so a kill at any moment leaves a whole one.
class CheckpointStore {
 public:
  struct Restored {
    Checkpoint checkpoint;
    std::vector<Shard> window;  // oldest first
  };

  explicit CheckpointStore(const std::filesystem::path& run, bool keep_shards = false);

  // The newest checkpoint that is whole and has not diverged, or failing that, the newest sound one
  // with what is left of its window. Empty if there is none; throws an InputError if none will do.
  // After an interrupt, the window may be incomplete.
  std::optional<Restored> restore(const std::atomic<bool>& interrupt);

  std::vector<int64_t> iterations() const { return checkpoints_.numbers(); }  // rising
  std::optional<Checkpoint> find(int64_t iteration) const;  // empty if it is gone or damaged

  // `fresh` are the shards since the last save, of which those that it does not keep may be left
  // out. Throws a RunError if it cannot be written.
  void save(const Checkpoint& checkpoint, const Shards& fresh);
  int64_t first_kept(const Checkpoint& checkpoint) const {
    return keep_shards_ ? 0 : checkpoint.first_shard;
  }
  void replace(const Checkpoint& checkpoint) const;  // the saved one of its iteration

 private:
  Checkpoint read(int64_t iteration) const;
  // A shard that cannot be read is left empty, and `problem` gets the cause.
  std::vector<Shard> read_window(const Checkpoint& checkpoint, std::string& problem,
                                 const std::atomic<bool>& interrupt) const;
  void remember(const Checkpoint& checkpoint);

  NumberedFiles checkpoints_;
  NumberedFiles shards_;
  bool keep_shards_;
  int iteration_ = 0;  // this and the next are the newest stored checkpoint's
  int64_t first_shard_ = 0;
};

}  // namespace stonezero
