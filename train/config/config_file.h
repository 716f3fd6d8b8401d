// A config's YAML, as a flat list of settings.
#pragma once

#include <algorithm>
#include <array>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace stonezero {

constexpr std::array<std::string_view, 7> kSections = {"rules",  "selfplay", "learner", "cluster",
                                                       "rating", "baseline", "keep"};
constexpr std::string_view kRulePrefix = "rules.";
constexpr std::string_view kFingerprintKey = "game_fingerprint";
constexpr std::string_view kEditionKey = "game_edition";
constexpr std::string_view kPositionsKey = "selfplay.positions";
constexpr std::string_view kSizedForKey = "sized_for_cores";

inline bool grows_with_cores(std::string_view key) {
  return key == "selfplay.games" || key == "learner.batch_size";
}

inline bool is_section(std::string_view name) { return std::ranges::count(kSections, name) > 0; }

// A dotted key and its value, from a file or the command line. `source` is how a message should
// name it.
struct Override {
  std::string key;
  std::string value;
  std::string source;
};

// The one that counts, or null.
const Override* last_setting(const std::vector<Override>& settings, std::string_view key);

struct ConfigFile {
  std::string name;
  std::vector<Override> settings;
  // False for a run's own config, which may have come from anyone: its game is never compiled.
  bool may_compile = false;
};

// The folder of the run that wrote this config, or an empty path.
std::filesystem::path run_of(const std::filesystem::path& config);

// Both throw an InputError. The second makes the paths in it relative to the current folder.
ConfigFile parse_config_file(const std::string& yaml, const std::string& file);
ConfigFile read_config_file(const std::filesystem::path& path);

}  // namespace stonezero
