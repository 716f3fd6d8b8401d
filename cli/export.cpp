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
  std::optional<std::string> format;
  std::optional<std::string> game_file;

  void declare(Flags& flags) {
    flags.text("DIR_OR_MODEL", source, "", "A run folder or a model file").required();
    flags.text("--out", out, "PATH", "The .safetensors or .onnx file, or the folder, to write")
        .required();
    flags.text("--format", format, "NAME",
               "web for a static site; by default, safetensors or onnx as --out ends");
    flags.text("--game", game_file, "FILE",
               "The game file that it plays, if that is not built here yet");
  }
};

std::string format_of(const ExportOptions& options) {
  const std::string extension = lower(std::filesystem::path(options.out).extension().string());
  const bool is_file = extension == ".safetensors" || extension == ".onnx";
  if (!options.format && !is_file) {
    throw InputError(
        "--out must name a .safetensors or .onnx file, not {}; for a web page, add --format web",
        options.out);
  }
  std::string format = options.format ? lower(trim(*options.format)) : extension.substr(1);
  if (format != "safetensors" && format != "onnx" && format != "web") {
    throw InputError("--format must be safetensors, onnx or web, not {}", quote(format));
  }
  if (format == "web" ? is_file : extension != "." + format) {
    throw InputError("with --format {}, --out must name a {}, not {}", format,
                     format == "web" ? "folder" : formatted(".{} file", format), options.out);
  }
  return format;
}

void run(const ExportOptions& options) {
  if (format_of(options) != "safetensors") hand_over_to_python(options);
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
  return make_command("export", "Check a bot and write it as one file, or as a web page", run);
}

}  // namespace stonezero
