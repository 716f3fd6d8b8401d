#include "env/files/trial.h"

#include <csignal>

#include "core/os/isolated.h"
#include "env/rules/mistake.h"
#include "env/rules/notation.h"
#include "env/rules/picture.h"

namespace stonezero {
namespace {

constexpr std::string_view kDoing = "trying the game file in random games";

// The first letter of the other process's answer.
constexpr char kReturned = 'R';
constexpr char kRefused = 'I';
constexpr char kMistaken = 'M';

std::string attempt(const TableSource& table, const RuleOptions& options, const Trial& trial,
                    CallTrace& trace) try {
  return kReturned + trial(std::make_shared<RuleBook>(table(), options, &trace), trace);
} catch (const GameMistake& mistake) {
  if (mistake.state() != nullptr) trace.keep(*mistake.state());
  return kMistaken + std::string(mistake.cause());
} catch (const std::exception& error) {
  return kRefused + std::string(error.what());
}

std::string_view how_it_ended(const IsolatedResult& result) {
  if (result.hung) return "never returns";
  switch (result.signal) {
    case 0:
      return "ends the program";
    case SIGILL:
    case SIGTRAP:
      return "crashes, most likely on an index outside an array";
    case SIGABRT:
      return "crashes on a failed assertion, such as of an index outside a std::array";
    case SIGFPE:
      return "crashes on a division by zero";
    default:
      return "crashes on a bad address, or on endless recursion";
  }
}

std::string shown(const RuleBook& book, StateRef state) {
  std::string text = "\nThe position is " + position_text(book, state);
  try {
    const std::string board = picture(board_style(book, false), view_of(book, state));
    return formatted("{}\n\n{}", text, board.substr(0, board.size() - 1));
  } catch (const GameMistake&) {
    return text;
  }
}

}  // namespace

std::string run_trial(const TableSource& table, const RuleOptions& options, const Trial& trial) {
  const auto memory = shared_memory(sizeof(CallTrace));
  CallTrace& trace = *new (memory.get()) CallTrace();
  const IsolatedResult result =
      run_isolated([&] { return attempt(table, options, trial, trace); }, trace.calls, kDoing);
  const std::string answer = result.text.value_or(" ");
  if (answer[0] == kReturned) return answer.substr(1);
  if (answer[0] == kRefused) throw InputError(answer.substr(1));

  std::string message = answer.substr(1);
  if (!result.text) {
    const std::string function = trace.function.data();
    message = formatted("{} {}", function.empty() ? "loading it" : "`" + function + "`",
                        how_it_ended(result));
    if (trace.move) message += ", given " + describe_move(*trace.move);
  }
  if (trace.made_up) {
    message +=
        "; StoneZero made this position with `setup`, to try a symmetry or to see the waiting "
        "player's moves";
  }
  if (trace.words == 0) throw InputError(message);

  // Even showing the position runs the game's code.
  const State state(StateRef(trace.state.data(), trace.words));
  const Trial show = [&](const auto& book, CallTrace&) { return shown(*book, state); };
  const auto picture =
      run_isolated([&] { return attempt(table, options, show, trace); }, trace.calls, kDoing).text;
  throw InputError(picture && picture->starts_with(kReturned) ? message + picture->substr(1)
                                                              : message);
}

}  // namespace stonezero
