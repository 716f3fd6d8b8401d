#include "train/auto_net.h"

#include "core/error.h"
#include "nn/net_shape.h"
#include "train/game_profile.h"

namespace stonezero {
namespace {

// In minutes of one core. A larger net learns more from each game and plays fewer, which costs most
// in a short run.
constexpr double kRepaysPatterns = 8;
constexpr double kRepaysWidth = 60;
constexpr double kSimulationsInAMinute = 3e7;

double core_minutes(const TrainConfig& config, const GameProfile& profile) {
  if (config.iterations == 0) return config.minutes * cores_used(config);
  const double games = static_cast<double>(config.iterations) * config.selfplay.games;
  return games * profile.length * config.selfplay.simulations / kSimulationsInAMinute;
}

}  // namespace

bool is_auto_net(std::string_view text) { return lower(trim(text)) == kAutoNet; }

std::string auto_net(const Game& game, const TrainConfig& config) {
  const GameInfo& info = game.info();
  const GameProfile profile(game);
  const double budget = core_minutes(config, profile);
  const int scale = budget < kRepaysWidth ? 1 : 2;

  // Every step updates the whole first layer and policy head, so very large ones are narrower.
  const int first = scale * (info.features > 8192 ? 128 : 256);
  int last = profile.legal > 64 ? 128 : 64 * scale;
  if (info.actions > 8192) last = info.actions > 32'768 ? 32 : 64;
  std::string plain = formatted("mlp:{}-{}", first, last);
  if (budget < kRepaysPatterns) return plain;

  // On a board that fills up, a stone's nearest neighbours say less than a whole line does.
  const char* patterns = profile.fullest > 0.5 ? "lines" : "pairs";
  try {
    return NetShape::parse(formatted("{}+{}{}", plain, patterns, 64 * scale), info).text();
  } catch (const InputError&) {
    return plain;  // the board has none, or too many
  }
}

}  // namespace stonezero
