// This user's folder of compiled game files. Every file in it is written whole and at once, and
// none is locked, so compiles may run side by side or be killed.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace stonezero {

// A folder in the cache, made if need be. Throws an InputError that says how to choose another.
std::filesystem::path cache_folder(std::string_view name);

// Small texts, by a folder's name and a hash's text.
std::optional<std::string> recall(std::string_view folder, const std::string& key);
std::vector<std::string> remembered_keys(std::string_view folder);
void remember(std::string_view folder, const std::string& key, const std::string& text);

// A library is named by its bytes, so an edited game is never taken for one that is loaded already.
std::filesystem::path store_library(std::string_view bytes);
// Empty if it is missing or damaged.
std::filesystem::path stored_library(std::string_view stem);

// The build writes these two.
struct HeaderFile {
  std::string_view name;
  std::string_view text;
};
std::span<const HeaderFile> game_headers();  // <stonezero/game.h> and its parts
std::string_view env_sources_hash();         // so that no other StoneZero's results are used

}  // namespace stonezero
