// Turns a game file into a shared library, unless the cache has it already.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace stonezero {

enum class Build : uint8_t {
  kFast,
  kChecked,  // not optimized, so that uninitialized variables stay so, and with array bounds
             // checked
};

struct Built {
  std::filesystem::path library;  // in the cache
  std::string code;               // as in Edition
};

// A file is built again after any change to it, a header that it includes, the compiler, the flags
// or StoneZero. Throws an InputError that names the cause.
Built compile_game(const std::filesystem::path& source, Build build);

}  // namespace stonezero
