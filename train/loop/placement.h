// Which hardware does what in a run. It belongs to one start of the run, and is not stored.
#pragma once

#include <memory>

#include "nn/torch/device.h"
#include "selfplay/source.h"
#include "train/config/config.h"
#include "train/loop/cluster_source.h"
#include "train/module/remote_module.h"

namespace stonezero {

struct Placement {
  Device device{};         // the learner's, and self-play's if the net repays it
  ClusterPlace cluster{};  // with no address, self-play is on this machine
  std::shared_ptr<RemoteModule> module = nullptr;  // if set, it plays and learns in their place
};

// Of a run's seed.
enum RunStream : uint8_t { kWeightStream, kGameStream, kBatchStream, kCalibrationStream };

int thread_count(const TrainConfig& config);

// Each draws one part of a batch, and on a CPU computes its gradient.
int learner_threads(const TrainConfig& config, const Placement& placement);

// Throws an InputError if the run cannot fit in this machine's memory, or an iteration in a shard.
void check_memory(const TrainConfig& config, const Placement& placement);

// For self-play on a device: enough threads to search while others wait for it, in groups that keep
// the games of two shards in flight. Sets the group's size, and returns the threads.
int spread_for_device(int cores, SelfPlayConfig& config);

// Connects to the cluster, if there is one, and gives up on that once `stop` is raised.
std::unique_ptr<ShardSource> make_source(const TrainConfig& config, const Placement& placement,
                                         const std::atomic<bool>& stop);

}  // namespace stonezero
