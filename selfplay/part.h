// A part is a range of one shard's games, played on a cluster's worker. A game depends only on the
// net, the shard's seed and its own number, so parts join into the same shard however they are cut.
// Settings and parts cross Python as opaque bytes, between equal versions, and are never stored.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "nn/model.h"
#include "selfplay/shard_file.h"
#include "selfplay/source.h"

namespace stonezero {

// What a worker needs once for a run: the start positions, and a game file's compiled library.
std::string part_setup(const SelfPlayPlan& plan);

// The rest that it needs to play any part of this shard, but for the net. It is a JSON object with
// the seed and every row of selfplay_settings.
std::string part_settings(const SelfPlayPlan& plan, int64_t number);

// One thread of a worker. It keeps its game, its net and its cache from part to part.
class PartPlayer {
 public:
  // `model` is a model file's bytes. Throws an InputError if they are damaged, or if the game's
  // library does not load here or plays by other rules.
  std::string play(std::string_view setup, std::string_view model, std::string_view settings,
                   int first_game, int games);

 private:
  void set_up(std::string_view setup);

  std::string setup_bytes_;
  std::shared_ptr<const Game> game_;
  std::shared_ptr<const States> positions_;
  std::string model_bytes_;
  std::shared_ptr<const Net> net_;
  int cache_mb_ = 0;
  std::optional<EvaluationCache> cache_;
};

// With the statistics of the work. Throws an InputError that gives the cause.
StoredShard decode_part(std::string_view bytes);

}  // namespace stonezero
