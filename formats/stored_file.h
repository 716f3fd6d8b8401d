// What every safetensors file of ours carries: its format and version, the game, and a checksum.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "env/game.h"
#include "formats/safetensors.h"

namespace stonezero {

struct StoredFormat {
  std::string_view kind;  // the format's name is stonezero-<kind>
  int version;            // a reader takes this and every earlier one
};

struct StoredFile {
  // Both throw an InputError.
  const std::string& field(const std::string& key) const;
  void check_version(const std::string& key, int known) const;

  GameInfo info() const;  // the game's, with the features of this file's version

  StoredFormat format;  // with the file's own version
  TensorFile file;
  GameId id;                         // of the game that it was made with
  std::shared_ptr<const Game> game;  // what it is read for: that game, or one of the same sizes
};

// Over the content, not the layout, so that a file rewritten by another tool still opens.
std::string stored_checksum(const TensorFile& file);

// Adds the common metadata to the file's own.
std::string write_stored(StoredFormat format, const Game& game, TensorFile file);
std::string write_stored(StoredFormat format, const GameId& id, const GameInfo& info,
                         TensorFile file);

// The result points into `bytes`. Throws an InputError that gives the cause. Given a `game`, it
// needs no build of the game file that made it.
StoredFile read_stored(StoredFormat format, std::string_view bytes, const Game* game = nullptr);

// Throws an InputError that says what differs, unless what was made with `id`, at the sizes of
// `info`, can serve `game`.
void check_fits(StoredFormat format, const GameId& id, const GameInfo& info, const Game& game);

}  // namespace stonezero
