#include <bit>

#include "agent/versus.h"
#include "env/batch_env.h"
#include "python/bindings/policy.h"

namespace stonezero::python {
namespace {

// The arrays of a step, in the order of StepOutput.
using Outputs = std::tuple<Array<uint8_t>, Array<bool>, Array<int8_t>, Array<float>, Array<bool>,
                           Array<uint8_t>>;

template <class To, class T>
std::span<To> writable(Array<T>& array) {
  return {reinterpret_cast<To*>(array.mutable_data()), static_cast<size_t>(array.size())};
}

StepOutput step_output(Outputs& arrays) {
  auto& [observation, mask, player, reward, terminated, final_observation] = arrays;
  return {writable<uint8_t>(observation), writable<uint8_t>(mask),
          writable<int8_t>(player),       writable<float>(reward),
          writable<uint8_t>(terminated),  writable<uint8_t>(final_observation)};
}

// The caller lets in one thread at a time.
void bind_batch_env(py::module_& module) {
  module.attr("MAX_ENVS") = BatchEnv::kMaxGames;
  py::class_<BatchEnv>(module, "BatchEnv")
      .def(py::init([](const GameHandle& game, int games, uint64_t seed, int threads) {
        return std::make_unique<BatchEnv>(game.game, games, seed, threads);
      }))
      .def("seed", &BatchEnv::seed)
      .def("states",
           [](const BatchEnv& env) { return States(env.states().begin(), env.states().end()); })
      .def("reset",
           [](BatchEnv& env, const States& starts, Outputs arrays) {
             const StepOutput out = step_output(arrays);
             const py::gil_scoped_release unlocked;
             env.reset(out, starts);
           })
      .def("step",
           [](BatchEnv& env, const Array<Action>& actions, Outputs arrays) {
             const StepOutput out = step_output(arrays);
             const py::gil_scoped_release unlocked;
             env.step(view(actions), out);
           })
      .def("random_actions", [](BatchEnv& env) {
        Array<Action> actions(std::ssize(env.states()));
        const std::span<Action> out = writable<Action>(actions);
        {
          const py::gil_scoped_release unlocked;
          env.random_actions(out);
        }
        return actions;
      });
}

template <class T, class Field>
Array<T> column(const Versus& games, std::span<const uint32_t> rows, Field Episode::* field) {
  Array<T> array(std::ssize(rows));
  T* out = array.mutable_data();
  for (const uint32_t row : rows) *out++ = static_cast<T>(games.episodes()[row].*field);
  return array;
}

py::tuple observe(const Versus& games, const Array<uint32_t>& array) {
  const std::span<const uint32_t> rows = view(array);
  auto planes = observation_array(games.game().info(), rows.size());
  auto masks = matrix<bool>(rows.size(), games.game().info().actions);
  {
    const std::array out = {planes.mutable_data(), bytes_of(masks)};
    const py::gil_scoped_release unlocked;
    games.observe(rows, out[0], out[1]);
  }
  return py::make_tuple(planes, masks, column<int64_t>(games, rows, &Episode::seat),
                        column<double>(games, rows, &Episode::reward),
                        column<bool>(games, rows, &Episode::terminated),
                        column<bool>(games, rows, &Episode::truncated),
                        column<bool>(games, rows, &Episode::illegal));
}

// An episode in a pickle: plain values, free of any layout in memory.
using SavedEpisode = std::tuple<std::string, uint64_t, int64_t, int, int8_t, bool, bool, bool>;

std::vector<SavedEpisode> save(const Versus& games) {
  std::vector<SavedEpisode> saved;
  for (const Episode& e : games.episodes()) {
    saved.emplace_back(games.game().text(e.state), std::bit_cast<uint64_t>(e.random), e.steps,
                       index(e.seat), e.reward, e.terminated, e.truncated, e.illegal);
  }
  return saved;
}

void restore(Versus& games, const std::vector<SavedEpisode>& saved) {
  for (size_t row = 0; row < games.episodes().size(); ++row) {
    const auto& [text, random, steps, seat, reward, terminated, truncated, illegal] = saved.at(row);
    games.episodes()[row] = {games.game().parse(text),
                             std::bit_cast<Random>(random),
                             steps,
                             static_cast<Player>(seat),
                             reward,
                             terminated,
                             truncated,
                             illegal};
  }
}

Versus new_versus(const GameHandle& game, size_t games, std::optional<int> seat, int opening_moves,
                  int64_t max_steps, bool illegal_loses) {
  VersusConfig config = {std::nullopt, opening_moves, max_steps, illegal_loses};
  if (seat) config.seat = static_cast<Player>(*seat);
  return {game.game, config, std::vector(games, Episode{game->initial_state(), Random()})};
}

void bind_versus(py::module_& module) {
  py::class_<Versus>(module, "Versus")
      .def(py::init(&new_versus))
      .def("copy", [](const Versus& games) { return games; })
      .def("save", save)
      .def("restore", restore)
      .def("observe", observe)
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
           [](Versus& games, const Array<uint32_t>& rows, const States& starts,
              const py::function& opponent) {
             const py::gil_scoped_release unlocked;
             games.reset(view(rows), starts, batch_policy(opponent));
           })
      .def("step", [](Versus& games, const Array<Action>& actions, const py::function& opponent) {
        const py::gil_scoped_release unlocked;
        games.step(view(actions), batch_policy(opponent));
      });
}

}  // namespace

void bind_environments(py::module_& module) {
  bind_batch_env(module);
  bind_versus(module);
}

}  // namespace stonezero::python
