// The shard file, which docs/formats.md specifies. It holds each game's start and actions, not
// states, so it outlives their layout, and reading it checks every position against the rules.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "env/game.h"
#include "selfplay/shard.h"

namespace stonezero {

constexpr std::string_view kRunShardsName = "shards";  // the folder inside a run's
constexpr size_t kMaxShardBytes = size_t{1} << 34;

// But for the header and the games' starts.
constexpr double shard_file_bytes(double samples, double policy_entries) {
  return (12 * samples) + (4 * policy_entries);
}

// Its statistics count games alone: the work that they took is not stored.
struct StoredShard {
  std::shared_ptr<const Game> game;
  Shard shard;
};

std::string encode_shard(const Game& game, const Shard& shard);
void save_shard(const Game& game, const Shard& shard, const std::filesystem::path& path);

// All throw an InputError that gives the cause.
StoredShard decode_shard(std::string_view bytes);
StoredShard decode_shard_for(std::string_view bytes, const Game& game);  // whatever code made it
StoredShard load_shard(const std::filesystem::path& path);

}  // namespace stonezero
