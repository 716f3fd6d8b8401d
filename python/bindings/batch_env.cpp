#include "env/batch/batch_env.h"

#include <bit>

#include "python/bindings/array_pool.h"

namespace stonezero::python {
namespace {

// In the order of StepOutput.
using Outputs = std::tuple<Array<uint8_t>, Array<bool>, Array<int8_t>, Array<float>, Array<bool>>;
using Shape = std::vector<py::ssize_t>;
using Integers = py::array_t<int64_t, py::array::c_style | py::array::forcecast>;

// The games as they stand, where each restarts, and each one's random stream.
using Saved = std::tuple<States, States, std::vector<uint64_t>>;

// From an array of any integer type and layout, which NumPy copies if it must.
Integers widened(py::handle actions) {
  py::handle array;
  park_if_ended([&] { array = Integers::ensure(actions).release(); });
  if (!array) throw std::bad_alloc();
  return py::reinterpret_steal<Integers>(array);
}

template <class To, class T>
std::span<To> writable(Array<T>& array) {
  return {reinterpret_cast<To*>(array.mutable_data()), static_cast<size_t>(array.size())};
}

// A step can be so short that NumPy's conversions and checks would be a third of it, so they are
// done here. The caller lets in one thread at a time.
class Environment {
 public:
  Environment(const GameHandle& game, int games, uint64_t seed, int threads, bool features)
      : game_(game),
        info_(game->info()),
        features_(features),
        env_(game.game, games, seed, threads),
        observations_(features ? Shape{games, info_.features}
                               : Shape{games, info_.planes, info_.ranks, info_.files}),
        masks_({games, info_.actions}),
        actions_(games),
        final_observation_(features ? 0 : actions_.size() * info_.observation_size()),
        payoffs_(info_.seats == 2 ? 0 : actions_.size() * info_.seats),
        movers_(games) {
    find_movers();
  }

  void seed(uint64_t seed) { env_.seed(seed); }
  States states() const { return States(env_.states()); }

  Saved save() const {
    std::vector<uint64_t> streams;
    for (const Random& random : env_.randoms()) streams.push_back(std::bit_cast<uint64_t>(random));
    return {states(), States(env_.starts()), std::move(streams)};
  }

  void restore(const StateBytes& states, const StateBytes& starts,
               const std::vector<uint64_t>& streams) {
    std::vector<Random> randoms;
    randoms.reserve(streams.size());
    for (const uint64_t stream : streams) randoms.push_back(std::bit_cast<Random>(stream));
    env_.restore(states.of(*game_), starts.of(*game_), randoms);
    find_movers();
  }

  Outputs new_arrays() {
    const auto games = std::ssize(actions_);
    return {observations_.take<uint8_t>(), masks_.take<bool>(), Array<int8_t>(games),
            Array<float>(games), Array<bool>(games)};
  }

  void reset(const StateBytes& starts, Outputs arrays) {
    const StepOutput out = output(arrays);
    const std::span<uint8_t> features = features_in(arrays);
    const WithoutGil unlocked;
    env_.reset(out, starts.of(*game_), features);
    std::ranges::copy(out.player, movers_.begin());
  }

  // Each ended game's row, as a uint32, its payoffs as floats, and its last observation, unless
  // features take the place of those. None if an action is out of range. There must be an action
  // for each game.
  std::optional<py::bytes> step(py::handle given, Outputs arrays) {
    const Integers actions = widened(given);
    const StepOutput out = output(arrays);
    const std::span<uint8_t> features = features_in(arrays);
    {
      const WithoutGil unlocked;
      if (!narrow(actions.data())) return std::nullopt;
      env_.step(actions_, out, features);
      gather_endings(out);
      std::ranges::copy(out.player, movers_.begin());
    }
    return py::bytes(endings_);
  }

  Array<int64_t> random_actions() {
    Array<int64_t> actions(std::ssize(actions_));
    int64_t* out = actions.mutable_data();
    const WithoutGil unlocked;
    env_.random_actions(actions_);
    std::ranges::copy(actions_, out);
    return actions;
  }

 private:
  StepOutput output(Outputs& arrays) {
    auto& [observation, mask, player, reward, terminated] = arrays;
    return {features_ ? std::span<uint8_t>() : writable<uint8_t>(observation),
            writable<uint8_t>(mask),
            writable<int8_t>(player),
            writable<float>(reward),
            writable<uint8_t>(terminated),
            final_observation_,
            payoffs_};
  }

  std::span<uint8_t> features_in(Outputs& arrays) const {
    return features_ ? writable<uint8_t>(std::get<0>(arrays)) : std::span<uint8_t>();
  }

  bool narrow(const int64_t* wide) {
    const uint64_t last = info_.actions - 1;
    uint64_t signs = 0;  // the top bit is set by a number below 0 or above the last
    for (Action& action : actions_) {
      const auto number = static_cast<uint64_t>(*wide++);
      signs |= number | (last - number);
      action = static_cast<Action>(number);
    }
    return signs >> 63 == 0;
  }

  void find_movers() {
    for (size_t row = 0; row < movers_.size(); ++row) {
      movers_[row] = static_cast<int8_t>(game_->status(env_.states()[row]).player);
    }
  }

  template <class T>
  void append(const T* items, size_t count) {
    endings_.append(reinterpret_cast<const char*>(items), count * sizeof(T));
  }

  void gather_endings(const StepOutput& out) {
    struct EndOfTwo {
      uint32_t row;
      std::array<float, 2> payoffs;
    };
    const size_t size = info_.observation_size();
    const std::string_view flags(reinterpret_cast<const char*>(out.terminated.data()),
                                 out.terminated.size());
    endings_.clear();
    for (size_t at = flags.find(1); at != std::string_view::npos; at = flags.find(1, at + 1)) {
      const auto row = static_cast<uint32_t>(at);
      if (payoffs_.empty()) {
        const float lead = sign(nth_player(movers_[at])) * out.reward[at];
        const EndOfTwo end = {row, {(1 + lead) / 2, (1 - lead) / 2}};
        append(&end, 1);
      } else {
        append(&row, 1);
        append(&payoffs_[at * info_.seats], info_.seats);
      }
      if (!features_) append(&final_observation_[at * size], size);
    }
  }

  GameHandle game_;
  GameInfo info_;
  bool features_;  // in place of observations
  BatchEnv env_;
  ArrayPool observations_;
  ArrayPool masks_;
  std::vector<Action> actions_;
  Buffer<uint8_t> final_observation_;
  // A built-in game writes no payoffs. Those of two players follow from the last mover's reward.
  std::vector<float> payoffs_;
  std::vector<int8_t> movers_;
  std::string endings_;
};

}  // namespace

void bind_batch_env(py::module_& module) {
  module.attr("MAX_ENVS") = BatchEnv::kMaxGames;
  py::class_<Environment>(module, "BatchEnv")
      .def(py::init<const GameHandle&, int, uint64_t, int, bool>(), py::arg("game"),
           py::arg("games"), py::arg("seed"), py::arg("threads"), py::arg("features") = false)
      .def("seed", &Environment::seed)
      .def("states", &Environment::states)
      .def("save", &Environment::save)
      .def("restore", &Environment::restore)
      .def("new_arrays", &Environment::new_arrays)
      .def("reset", &Environment::reset)
      .def("step", &Environment::step)
      .def("random_actions", &Environment::random_actions);
}

}  // namespace stonezero::python
