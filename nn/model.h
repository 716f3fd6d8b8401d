// The model file: a bot's net, with the game that it was trained for. docs/formats.md specifies it.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "env/game.h"
#include "formats/stored_file.h"
#include "nn/net.h"

namespace stonezero {

// The model's name inside a run folder.
constexpr std::string_view kRunModelName = "model.safetensors";

struct Model {
  // The game of its training, which is what a model file records.
  GameId id() const { return trained_for ? *trained_for : game->id(); }

  std::shared_ptr<const Game> game;  // the net's shape is of this game
  std::shared_ptr<const Net> net;
  std::optional<GameId> trained_for = std::nullopt;  // needed where that is not `game`
};

// Of the files that hold a net. Version 2 has a head for chances, and a net without one is still
// written as version 1, which earlier releases open.
constexpr int kNewestNetVersion = 2;
inline int stored_version(const Net& net) { return net.shape.has_chances_head() ? 2 : 1; }

// A net's tensors in any stored file, with `prefix` before their names. The file borrows them.
void put_net(const Net& net, const std::string& prefix, TensorFile& file);
std::shared_ptr<const Net> read_net(const StoredFile& stored, const std::string& prefix,
                                    NetForm form);

std::string encode_model(const Model& model);

// Throws an InputError that gives the cause.
Model decode_model(std::string_view bytes);
Model decode_model_for(std::string_view bytes, const Game& game);

void save_model(const Model& model, const std::filesystem::path& path);

// `path` is a model file or a run folder. Throws an InputError that names the file and the cause.
Model load_model(const std::filesystem::path& path);

// The same, to play `game`. That may have other rule options, or be an edited game file, if the
// net's shapes fit it. No build of the game of its training is needed.
Model load_model(const std::filesystem::path& path, const Game& game);

// The same for a model in memory. A net is safe to run only on the game of its shape, whose bounds
// size its evaluators' buffers. Errors begin with `name`.
Model model_for(const Model& model, const Game& game, std::string_view name);

// Throws an InputError if the model cannot play the game. Gives a warning if it was trained under
// other rules, and otherwise nothing.
std::string check_plays(const Model& model, const Game& game, std::string_view name);

}  // namespace stonezero
