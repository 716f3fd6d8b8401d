// The model file: a bot's net, with the game that it was trained for. docs/formats.md specifies it.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "env/game.h"
#include "nn/net.h"
#include "nn/stored_file.h"

namespace stonezero {

// The model's name inside a run folder.
constexpr std::string_view kRunModelName = "model.safetensors";

struct Model {
  std::shared_ptr<const Game> game;  // under the rule options of its training
  std::shared_ptr<const Net> net;
};

// A net's tensors in any stored file, with `prefix` before their names. The file borrows them.
void put_net(const Net& net, const std::string& prefix, TensorFile& file);
std::shared_ptr<const Net> read_net(const StoredFile& stored, const std::string& prefix,
                                    NetForm form);

std::string encode_model(const Model& model);

// Throws an InputError that gives the cause.
Model decode_model(std::string_view bytes);

void save_model(const Model& model, const std::filesystem::path& path);

// `path` is a model file or a run folder. Throws an InputError that names the file and the cause.
Model load_model(const std::filesystem::path& path);

// The same, and it refuses a model for another game. Other rule options are allowed.
Model load_model(const std::filesystem::path& path, const Game& game);

// Throws an InputError if the model is for another game. Gives a warning if it was trained under
// other rules, and otherwise nothing.
std::string check_plays(const Model& model, const Game& game, std::string_view name);

}  // namespace stonezero
