// What every safetensors file of ours carries: its format and version, the game, and a checksum.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "env/game.h"
#include "nn/safetensors.h"

namespace stonezero {

struct StoredFormat {
  std::string_view kind;  // the format's name is stonezero-<kind>
  int version;
};

struct StoredFile {
  // Both throw an InputError.
  const std::string& field(const std::string& key) const;
  void check_version(const std::string& key, int known) const;

  StoredFormat format;
  TensorFile file;
  std::shared_ptr<const Game> game;  // under the stored rule options
};

// Over the content, not the layout, so that a file rewritten by another tool still opens.
std::string stored_checksum(const TensorFile& file);

// Adds the common metadata to the file's own.
std::string write_stored(StoredFormat format, const Game& game, TensorFile file);

// The result points into `bytes`. Throws an InputError that gives the cause.
StoredFile read_stored(StoredFormat format, std::string_view bytes);

}  // namespace stonezero
