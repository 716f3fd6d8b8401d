#include <iostream>

#include "cli/command.h"
#include "cli/hand_over.h"
#include "core/log.h"
#include "core/os/files.h"
#include "env/registry.h"
#include "formats/safetensors.h"
#include "nn/model.h"
#include "train/run_files.h"

namespace stonezero {
namespace {

namespace fs = std::filesystem;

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
  const std::string extension = lower(fs::path(options.out).extension().string());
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

// Such as "stonezero-checkpoint". Empty for a file that is not one of ours.
std::string stored_format(const fs::path& file) try {
  return read_safetensors(read_file(file, fs::file_size(file))).metadata["format"];
} catch (const InputError&) {
  return "";
}

// A run's files may be the only copies of hours of training.
void refuse_to_replace(const std::string& out, const fs::path& source) {
  std::error_code absent;
  const fs::path file = fs::canonical(out, absent);
  if (absent || !is_regular_file(file)) return;
  const std::string format = stored_format(file);
  if (format.starts_with("stonezero-") && format != "stonezero-model") {
    throw InputError("--out: {} is a {} file, which would be lost; name another", out, format);
  }
  const fs::path folder = file.parent_path();
  const std::string name = file.filename();
  const bool of_a_run =
      folder.filename() == kRunRatedName
          ? holds_run(folder.parent_path())
          : holds_run(folder) && (name == kRunModelName || name.starts_with(kRunKeptModelPrefix));
  if (of_a_run && !equivalent(file, source, absent) &&
      !equivalent(file, source / kRunModelName, absent)) {
    throw InputError("--out: {} is a run's model, which would be lost; name another file", out);
  }
}

void export_main(const ExportOptions& options) {
  if (format_of(options) != "safetensors") hand_over_to_python(options);
  const auto named = options.game_file ? name_game_file(*options.game_file) : nullptr;
  const Model model = load_model(options.source);
  if (named && named->info().name != model.game->info().name) {
    warn(formatted("--game has no effect, since this model plays {}", model.game->info().name));
  }
  refuse_to_replace(options.out, options.source);
  save_model(model, options.out);
  std::cout << "Wrote " << options.out << ": " << model.game->info().name << ", "
            << model.net->shape.text() << ", " << model.net->shape.parameters() << " parameters\n";
}

}  // namespace

Command export_command() {
  return make_command("export", "Check a bot and write it as one file, or as a web page",
                      export_main);
}

}  // namespace stonezero
