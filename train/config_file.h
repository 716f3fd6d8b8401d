// A config's YAML, as a flat list of settings.
#pragma once

#include <algorithm>
#include <array>

#include "train/config.h"

namespace stonezero {

constexpr std::array<std::string_view, 6> kSections = {"rules",   "selfplay", "learner",
                                                       "cluster", "rating",   "baseline"};

inline bool is_section(std::string_view name) { return std::ranges::count(kSections, name) > 0; }

// Keys are dotted, and each source is a file and line. Both throw an InputError.
std::vector<Override> read_settings(const std::string& yaml, const std::string& file);
std::vector<Override> read_settings(const std::filesystem::path& path);

}  // namespace stonezero
