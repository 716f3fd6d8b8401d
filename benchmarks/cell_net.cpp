// Times a cell:3x32 on positions of a game file's random games, and prints nanoseconds as JSON.
#include <deque>
#include <iostream>

#include "core/format.h"
#include "core/stopwatch.h"
#include "env/registry.h"
#include "nn/cell/float_pass.h"
#include "nn/cell/integer_trunk.h"
#include "nn/cpu/cpu_evaluator.h"
#include "nn/cpu/heads.h"

namespace stonezero {
namespace {

constexpr uint32_t kPositions = 512;

template <class Work>
double nanoseconds(const Work& work) {
  const Stopwatch clock;
  double positions = 0;
  while (clock.seconds() < 1) {
    work();
    positions += kPositions;
  }
  return 1e9 * clock.seconds() / positions;
}

PositionBatch random_positions(const Game& game) {
  Random random(1);
  States states;
  for (State state = game.initial_state(); states.size() < kPositions;) {
    states.push_back(state);
    state = game.after(state, game.random_action(state, random));
    if (game.status(state).over()) state = game.initial_state();
  }
  PositionBatch batch(game.info(), kPositions);
  game.describe(states, batch);
  return batch;
}

void report(const Game& game) {
  if (cell::current_kernels().integer_trunk == nullptr)
    throw InputError("it needs integer kernels");
  Net net = Net::random(NetShape::parse("cell:3x32", game.info()), 1);
  const PositionBatch batch = random_positions(game);
  const std::vector<uint32_t> rows = batch.all_rows();
  Evaluations out(batch);

  NumberLists features(game.info().max_features, kPositions);
  batch.list_features(rows, features);
  std::deque<CellBoard> boards;
  std::vector<cell::Position> positions;
  positions.reserve(rows.size());
  for (const uint32_t row : rows)
    positions.push_back(boards.emplace_back(net.shape).read(features[row]));
  const cell::Tensors weights =
      cell_tensors(net.specs(), [&](size_t i) { return net.tensors[i].data(); });
  CellFloatPass pass(net.shape, /*keeps_layers=*/false);
  CellIntegerTrunk trunk(net, pass.board().grid());
  const Heads heads(net);
  const double alone = nanoseconds([&] {
    for (const uint32_t& row : rows) {
      trunk.run(pass.board().grid(), positions[row], weights, pass.last_board());
      pass.heads(weights, batch.actions[row], out.logits(row));
      heads.finish(pass.summary(), 0, batch, {&row, 1}, out);
    }
  });

  const auto evaluator = make_cpu_evaluator(net, Precision::kFast);
  PositionBatch again = batch;
  const double with_inputs = nanoseconds([&] {
    game.describe(batch.states, again);
    evaluator->evaluate(again, rows, out);
  });
  std::cout << formatted(R"({{"alone": {}, "with inputs": {}}})", alone, with_inputs) << '\n';
}

}  // namespace
}  // namespace stonezero

int main(int count, char** arguments) try {
  if (count != 2) throw stonezero::InputError("usage: stonezero-cell-net GAME");
  stonezero::report(*stonezero::make_game(arguments[1]));
} catch (const std::exception& error) {
  std::cerr << "error: " << error.what() << '\n';
  return 1;
}
