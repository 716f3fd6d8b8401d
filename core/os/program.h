// Running a tool to its end.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace stonezero {

// As a shell would find it. Empty if there is none.
std::filesystem::path find_program(const std::string& name);

struct ProgramResult {
  bool succeeded;
  std::string output;  // standard output and standard error, in English
};

// Throws a RunError if it cannot be started, or is interrupted. `doing` is as for finish_child.
ProgramResult run_program(std::vector<std::string> words, std::string_view doing);

}  // namespace stonezero
