#include "tests/support/support.h"

#include <unistd.h>

#include <algorithm>
#include <valarray>

#include "core/isa.h"
#include "nn/cpu/cpu_evaluator.h"
#include "nn/kernels/kernels.h"

namespace stonezero {

std::filesystem::path source_path(const std::string& relative) {
  return std::filesystem::path(STONEZERO_SOURCE) / relative;
}

std::shared_ptr<const Game> example_game(const std::string& name, const RuleOptions& rules) {
  setenv("STONEZERO_CACHE_DIR", STONEZERO_GAME_CACHE, 0);
  const auto example = source_path("examples/games/" + name + ".cpp");
  const auto path = exists(example) ? example : source_path("tests/data/games/" + name + ".cpp");
  return make_game(path.string(), rules);
}

std::shared_ptr<const Game> tested_game(const std::string& name) {
  if (name == "hex") return example_game(name, {{"size", "5"}});
  return name == "assorted" ? example_game(name) : make_game(name);
}

TemporaryFolder::TemporaryFolder() {
  std::string name = std::filesystem::temp_directory_path() / "stonezero-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw RunError("cannot make {}", name);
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

States random_states(const Game& game, size_t count, uint64_t seed) {
  Random random(seed);
  States states;
  for (bool set_up = false; states.size() < count; set_up = !set_up) {
    State state = set_up ? game.random_setup(random) : game.initial_state();
    while (!game.status(state).over()) {
      states.push_back(state);
      state = game.after(state, game.random_action(state, random));
    }
  }
  states.truncate(count);
  return states;
}

States small_endings(const Game& game, size_t count) {
  const auto small = [&](const State& state) {
    uint64_t lines = 1;
    for (int depth = 1; lines > 0 && lines < 500; ++depth) lines = game.perft(state, depth);
    return lines == 0;
  };
  Random random(1);
  States states;
  while (states.size() < count) {
    State state = game.initial_state();
    while (!small(state)) state = game.after(state, game.random_action(state, random));
    if (game.perft(state, 3) > 0) states.push_back(state);
  }
  return states;
}

States late_positions(const Game& game, int games) {
  States states;
  Random random(1);
  for (int number = 0; number < games; ++number) {
    std::vector<State> line = {game.random_setup(random)};
    while (!game.status(line.back()).over()) {
      line.push_back(game.after(line.back(), game.random_action(line.back(), random)));
    }
    line.pop_back();
    for (const State& state : std::span(line).last(std::min<size_t>(line.size(), 6))) {
      states.push_back(state);
    }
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
  return game.parse(formatted("{} {}", join(ranks, "/"), fields[1]));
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

int win_distance(const Game& game, const State& state, Player winner, int longest) {
  const Status status = game.status(state);
  if (status.over() && status.result == win_for(winner)) return 0;
  if (status.over() || longest == 0) return 100;
  std::vector<int> distances;
  for (const Action action : game.legal_actions(state)) {
    distances.push_back(1 + win_distance(game, game.after(state, action), winner, longest - 1));
  }
  return status.player == winner ? std::ranges::min(distances) : std::ranges::max(distances);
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

PositionBatch described(const Game& game, StateSpan states) {
  PositionBatch batch(game.info(), states.size());
  game.describe(states, batch);
  return batch;
}

std::vector<Feature> features_of(const PositionBatch& batch, uint32_t row) {
  NumberLists lists(1 << 15, 1);  // more than any game has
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

void expect_integers_agree(const Game& game, const Net& net) {
  constexpr size_t kRows = 2000;
  const PositionBatch batch = described(game, random_states(game, kRows));
  const auto softmax = [&](const Evaluations& answers, size_t row) {
    const std::valarray<float> logits(answers.logits(row), batch.actions.counts[row]);
    const std::valarray<float> odds = std::exp(logits - logits.max());
    return std::valarray<float>(odds / odds.sum());
  };
  const Evaluations floats = make_cpu_evaluator(net, Precision::kFloat)->evaluate_all(batch);
  for_each_isa([&] {
    if (current_kernels().integer == nullptr) return;
    const Evaluations bytes = make_cpu_evaluator(net, Precision::kFast)->evaluate_all(batch);
    std::valarray<float> value_errors(kRows);
    std::valarray<float> policy_errors(kRows);  // total variation distance
    for (size_t row = 0; row < kRows; ++row) {
      value_errors[row] = std::abs(bytes.values[row].score - floats.values[row].score);
      policy_errors[row] = std::abs(softmax(bytes, row) - softmax(floats, row)).sum() / 2;
    }
    EXPECT_GT(value_errors.sum(), 0) << "both were floats";
    EXPECT_LT(value_errors.sum() / kRows, 0.012);
    EXPECT_LT(value_errors.max(), 0.25);
    EXPECT_LT(policy_errors.sum() / kRows, 0.012);
    EXPECT_LT(policy_errors.max(), 0.2);
  });
}

void PerfectEvaluator::evaluate(const PositionBatch& batch, std::span<const uint32_t> rows,
                                Evaluations& out) {
  for (const uint32_t row : rows) {
    std::ranges::transform(batch.actions[row], out.logits(row), [&](Action action) {
      return 20 * brute_force(*game_, batch.states[row], action);
    });
    const auto truth = static_cast<float>(brute_force(*game_, batch.states[row]));
    out.values[row] = {truth, 1 - std::abs(truth)};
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
