#include <algorithm>

#include "nn/value_head.h"
#include "python/bindings/bindings.h"
#include "selfplay/part.h"

namespace stonezero::python {

const char* selfplay_fingerprint();  // cmake/Fingerprint.cmake writes it

namespace {

// What the sample's value would be, had it foreseen the game's end.
float outcome_of(const Game& game, const Sample& sample, const GameEnd& end, Player mover) {
  const int seats = game.info().seats;
  if (seats == 1) return end.payoff - solo_payoff(game, sample.state);
  return static_cast<float>((2 * shares_of(end.result, seats)[index(mover)]) - 1);
}

// The fields of stonezero.Samples, in order. Each row has its own symmetry.
py::tuple arrays(const Shard& shard, const GameHandle& game, const Array<uint32_t>& rows,
                 const Array<uint8_t>& symmetries, bool features) {
  const GameInfo& info = game->info();
  const py::ssize_t size = rows.size();
  auto observation =
      features ? matrix<uint8_t>(size, info.features) : observation_array(info, size);
  auto mask = matrix<bool>(size, info.actions);
  auto policy = matrix<float>(size, info.actions);
  Array<float> value(size);
  Array<float> draw(size);
  Array<float> outcome(size);
  Array<int8_t> player(size);
  Array<int64_t> action(size);
  Array<int64_t> number(size);
  const size_t kept = shares_kept(info);
  auto shares = matrix<float>(size, kept);

  States states;
  for (py::ssize_t i = 0; i < size; ++i) {
    if (i % 4096 == 0 && interrupted()) throw py::error_already_set();
    const Sample& sample = shard.samples.at(rows.at(i));
    const std::span<const Action> image = game->action_map(symmetries.at(i));
    const auto end = std::ranges::upper_bound(shard.games, rows.at(i), {}, &GameEnd::samples);
    const Status status = game->status(sample.state);
    states.push_back(sample.state);
    value.mutable_at(i) = sample.value.score;
    draw.mutable_at(i) = sample.value.draw;
    outcome.mutable_at(i) = outcome_of(*game, sample, *end, status.player);
    player.mutable_at(i) = static_cast<int8_t>(status.player);
    action.mutable_at(i) = status.chance ? -1 : image[sample.action];
    number.mutable_at(i) = end - shard.games.begin();
    if (kept > 0) std::copy_n(&shard.shares[rows.at(i) * kept], kept, shares.mutable_data(i, 0));

    float* target = policy.mutable_data(i, 0);
    std::fill_n(target, info.actions, 0.0F);
    std::fill_n(mask.mutable_data(i, 0), info.actions, false);
    if (status.chance) continue;
    // Not from the image, which has no history.
    for (const Action legal : game->legal_actions(sample.state))
      mask.mutable_at(i, image[legal]) = true;
    const float total = total_weight(shard.policy(sample));
    for (const PolicyEntry& entry : shard.policy(sample)) {
      target[image[entry.action]] = static_cast<float>(entry.weight) / total;
    }
  }
  game->transform(states, symmetries.data());
  if (features) {
    game->write_features(states, bytes_of(mask), observation.mutable_data());
  } else {
    game->observe(states, observation.mutable_data());
  }
  return py::make_tuple(observation, mask, policy, value, draw, player, action, outcome, number,
                        shares);
}

std::pair<GameHandle, Shard> opened(StoredShard stored) {
  return {GameHandle{stored.game}, std::move(stored.shard)};
}

}  // namespace

void bind_shards(py::module_& module) {
  py::class_<Shard>(module, "Shard")
      .def_static("load",
                  [](const std::string& path) {
                    return opened(loaded_interruptibly([&] { return load_shard(path); }));
                  })
      .def_static("decode",
                  [](std::string_view bytes) {
                    return opened(loaded_interruptibly([&] { return decode_shard(bytes); }));
                  })
      .def_static("join", [](const std::vector<const Shard*>& parts) { return join_shards(parts); })
      .def("save",
           [](const Shard& shard, const GameHandle& game, const std::string& path) {
             const WithoutGil unlocked;
             save_shard(*game, shard, path);
           })
      .def("encode", [](const Shard& shard,
                        const GameHandle& game) { return py::bytes(encode_shard(*game, shard)); })
      .def("__len__", [](const Shard& shard) { return shard.samples.size(); })
      .def_property_readonly("games", [](const Shard& shard) { return shard.games.size(); })
      .def("states",
           [](const Shard& shard, const Array<uint32_t>& rows) {
             States states;
             for (const uint32_t row : view(rows)) states.push_back(shard.samples.at(row).state);
             return states;
           })
      .def("arrays", arrays, py::arg("game"), py::arg("rows"), py::arg("symmetries"),
           py::arg("features") = false);

  module.attr("SELFPLAY_FINGERPRINT") = selfplay_fingerprint();
  py::class_<PartPlayer>(module, "PartPlayer")
      .def(py::init<>())
      .def("play", [](PartPlayer& player, std::string_view setup, std::string_view model,
                      std::string_view settings, int first_game, int games) {
        std::string part;
        {
          const WithoutGil unlocked;
          part = player.play(setup, model, settings, first_game, games);
        }
        return py::bytes(part);
      });
}

}  // namespace stonezero::python
