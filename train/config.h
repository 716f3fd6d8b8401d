#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "train/settings.h"

namespace stonezero {

// A value given on the command line. `source` is how a message should name it.
struct Override {
  std::string key;
  std::string value;
  std::string source;
};

// Reads and checks a config; the overrides win, in order. In the result, the game's name, its
// rules and the net are in their full spelling. Throws an InputError that names the file, the
// line and the key.
TrainConfig load_config(const std::filesystem::path& path, const std::vector<Override>& overrides);
TrainConfig resolve_config(std::vector<Override> settings, const std::string& file_name,
                           const std::vector<Override>& overrides);
TrainConfig parse_config(const std::string& yaml, const std::string& file_name,
                         const std::vector<Override>& overrides);

// The config of a run that goes on: the stored one, with the overrides. `stated`, if not empty, is
// the file that the user named, and must agree with it. Throws an InputError that names the key.
TrainConfig resumed_config(const std::filesystem::path& stored, const std::filesystem::path& stated,
                           const std::vector<Override>& overrides);

// Every key, as YAML that parse_config reads back to the same config.
std::string config_text(const TrainConfig& config);

}  // namespace stonezero
