// The `stonezero` executable. It links neither LibTorch nor Python.
#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <map>

#include "agent/ugi/ugi.h"
#include "cli/commands.h"
#include "cli/inputs.h"
#include "cli/python_command.h"
#include "core/os/machine.h"
#include "nn/model.h"

namespace stonezero {
namespace {

[[noreturn]] void hand_over_to_trainer(char** argv) {
  const auto trainer = executable_path().parent_path() / "stonezero-train";
  execv(trainer.c_str(), argv);
  if (errno != ENOENT) {
    throw RunError("cannot run {}: {}", trainer.string(), std::generic_category().message(errno));
  }
  throw RunError(
      "training needs LibTorch, and this build has no {}; use scripts/stonezero, or build with "
      "-DSTONEZERO_TORCH=ON",
      trainer.string());
}

[[noreturn]] void hand_over_to_python(const std::vector<std::string>& arguments) {
  std::vector<std::string> words = python_command(arguments);
  std::vector<char*> argv(words.size() + 1);
  std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });
  execvp(argv[0], argv.data());
  throw RunError("{} needs Python, and cannot run {}: {}", arguments[0], words[0],
                 std::generic_category().message(errno));
}

std::string extension(const std::filesystem::path& path) {
  return lower(path.extension().string());
}

bool runs_in_python(const Options& options) {
  return options.command == "report" || options.command == "serve" ||
         (options.command == "export" && extension(options.out) == ".onnx");
}

void run_export(const Options& options) {
  if (extension(options.out) != ".safetensors") {
    throw InputError("--out must name a .safetensors or .onnx file, not {}", options.out);
  }
  const Model model = load_model(options.source);
  save_model(model, options.out);
  std::cout << "Wrote " << options.out << ": " << model.game->info().name << ", "
            << model.net->shape.text() << ", " << model.net->shape.parameters() << " parameters\n";
}

void run_ugi(const Options& options) {
  const auto game = chosen_game(options);
  serve_ugi(*game, chosen_bot(game, options), std::cin, std::cout);
}

void run_perft(const Options& options) {
  const auto game = chosen_game(options);
  std::cout << game->perft(chosen_position(*game, options), options.depth) << '\n';
}

}  // namespace
}  // namespace stonezero

int main(int argc, char** argv) {
  using namespace stonezero;
  return run_command_line(argc, argv, [&](const Options& options) {
    if (options.command == "train") hand_over_to_trainer(argv);
    if (runs_in_python(options)) hand_over_to_python({argv + 1, argv + argc});
    const std::map<std::string_view, void (*)(const Options&)> commands = {
        {"analyze", run_analyze}, {"arena", run_arena}, {"bench", run_bench},
        {"export", run_export},   {"perft", run_perft}, {"play", run_play},
        {"ugi", run_ugi}};
    commands.at(options.command)(options);
  });
}
