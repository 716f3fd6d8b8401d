// The model file: a bot's net, with the game that it was trained for. docs/formats.md specifies it.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "env/game.h"
#include "nn/net.h"

namespace stonezero {

// The model's name inside a run folder.
constexpr std::string_view kRunModelName = "model.safetensors";

struct Model {
  std::shared_ptr<const Game> game;  // under the rule options of its training
  std::shared_ptr<const Net> net;
};

std::string encode_model(const Model& model);

// Throws an InputError that gives the cause.
Model decode_model(std::string_view bytes);

void save_model(const Model& model, const std::filesystem::path& path);

// `path` is a model file or a run folder. Throws an InputError that names the file and the cause.
Model load_model(const std::filesystem::path& path);

// The same, and it refuses a model for another game. Other rule options are allowed.
Model load_model(const std::filesystem::path& path, const Game& game);
void check_plays(const Model& model, const Game& game, std::string_view name);

}  // namespace stonezero
