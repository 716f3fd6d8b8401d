// How a command declares its arguments. Only flags.cpp compiles CLI11, which is slow to compile.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace CLI {  // NOLINT(readability-identifier-naming): CLI11's own
class App;
class Option;
}  // namespace CLI

namespace stonezero {

// An argument that has been declared.
class Flag {
 public:
  explicit Flag(CLI::Option* option) : option_(option) {}

  Flag required();
  Flag excludes(Flag other);
  Flag needs(Flag other);
  Flag one_of(const std::vector<std::string>& choices);
  Flag hidden();  // from the help, for a flag that only our own programs give
  Flag shown_as(const std::string& type);
  // `fault` says what is wrong with a value, or gives "".
  Flag check(std::function<std::string(const std::string&)> fault);

 private:
  CLI::Option* option_;
};

// One command's arguments. A name without dashes is positional, and `type` stands for the value in
// the help. An empty value is refused. Each field must outlive the parse.
class Flags {
 public:
  explicit Flags(CLI::App& command) : command_(&command) {}

  Flag toggle(const std::string& name, bool& field, const std::string& help);

  // `field` is a string, or an optional one.
  template <class T>
  Flag text(const std::string& name, T& field, const std::string& type, const std::string& help) {
    return value(name, [&field](const std::string& given) { field = given; }, type, help);
  }

  // `field` is any type of integer, or an optional one.
  template <class T>
  Flag number(const std::string& name, T& field, int64_t low, int64_t high,
              const std::string& help) {
    const auto store = [&field](int64_t given) { field = static_cast<T>(given); };
    return integer(name, store, low, high, help);
  }

  // A flag that takes one value each time, or a positional that takes all that are left.
  Flag list(const std::string& name, std::vector<std::string>& field, const std::string& type,
            const std::string& help);

 private:
  Flag value(const std::string& name, const std::function<void(const std::string&)>& take,
             const std::string& type, const std::string& help);
  Flag integer(const std::string& name, const std::function<void(int64_t)>& take, int64_t low,
               int64_t high, const std::string& help);

  CLI::App* command_;
};

// How the program was started.
struct Invocation {
  std::vector<std::string> arguments;  // as they were typed, the program's name first
  bool verbose = false;
};

struct Command {
  std::string name;
  std::string description;
  std::function<void(Flags&)> declare;  // empty if another program reads them, and gives the help
  std::function<void(const Invocation&)> run;  // throws on failure
};

// The command that the arguments name, with its flags read, or null if they asked only for help or
// the version. `footer` ends the help. Throws an InputError.
const Command* parse_arguments(const std::vector<Command>& commands, const std::string& footer,
                               Invocation& invocation);

}  // namespace stonezero
