#include "env/files/library.h"

#include <dlfcn.h>

#include "core/error.h"

namespace stonezero {

const abi::Table& open_game_library(const std::filesystem::path& path) {
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw InputError("the compiled game cannot be loaded: {}", dlerror());
  const auto entry = reinterpret_cast<const abi::Table* (*)()>(dlsym(library, "stonezero_game"));
  if (entry == nullptr) throw InputError("the file must end with STONEZERO_GAME(YourStruct)");
  const abi::Table& table = *entry();
  if (table.version >= 1 && table.version <= abi::kVersion) return table;
  throw InputError("the game was compiled by another release of StoneZero");
}

}  // namespace stonezero
