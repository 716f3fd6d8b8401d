// The `stonezero` executable. It links neither LibTorch nor Python.
#include <unistd.h>

#include <iostream>
#include <map>

#include "agent/ugi.h"
#include "cli/commands.h"
#include "cli/inputs.h"
#include "core/machine.h"
#include "nn/model.h"

namespace stonezero {
namespace {

[[noreturn]] void hand_over_to_trainer(char** argv) {
  const auto trainer = executable_path().parent_path() / "stonezero-train";
  execv(trainer.c_str(), argv);
  if (errno != ENOENT) {
    throw RunError("cannot run ", trainer.string(), ": ", std::generic_category().message(errno));
  }
  throw RunError("training needs LibTorch, and this build has no ", trainer.string(),
                 "; use scripts/stonezero, or build with -DSTONEZERO_TORCH=ON");
}

void run_export(const Options& options) {
  if (lower(std::filesystem::path(options.out).extension().string()) != ".safetensors") {
    throw InputError("--out must name a .safetensors file, not ", options.out);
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
    const std::map<std::string_view, void (*)(const Options&)> commands = {
        {"analyze", run_analyze}, {"arena", run_arena}, {"bench", run_bench},
        {"export", run_export},   {"perft", run_perft}, {"play", run_play},
        {"ugi", run_ugi}};
    commands.at(options.command)(options);
  });
}
