// The `stonezero` executable. It links neither LibTorch nor Python.
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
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

// The installed command and the scripts name the interpreter that has the package.
[[noreturn]] void run_report(const Options& options) {
  const char* named = std::getenv("STONEZERO_INTERPRETER");
  const auto build = executable_path().parent_path().parent_path() / "python";
  std::vector<std::string> words = {
      named != nullptr ? named : "python3", "-c",
      "import sys, importlib.util\n"
      "sys.path = [sys.argv[1], *filter(None, sys.path)]\n"
      "spec = importlib.util.find_spec('stonezero')\n"
      "if not spec: sys.exit('stonezero: error: report needs the Python package; "
      "use scripts/stonezero, or install it with pip')\n"
      "from stonezero._report import main\n"
      "main(sys.argv[2], sys.argv[3:])",
      build.string(), options.out};
  words.insert(words.end(), options.runs.begin(), options.runs.end());
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  execvp(arguments[0], arguments.data());
  throw RunError("report needs Python, and cannot run ", words[0], ": ",
                 std::generic_category().message(errno));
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
        {"report", run_report},   {"ugi", run_ugi}};
    commands.at(options.command)(options);
  });
}
