#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace stonezero {

// The command line, parsed. Each command reads the fields that its flags fill.
struct Options {
  std::string command;
  std::string game;
  std::vector<std::string> rules;  // KEY=VALUE
  std::optional<std::string> position;
  std::optional<std::string> bot;
  std::optional<int64_t> movetime;
  std::optional<int64_t> nodes;
  std::optional<int64_t> seed;
  std::optional<int> threads;
  bool json = false;
  bool verbose = false;

  // train, export
  std::string source;
  std::string out;
  std::optional<std::string> minutes;
  std::optional<int> iterations;
  std::string device = "auto";
  std::string cluster;
  std::vector<std::string> settings;  // KEY=VALUE
  bool resume = false;
  std::optional<std::string> start_from;

  // analyze
  std::optional<std::string> record;
  int number = 1;
  std::optional<int> ply;

  // play
  std::optional<int> level;
  std::string seat = "first";
  bool two_players = false;

  // arena, bench
  std::vector<std::string> bots;
  std::optional<int> games;
  int opening_moves = -1;
  std::optional<std::string> sprt;  // ELO0,ELO1
  std::optional<std::string> save;

  // perft
  int depth = 0;

  // bench
  std::string subject;
  std::optional<std::string> net;
  std::optional<int> simulations;
  double seconds = 5;
};

// The body of both executables: parses the arguments, calls `run`, reports any error, and returns
// the exit status.
int run_command_line(int argc, char** argv, const std::function<void(const Options&)>& run);

}  // namespace stonezero
