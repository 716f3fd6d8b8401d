// What a run begins from, and what it writes into its folder before it trains.
#pragma once

#include <atomic>
#include <filesystem>

#include "train/loop/placement.h"
#include "train/store/checkpoint_store.h"

namespace stonezero {

using Restored = CheckpointStore::Restored;

// All throw an InputError. The config is left with the net, and the paths, that are to be stored.
void check_suits_a_module(const TrainConfig& config, std::string_view device,
                          const ClusterPlace& cluster);
Restored new_start(TrainConfig& config, const Placement& placement);
Restored resumed_start(TrainConfig& config, const Placement& placement,
                       const std::filesystem::path& folder, CheckpointStore& store,
                       const std::atomic<bool>& interrupt);
void store_settings(TrainConfig& config, const Placement& placement,
                    const std::filesystem::path& folder, const Checkpoint& start);

}  // namespace stonezero
