#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "core/error.h"
#include "core/log.h"
#include "env/registry.h"
#include "nn/evaluator.h"
#include "nn/net.h"

namespace stonezero {

std::filesystem::path source_path(const std::string& relative);

// A game file of examples/games/ or tests/data/games/, by its name without .cpp.
std::shared_ptr<const Game> example_game(const std::string& name, const RuleOptions& rules = {});

// Removed with all that it holds.
class TemporaryFolder {
 public:
  TemporaryFolder();
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  std::filesystem::path operator/(const std::string& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

// Collects what is logged while it lives.
class Warnings {
 public:
  const std::string& text() const { return text_; }

 private:
  std::string text_;
  LogSink sink_{[this](LogLevel /*level*/, const std::string& line) { text_ += line + "\n"; }};
};

// Passes if `work` throws an InputError whose message contains `part`.
testing::AssertionResult refuses(const std::function<void()>& work, const std::string& part);

// Runs `work` under each instruction set that this processor has.
void for_each_isa(const std::function<void()>& work);

// Unfinished positions along random games, half of them from random set-ups.
States random_states(const Game& game, size_t count, uint64_t seed = 1);

// From random games, positions a few actions before the end whose whole tree is small.
States small_endings(const Game& game, size_t count);

// The last six unfinished positions of random games, whose players often miss wins.
States late_positions(const Game& game, int games);

// The same position with the colours exchanged, worked out on the text. Not for Connect Four.
State swap_colours(const Game& game, const State& state);

// The mover's result under perfect play, by visiting every line: +1, 0 or -1.
int brute_force(const Game& game, const State& state);

// Its value for the mover after one action.
int brute_force(const Game& game, const State& state, Action action);

// The fewest actions in which `winner` can force a win, or more than `longest`.
int win_distance(const Game& game, const State& state, Player winner, int longest);

PositionBatch described(const Game& game, StateSpan states);
std::vector<Feature> features_of(const PositionBatch& batch, uint32_t row);
Evaluations evaluated_singly(Evaluator& evaluator, const PositionBatch& batch);
void expect_close(const PositionBatch& batch, const Evaluations& a, const Evaluations& b,
                  float tolerance);

// For a trained net, under each instruction set that has integer kernels.
void expect_integers_agree(const Game& game, const Net& net);

// Arbitrary answers that depend on the position alone.
class HashEvaluator final : public Evaluator {
 public:
  void evaluate(const PositionBatch& batch, std::span<const uint32_t> rows,
                Evaluations& out) override;
};

// The true value, and logits for the best actions, by brute force. The game must outlive it.
class PerfectEvaluator final : public Evaluator {
 public:
  explicit PerfectEvaluator(const Game& game) : game_(&game) {}
  void evaluate(const PositionBatch& batch, std::span<const uint32_t> rows,
                Evaluations& out) override;

 private:
  const Game* game_;
};

std::shared_ptr<const Game> tested_game(const std::string& name);

// Its tests run once for each built-in game.
class EveryGame : public testing::TestWithParam<std::string> {
 protected:
  std::shared_ptr<const Game> game = tested_game(GetParam());
  GameInfo info = game->info();
};

// These run for some game files as well, which have no shipped model and may have no heuristic.
class AnyGame : public EveryGame {};

}  // namespace stonezero
