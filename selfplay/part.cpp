#include "selfplay/part.h"

#include <nlohmann/json.hpp>

#include "core/error.h"
#include "nn/cpu/cpu_evaluator.h"

namespace stonezero {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SelfPlayConfig, simulations, root_moves, opening_moves,
                                   setup_share, draw_margin, value_lambda, prior_temperature,
                                   value_range)
// The rest is counted from the games themselves.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SelfPlayStats, simulations, evaluations, cache_hits, seconds)

std::string part_settings(const SelfPlayPlan& plan, int64_t number) {
  return nlohmann::json{
      {"config", plan.config}, {"cache_mb", plan.cache_mb}, {"seed", plan.shard_seed(number)}}
      .dump();
}

// A part is a line of statistics, then a shard file.
std::string PartPlayer::play(std::string_view model, std::string_view settings, int first_game,
                             int games) {
  const auto fields = nlohmann::json::parse(settings);
  auto config = fields.at("config").get<SelfPlayConfig>();
  config.first_game = first_game;
  config.games = games;

  const bool new_net = model != model_bytes_;
  if (new_net) {
    model_ = decode_model(model);
    model_bytes_ = model;
  }
  const Game& game = *model_.game;
  const auto megabytes = fields.at("cache_mb").get<size_t>();
  const std::string kind = formatted("{} {}", game.info().name, megabytes);
  if (!cache_ || kind != cache_kind_) cache_.emplace(game.info(), megabytes);
  cache_kind_ = kind;
  if (new_net) cache_->clear();

  ThreadPool pool(1);
  const std::atomic<bool> never = false;
  const Shard shard = play_shard(game, config, fields.at("seed").get<uint64_t>(),
                                 {&pool, cpu_evaluators(model_.net), &*cache_, &never});
  return nlohmann::json(shard.stats).dump() + "\n" + encode_shard(game, shard);
}

StoredShard decode_part(std::string_view bytes) {
  const size_t end = bytes.find('\n');
  if (end == std::string_view::npos) throw InputError("it has no line of statistics");
  StoredShard part = decode_shard(bytes.substr(end + 1));
  try {
    part.shard.stats += nlohmann::json::parse(bytes.substr(0, end)).get<SelfPlayStats>();
  } catch (const nlohmann::json::exception&) {
    throw InputError("its statistics are damaged");
  }
  return part;
}

}  // namespace stonezero
