#include "train/config/edited_game.h"

#include <cmath>

#include "core/log.h"
#include "core/os/files.h"
#include "formats/stored_file.h"
#include "selfplay/shard_file.h"

namespace stonezero {
namespace {

constexpr double kRounding = 0.01;

// An older shard holds no results, but a game's last value target is within reach of its result.
bool ended_alike(const Game& game, const SelfPlayConfig& config, const Sample& last,
                 Result result) {
  const double reach = (2 * (1 - config.value_lambda)) + kRounding +
                       (result == Result::kDraw ? config.draw_margin : 0);
  return std::abs(last.value.score -
                  static_cast<double>(reward(result, game.status(last.state).player))) <= reach;
}

// Empty for a damaged file, which says nothing of the edit. Resuming deals with it.
std::string whole_file(const std::filesystem::path& path) try {
  std::string bytes = read_file(path, kMaxShardBytes);
  TensorFile file = read_safetensors(bytes);
  if (file.metadata["checksum"] != stored_checksum(file)) bytes.clear();
  return bytes;
} catch (const InputError&) {
  return "";
}

// Gives their number. Throws an InputError if one goes otherwise.
size_t replay_games(const std::filesystem::path& run, const Game& game,
                    const SelfPlayConfig& config) {
  size_t games = 0;
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(run / kRunShardsName, absent)) {
    const std::string bytes = whole_file(entry);
    if (bytes.empty()) continue;
    const Shard shard = decode_shard_for(bytes, game).shard;
    for (const GameEnd& end : shard.games) {
      const Sample& last = shard.samples[end.samples - 1];
      if (!game.info().is_duel() || ended_alike(game, config, last, end.result)) continue;
      throw InputError("the move {} at position {} has another result",
                       game.move_text(last.state, last.action), game.text(last.state));
    }
    games += shard.games.size();
  }
  return games;
}

}  // namespace

void check_edit(const std::filesystem::path& run, const GameId& stored,
                const SelfPlayConfig& selfplay, const Game& game, const std::string& file) {
  const Edit edit = game.edit_since(stored);
  if (!edit.code && !stored.edition.code.empty()) return;
  std::string cause;
  try {
    const auto now = game.with_rules(stored.rules);
    if (!edit.rules && !edit.notation && !edit.inputs) {
      const size_t games = replay_games(run, *now, selfplay);
      if (edit.code)
        warn(formatted("{} since {} was trained; its {} stored games go as they did, so it goes on",
                       edit.text(stored.name), run.string(), games));
      return;
    }
  } catch (const InputError& error) {
    cause = formatted(" ({})", error.what());
  }
  if (edit.inputs) {
    throw InputError(
        "the net's inputs in {} have been edited since {} was trained, so its weights "
        "do not fit them; start a new run",
        file, run.string());
  }
  throw InputError(
      "the {} in {} {} been edited since {} was trained{}, so that run cannot go on; in place of "
      "--resume, --from {} starts a new run from its weights",
      edit.notation && !edit.rules ? "notation" : "rules", file,
      edit.notation && !edit.rules ? "has" : "have", run.string(), cause, run.string());
}

}  // namespace stonezero
