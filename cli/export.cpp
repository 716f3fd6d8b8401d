#include <iostream>

#include "cli/command.h"
#include "cli/hand_over.h"
#include "core/log.h"
#include "env/registry.h"
#include "nn/model.h"

namespace stonezero {
namespace {

struct ExportOptions : Invocation {
  std::string source;
  std::string out;
  std::optional<std::string> game_file;

  void declare(Flags& flags) {
    flags.text("DIR_OR_MODEL", source, "", "A run folder or a model file").required();
    flags.text("--out", out, "FILE", "The .safetensors or .onnx file to write").required();
    flags.text("--game", game_file, "FILE",
               "The game file that it plays, if that is not built here yet");
  }
};

void run(const ExportOptions& options) {
  const std::string extension = lower(std::filesystem::path(options.out).extension().string());
  if (extension == ".onnx") hand_over_to_python(options);
  if (extension != ".safetensors") {
    throw InputError("--out must name a .safetensors or .onnx file, not {}", options.out);
  }
  const auto named = options.game_file ? name_game_file(*options.game_file) : nullptr;
  const Model model = load_model(options.source);
  if (named && named->info().name != model.game->info().name) {
    warn(formatted("--game has no effect, since this model plays {}", model.game->info().name));
  }
  save_model(model, options.out);
  std::cout << "Wrote " << options.out << ": " << model.game->info().name << ", "
            << model.net->shape.text() << ", " << model.net->shape.parameters() << " parameters\n";
}

}  // namespace

Command export_command() {
  return make_command("export", "Check a bot and write it as one file", run);
}

}  // namespace stonezero
