#include "agent/rl/versus.h"

#include <bit>

#include "python/bindings/bindings.h"

namespace stonezero::python {
namespace {

template <class T, class Field>
Array<T> column(const Versus& games, std::span<const uint32_t> rows, Field Episode::* field) {
  Array<T> array(std::ssize(rows));
  T* out = array.mutable_data();
  for (const uint32_t row : rows) *out++ = static_cast<T>(games.episodes()[row].*field);
  return array;
}

py::tuple observe(const Versus& games, const Array<uint32_t>& array, bool features) {
  const std::span<const uint32_t> rows = view(array);
  const GameInfo& info = games.game().info();
  auto inputs =
      features ? matrix<uint8_t>(rows.size(), info.features) : observation_array(info, rows.size());
  auto masks = matrix<bool>(rows.size(), info.actions);
  {
    const std::array out = {inputs.mutable_data(), bytes_of(masks)};
    const WithoutGil unlocked;
    if (features) {
      games.write_features(rows, out[0], out[1]);
    } else {
      games.observe(rows, out[0], out[1]);
    }
  }
  return py::make_tuple(inputs, masks, column<int64_t>(games, rows, &Episode::seat),
                        column<double>(games, rows, &Episode::reward),
                        column<bool>(games, rows, &Episode::terminated),
                        column<bool>(games, rows, &Episode::truncated),
                        column<bool>(games, rows, &Episode::illegal),
                        column<int64_t>(games, rows, &Episode::opponent));
}

// An episode in a pickle: plain values, free of any layout in memory.
using SavedEpisode = std::tuple<std::string, uint64_t, int64_t, int, float, bool, bool, bool>;

std::vector<SavedEpisode> save(const Versus& games) {
  std::vector<SavedEpisode> saved;
  for (const Episode& e : games.episodes()) {
    saved.emplace_back(games.game().text_with_history(e.state), std::bit_cast<uint64_t>(e.random),
                       e.steps, index(e.seat), e.reward, e.terminated, e.truncated, e.illegal);
  }
  return saved;
}

// `opponents` has a place in the pool for each episode.
void restore(Versus& games, const std::vector<SavedEpisode>& saved,
             const std::vector<uint32_t>& opponents) {
  for (size_t row = 0; row < games.episodes().size(); ++row) {
    const auto& [text, random, steps, seat, reward, terminated, truncated, illegal] = saved.at(row);
    games.episodes()[row] = {games.game().parse(text),
                             std::bit_cast<Random>(random),
                             steps,
                             static_cast<Player>(seat),
                             reward,
                             terminated,
                             truncated,
                             illegal,
                             opponents.at(row)};
  }
}

// `function(states, seeds)` gives the actions. The policy takes the GIL when called, and must not
// outlive the function.
BatchPolicy batch_policy(py::handle function) {
  return [function](StateSpan states, std::span<const uint64_t> seeds) {
    const WithGil locked;
    const auto arguments = py::make_tuple(States(states), to_array(seeds));
    const auto actions = call_python(function, arguments).cast<Array<Action>>();
    if (actions.size() != static_cast<py::ssize_t>(states.size()))
      throw RunError("a policy must answer every state");
    return std::vector(view(actions).begin(), view(actions).end());
  };
}

std::vector<BatchPolicy> policies(const std::vector<py::function>& functions) {
  std::vector<BatchPolicy> pool(functions.size());
  std::ranges::transform(functions, pool.begin(), batch_policy);
  return pool;
}

Versus new_versus(const GameHandle& game, size_t games, std::optional<int> seat, int opening_moves,
                  int64_t max_steps, bool illegal_loses) {
  VersusConfig config = {std::nullopt, opening_moves, max_steps, illegal_loses};
  if (seat) config.seat = static_cast<Player>(*seat);
  return {game.game, config, std::vector(games, Episode{game->initial_state(), Random()})};
}

}  // namespace

void bind_versus(py::module_& module) {
  py::class_<Versus>(module, "Versus")
      .def(py::init(&new_versus))
      .def("copy", [](const Versus& games) { return games; })
      .def("save", save)
      .def("restore", restore)
      .def("observe", observe, py::arg("rows"), py::arg("features") = false)
      .def("seed",
           [](Versus& games, const Array<uint32_t>& rows, const Array<uint64_t>& seeds) {
             for (py::ssize_t i = 0; i < rows.size(); ++i) {
               games.episodes()[rows.at(i)].random = Random(seeds.at(i));
             }
           })
      .def("states",
           [](const Versus& games) {
             States states;
             for (const Episode& episode : games.episodes()) states.push_back(episode.state);
             return states;
           })
      .def("ended",
           [](const Versus& games) {
             std::vector<uint32_t> rows;
             for (uint32_t row = 0; row < games.episodes().size(); ++row) {
               if (games.episodes()[row].ended()) rows.push_back(row);
             }
             return to_array<uint32_t>(rows);
           })
      .def("reset",
           [](Versus& games, const Array<uint32_t>& rows, const StateBytes& starts,
              const std::vector<py::function>& pool) {
             const WithoutGil unlocked;
             games.reset(view(rows), starts.of(games.game()), policies(pool));
           })
      .def("step",
           [](Versus& games, const Array<Action>& actions, const std::vector<py::function>& pool) {
             const WithoutGil unlocked;
             games.step(view(actions), policies(pool));
           });
}

}  // namespace stonezero::python
