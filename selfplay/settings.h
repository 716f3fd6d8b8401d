// Self-play's settings, and the table that describes them. Config files, --set, a cluster's
// messages, Python's keywords and the manual all read the table; train/config/settings.h adds the
// rest of a run's rows.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/setting.h"
#include "env/types.h"
#include "nn/cache.h"

namespace stonezero {

// The defaults are part of the config format and of Python's interface.
struct SelfPlayConfig {
  int games = 2048;
  int simulations = 32;
  int root_moves = 8;
  int opening_moves = 10;
  double setup_share = 0;
  double draw_margin = 0;
  double value_lambda = 0.9;
  double prior_temperature = 1;
  double value_range = 1e-8;
  int cache_mb = EvaluationCache::kDefaultMegabytes;
  double positions_share = 1;

  // The rest have no row.
  std::shared_ptr<const States> positions = nullptr;  // unfinished games to start from, if any
  size_t group = 64;        // games that a thread searches together, so the most leaves in a batch
  size_t least_group = 16;  // a thread takes fewer only if no other shard has games for it
  int first_game = 0;       // above 0 for a later part of a shard
};

// All are numbers. They point into `config`.
std::vector<Setting> selfplay_settings(SelfPlayConfig& config);

}  // namespace stonezero
