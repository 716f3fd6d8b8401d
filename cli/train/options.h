// The arguments of `train`, which both executables read.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cli/command.h"

namespace stonezero {

struct TrainOptions : Invocation {
  std::string source;
  std::string out;
  bool resume = false;
  std::optional<std::string> start_from;
  std::optional<std::string> game_file;
  std::optional<std::string> positions;
  std::optional<std::string> minutes;
  std::optional<int> iterations;
  std::optional<int> threads;
  std::optional<int64_t> seed;
  std::string device = "auto";
  std::string cluster;
  std::vector<std::string> settings;  // KEY=VALUE
  std::vector<std::string> rules;     // KEY=VALUE
  bool json = false;
  bool paced = false;
  bool save_each = false;
  std::optional<int> module_socket;

  void declare(Flags& flags);
};

Command make_train_command(void (*run)(const TrainOptions&));

}  // namespace stonezero
