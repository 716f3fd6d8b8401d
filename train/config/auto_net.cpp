#include "train/config/auto_net.h"

#include "core/error.h"
#include "nn/net_shape.h"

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
bool is_module_net(std::string_view text) { return lower(trim(text)) == kModuleNet; }
bool is_cell_net(std::string_view text) { return lower(trim(text)).starts_with("cell:"); }

// It gains where a shape means the same in many places, and many of those are open to play.
bool gets_cell_net(const GameInfo& info, const GameProfile& profile, std::string_view net) {
  constexpr double kLeastLegal = 20;
  constexpr int kLeastCells = 36;
  if (!is_auto_net(net)) return is_cell_net(net);
  const ptrdiff_t cells = (ptrdiff_t{info.ranks} * info.files) - std::ssize(info.holes);
  return info.is_duel() && cells >= kLeastCells && profile.legal >= kLeastLegal;
}

// A game costs as its squares times its length.
bool repays_depth(const GameInfo& info, const GameProfile& profile, const TrainConfig& config) {
  constexpr double kLeastMinutes = 5;
  constexpr double kCostOfAMinute = 2000;
  const double cost = info.ranks * info.files * profile.length;
  return core_minutes(config, profile) >= std::max(kLeastMinutes, cost / kCostOfAMinute);
}

std::string auto_mlp(const GameInfo& info, const GameProfile& profile, const TrainConfig& config) {
  const double budget = core_minutes(config, profile);
  const int scale = budget < kRepaysWidth ? 1 : 2;
  const int narrowing = info.chance ? 2 : 1;  // dice need many games, to average out their luck
  // Every step updates the whole first layer and policy head, so very large ones are narrower.
  const int first = scale * (info.features > 8192 ? 128 : 256 / narrowing);
  int last = profile.legal > 64 ? 128 : 64 * scale / narrowing;
  if (info.actions > 8192) last = info.actions > 32'768 ? 32 : 64;
  std::string plain = formatted("mlp:{}-{}", first, last);
  // Under chance, patterns have paid only where the board fills up with tiles.
  const double least_filled = info.chance ? 0.9 : 0;
  if (budget < kRepaysPatterns || profile.fullest <= least_filled) return plain;
  // On a board that fills up, a stone's nearest neighbours say less than a whole line does.
  const char* patterns = profile.fullest > 0.5 && !info.chance ? "lines" : "pairs";
  try {
    return NetShape::parse(formatted("{}+{}{}", plain, patterns, 64 * scale), info).text();
  } catch (const InputError&) {
    return plain;  // the board has none, or too many
  }
}

}  // namespace stonezero
