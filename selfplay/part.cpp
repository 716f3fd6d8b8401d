#include "selfplay/part.h"

#include <nlohmann/json.hpp>

#include "core/error.h"
#include "core/os/files.h"
#include "env/registry.h"
#include "nn/cpu/cpu_evaluator.h"

namespace stonezero {
namespace {

constexpr size_t kMaxLibraryBytes = size_t{256} << 20;

// The library comes from the run's own client, which can run any code on its workers anyway.
std::shared_ptr<const Game> sent_game(const GameId& id, std::string_view library) {
  if (library.empty()) return find_game(id);
  std::shared_ptr<const Game> game;
  try {
    game = load_game_library(library, id.rules);
  } catch (const Error& error) {
    throw InputError(
        "it cannot load the compiled game {} ({}); a worker needs the same kind of system and "
        "processor as the run, and a cache folder that it can write to",
        id.name, error.what());
  }
  if (game->fingerprint() == id.fingerprint) return game;
  throw InputError(
      "the game {} plays otherwise there: its fingerprint is {}, and the run's is {}; its rules "
      "must depend on nothing but the position and the options",
      id.name, game->fingerprint(), id.fingerprint);
}

}  // namespace

// The rest is counted from the games themselves.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SelfPlayStats, simulations, evaluations, cache_hits, seconds)

// A line of JSON, then the library.
std::string part_setup(const SelfPlayPlan& plan) {
  const Game& game = *plan.game;
  std::vector<std::string> positions;
  if (plan.config.positions) {
    for (const StateRef state : *plan.config.positions) positions.push_back(game.text(state));
  }
  const nlohmann::json header = {{"game", game.info().name},
                                 {"rules", rules_text(game.rules())},
                                 {"fingerprint", game.fingerprint()},
                                 {"edition", game.edition().text()},
                                 {"positions", positions}};
  return header.dump() + "\n" +
         (game.library().empty() ? "" : read_file(game.library(), kMaxLibraryBytes));
}

std::string part_settings(const SelfPlayPlan& plan, int64_t number) {
  nlohmann::json fields = {{"seed", plan.shard_seed(number)}};
  SelfPlayConfig config = plan.config;
  for (const Setting& row : selfplay_settings(config)) {
    fields[row.name] = nlohmann::json::parse(row.text());  // a whole number stays one
  }
  return fields.dump();
}

void PartPlayer::set_up(std::string_view setup) {
  setup_bytes_.clear();
  model_bytes_.clear();
  cache_.reset();
  const size_t end = setup.find('\n');
  const auto header = nlohmann::json::parse(setup.substr(0, end));
  game_ =
      sent_game({header.at("game"), parse_rules(header.at("rules").get<std::string>()),
                 header.at("fingerprint"), Edition::parse(header.at("edition").get<std::string>())},
                setup.substr(end + 1));
  States positions;
  for (const auto& text : header.at("positions")) {
    positions.push_back(game_->parse(text.get<std::string>()));
  }
  positions_ = positions.empty() ? nullptr : std::make_shared<States>(std::move(positions));
  setup_bytes_ = setup;
}

// A part is a line of statistics, then a shard file.
std::string PartPlayer::play(std::string_view setup, std::string_view model,
                             std::string_view settings, int first_game, int games) {
  if (setup != setup_bytes_) set_up(setup);
  const auto fields = nlohmann::json::parse(settings);
  SelfPlayConfig config;
  for (const Setting& row : selfplay_settings(config)) row.set_number(fields.at(row.name));
  config.positions = positions_;
  config.first_game = first_game;
  config.games = games;

  if (!cache_ || config.cache_mb != cache_mb_) cache_.emplace(game_->info(), config.cache_mb);
  cache_mb_ = config.cache_mb;
  if (model != model_bytes_) {
    net_ = decode_model_for(model, *game_).net;
    model_bytes_ = model;
    cache_->clear();
  }

  ThreadPool pool(1);
  const std::atomic<bool> never = false;
  const Shard shard = play_shard(*game_, config, fields.at("seed").get<uint64_t>(),
                                 {&pool, cpu_evaluators(net_), &*cache_, &never});
  return nlohmann::json(shard.stats).dump() + "\n" + encode_shard(*game_, shard);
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
