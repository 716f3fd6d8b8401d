#include "tests/support/support.h"

#include <unistd.h>

#include <algorithm>

#include "core/isa.h"

namespace stonezero {

std::filesystem::path source_path(const std::string& relative) {
  return std::filesystem::path(STONEZERO_SOURCE) / relative;
}

TemporaryFolder::TemporaryFolder() {
  std::string name = std::filesystem::temp_directory_path() / "stonezero-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw RunError("cannot make ", name);
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

testing::AssertionResult refuses(const std::function<void()>& work, const std::string& part) {
  try {
    work();
  } catch (const InputError& error) {
    if (std::string(error.what()).find(part) != std::string::npos)
      return testing::AssertionSuccess();
    return testing::AssertionFailure() << '"' << error.what() << "\" lacks \"" << part << '"';
  }
  return testing::AssertionFailure() << "accepted, instead of saying \"" << part << '"';
}

std::vector<State> random_states(const Game& game, size_t count, uint64_t seed) {
  Random random(seed);
  std::vector<State> states;
  for (bool set_up = false; states.size() < count; set_up = !set_up) {
    State state = set_up ? game.random_setup(random) : game.initial_state();
    while (!game.status(state).over()) {
      states.push_back(state);
      state = game.after(state, game.random_action(state, random));
    }
  }
  states.resize(count);
  return states;
}

std::vector<State> small_endings(const Game& game, size_t count) {
  const auto small = [&](const State& state) {
    uint64_t lines = 1;
    for (int depth = 1; lines > 0 && lines < 500; ++depth) lines = game.perft(state, depth);
    return lines == 0;
  };
  Random random(1);
  std::vector<State> states;
  while (states.size() < count) {
    State state = game.initial_state();
    while (!small(state)) state = game.after(state, game.random_action(state, random));
    if (game.perft(state, 3) > 0) states.push_back(state);
  }
  return states;
}

State swap_colours(const Game& game, const State& state) {
  const bool stones = game.info().name == "stones";
  const std::string_view from = stones ? "WwBb" : "RrWw";
  std::string text = game.text(state);
  for (char& letter : std::span(text.data(), text.find(' ') + 2)) {
    if (const size_t kind = from.find(letter); kind != std::string_view::npos)
      letter = from[kind ^ 2];
  }
  auto fields = words(text);
  if (!stones) {
    std::swap(fields[2], fields[3]);
    return game.parse(join(fields, " "));
  }
  auto ranks = split(fields[0], '/');
  std::ranges::reverse(ranks);
  return game.parse(concat(join(ranks, "/"), " ", fields[1]));
}

int brute_force(const Game& game, const State& state) {
  const Status status = game.status(state);
  if (status.over()) return reward(status.result, status.player);
  int best = -1;
  for (const Action action : game.legal_actions(state)) {
    if (best < 1) best = std::max(best, brute_force(game, state, action));
  }
  return best;
}

int brute_force(const Game& game, const State& state, Action action) {
  const State next = game.after(state, action);
  const bool again = game.status(next).player == game.status(state).player;
  return again ? brute_force(game, next) : -brute_force(game, next);
}

void for_each_isa(const std::function<void()>& work) {
  const Isa before = current_isa();
  for (const Isa isa : supported_isas()) {
    SCOPED_TRACE(isa_name(isa));
    use_isa(isa);
    work();
  }
  use_isa(before);
}

PositionBatch described(const Game& game, std::span<const State> states) {
  PositionBatch batch(game.info(), states.size());
  game.describe(states, batch);
  return batch;
}

std::vector<Feature> features_of(const PositionBatch& batch, uint32_t row) {
  NumberLists lists(1000, 1);
  batch.list_features({&row, 1}, lists);
  return {lists[0].begin(), lists[0].end()};
}

Evaluations evaluated_singly(Evaluator& evaluator, const PositionBatch& batch) {
  Evaluations out(batch);
  for (uint32_t row = 0; row < batch.size; ++row) evaluator.evaluate(batch, {&row, 1}, out);
  return out;
}

void expect_close(const PositionBatch& batch, const Evaluations& a, const Evaluations& b,
                  float tolerance) {
  for (size_t row = 0; row < batch.size; ++row) {
    ASSERT_NEAR(a.values[row].score, b.values[row].score, tolerance) << "row " << row;
    ASSERT_NEAR(a.values[row].draw, b.values[row].draw, tolerance) << "row " << row;
    for (size_t i = 0; i < batch.actions.counts[row]; ++i) {
      ASSERT_NEAR(a.logits(row)[i], b.logits(row)[i], tolerance) << "row " << row;
    }
  }
}

void HashEvaluator::evaluate(const PositionBatch& batch, std::span<const uint32_t> rows,
                             Evaluations& out) {
  for (const uint32_t row : rows) {
    Random random(batch.keys[row]);
    out.values[row] = {random.uniform() - 0.5F, 0.25F};
    for (size_t i = 0; i < batch.actions.counts[row]; ++i)
      out.logits(row)[i] = 4 * random.uniform();
  }
}

}  // namespace stonezero
