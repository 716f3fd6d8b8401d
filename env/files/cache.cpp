#include "env/files/cache.h"

#include <cstdlib>

#include "core/hash.h"
#include "core/os/files.h"

namespace stonezero {
namespace {

namespace fs = std::filesystem;

constexpr size_t kLargestFile = size_t{256} << 20;

fs::path cache_root() {
  for (const auto& [variable, below] :
       {std::pair("STONEZERO_CACHE_DIR", ""), std::pair("XDG_CACHE_HOME", "stonezero/games"),
        std::pair("HOME", ".cache/stonezero/games")}) {
    const char* folder = std::getenv(variable);
    if (folder != nullptr && *folder != 0) return fs::absolute(folder) / below;
  }
  throw InputError("game files are compiled into a cache; set STONEZERO_CACHE_DIR or HOME");
}

std::optional<std::string> content_of(const fs::path& path) try {
  return read_file(path, kLargestFile);
} catch (const InputError&) {
  return std::nullopt;
}

std::string library_stem(std::string_view bytes) { return Hash().add_text(bytes).text(); }

}  // namespace

fs::path cache_folder(std::string_view name) {
  fs::path folder = cache_root() / name;
  std::error_code failure;
  // What is in it gets run, so nobody else may write there.
  if (fs::create_directories(folder, failure))
    fs::permissions(folder, fs::perms::owner_all, failure);
  if (!failure) return folder;
  throw InputError("cannot make {}: {}; set STONEZERO_CACHE_DIR to a folder for compiled games",
                   folder.string(), failure.message());
}

std::optional<std::string> recall(std::string_view folder, const std::string& key) {
  return Hash::is_text(key) ? content_of(cache_root() / folder / key) : std::nullopt;
}

std::vector<std::string> remembered_keys(std::string_view folder) {
  std::vector<std::string> keys;
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(cache_root() / folder, absent)) {
    if (std::string key = entry.path().filename(); Hash::is_text(key))
      keys.push_back(std::move(key));
  }
  return keys;
}

void remember(std::string_view folder, const std::string& key, const std::string& text) {
  if (recall(folder, key) != text) write_file_atomically(cache_folder(folder) / key, text);
}

fs::path store_library(std::string_view bytes) {
  const std::string stem = library_stem(bytes);
  fs::path path = cache_folder("libraries") / (stem + ".so");
  if (stored_library(stem).empty()) write_file_atomically(path, bytes);
  return path;
}

fs::path stored_library(std::string_view stem) {
  if (!Hash::is_text(stem)) return {};
  const fs::path path = cache_root() / "libraries" / formatted("{}.so", stem);
  const auto bytes = content_of(path);
  return bytes && library_stem(*bytes) == stem ? path : fs::path();
}

}  // namespace stonezero
