// From a file and the command line to a checked config, and back to a file.
#pragma once

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "train/config/config_file.h"
#include "train/config/settings.h"

namespace stonezero {

// Checks a config; the overrides win, in order. A game file gets a quick check too, and the keys
// that neither gives are sized to its game. In the result, the game's name, its rules and the net
// are in their full spelling, and the net is `auto` only if a model to start from will bring it.
// Throws an InputError that names the file, the line and the key.
TrainConfig resolve_config(const ConfigFile& file, const std::vector<Override>& overrides);
TrainConfig load_config(const std::filesystem::path& path, const std::vector<Override>& overrides);

// What `game` is set to, as the name in stored files. A game file is compiled to find it.
std::string game_name(const std::string& name_or_file);

// What a run's own config says of its game.
GameId stored_id(const ConfigFile& file);

// The keys and values that a stored config has, in its order.
std::vector<std::pair<std::string, std::string>> stored_values(TrainConfig config);

// Those as YAML, which reads back to the same config.
std::string config_text(const TrainConfig& config);

}  // namespace stonezero
