#include "train/rating/ladder.h"

#include <bit>
#include <cmath>

#include "agent/bot_names.h"
#include "agent/bots/batch_policy.h"
#include "agent/bots/built_in.h"
#include "core/json.h"
#include "core/log.h"
#include "core/ticker.h"
#include "formats/module_file.h"
#include "train/config/game_profile.h"
#include "train/run_files.h"

namespace stonezero {
namespace {

// Fixed, so that the ratings of any two runs of a game are on one scale.
constexpr int64_t kSimulations = 32;
constexpr int64_t kAlphaBetaNodes = 1000;

// Each node of `mcts` plays a game out, so a larger game gets fewer, to keep ratings quick.
int64_t baseline_nodes(const Game& game) {
  if (game.has_heuristic()) return kAlphaBetaNodes;
  constexpr double kWork = 4e6;  // for one game, in legal actions listed
  constexpr double kWorkOfAnAction = 20;
  const GameProfile profile(game);
  const double half = profile.length / 2;  // both a player's actions, and those of a playout
  const double playout = half + (profile.outcomes / 2);
  const double nodes = kWork / (half * playout * (profile.legal + kWorkOfAnAction));
  return std::bit_floor(static_cast<unsigned>(std::clamp(nodes, 32.0, 1024.0)));
}

constexpr int kFormatVersion = 1;
constexpr size_t kMaxRatingsBytes = 1 << 24;
constexpr int kAnchors = 2;
constexpr std::array kStepsBack = {1, 2, 4};
// Far below the net, an anchor still draws or wins its lucky openings. Its score then stops
// falling, and would hold every later rating down. So from this lead on it is no longer played.
constexpr double kLopsidedElo = 300;
constexpr int kFewGames = 10;
constexpr double kWidestMargin = 400;  // odds of ten to one, each way

// With little memory, so that its agents are quick to make.
Bot with_nodes(const Bot& bot, int64_t nodes) {
  const auto make_small = [bot] {
    auto agent = bot.make_agent();
    agent->limit_memory(Agent::kLeastMegabytes);
    return agent;
  };
  return with_budget({bot.name, make_small, ""}, {.nodes = nodes});
}

MatchPolicy answering(BatchPolicy policy) {
  return [policy = std::move(policy)](StateSpan states, std::span<const uint64_t> seeds) {
    const std::vector<Action> actions = policy(states, seeds);
    return std::vector<Answer>(actions.begin(), actions.end());
  };
}

MatchPolicy in_step(const std::shared_ptr<const Game>& game, const OutsideNet& net) {
  return answering([game, net](StateSpan states, std::span<const uint64_t> seeds) {
    return net.choose(game, states, seeds, {.nodes = kSimulations});
  });
}

MatchPolicy in_step(const Bot& bot, int threads) {
  return answering([agents = std::make_shared<AgentPool>(bot), threads](
                       StateSpan states, std::span<const uint64_t> seeds) {
    return agents->choose(states, seeds, {}, threads);
  });
}

std::string name_of(int iteration) { return formatted("iteration {}", iteration); }

}  // namespace

Ladder::Ladder(const std::filesystem::path& run, const Checkpoint& start, bool keep_models,
               std::shared_ptr<RemoteModule> module)
    : path_(run / kRunRatingsName),
      models_(run / kRunRatedName),
      keep_models_(keep_models),
      module_(std::move(module)),
      baseline_nodes_(baseline_nodes(*start.model.game)),
      players_{{baseline_name(*start.model.game), -1, 0, {}}, {"random", -1, 0, {}}} {
  if (!std::filesystem::exists(path_)) return;
  bool went_back = false;
  try {
    went_back = read(start.iteration);
    refit();
  } catch (const std::exception&) {
    const std::string aside = path_.string() + ".unread";
    std::filesystem::rename(path_, aside);
    warn(formatted("{} cannot be read, so the ratings begin again; it is kept as {}",
                   path_.string(), aside));
    players_.resize(kAnchors);
    matches_.clear();
    return;
  }
  if (went_back) write();  // those iterations will be trained again, into other nets
}

bool Ladder::rate(const Checkpoint& checkpoint, const Limits& limits) {
  const Stopwatch clock;
  const std::vector<int> others = opponents();
  const double seconds = limits.seconds.value_or(INFINITY);
  std::vector<Meeting> played;
  for (size_t i = 0; i < others.size(); ++i) {
    const auto left = static_cast<double>(others.size() - i);
    const double due = clock.seconds() + ((seconds - clock.seconds()) / left);
    const double latest = clock.seconds() + ((limits.patience - clock.seconds()) / left);
    std::atomic<int> games = 0;
    std::atomic<bool> stop = false;
    const Ticker timer(std::chrono::milliseconds(5), [&] {
      const double end = games < kFewGames ? std::max(due, latest) : due;
      if (*limits.interrupt || clock.seconds() >= end) stop = true;
    });
    MatchConfig config;
    config.games = limits.games;
    config.opening_moves = kAnyOpenings;  // the scale of every stored rating rests on these
    config.budget.stop = &stop;
    config.on_game = [&](const GameRecord& /*record*/) { ++games; };
    config.seed = substream(substream(checkpoint.seed, checkpoint.iteration), i);
    config.threads = limits.threads;
    const auto match = play(checkpoint, others[i], config);
    if (!limits.seconds && *limits.interrupt) return false;
    if (!match || match->games() == 0) continue;
    played.push_back({{static_cast<int>(players_.size()), others[i], match->head_to_head()},
                      match->wins,
                      match->draws,
                      match->losses});
  }
  if (!played.empty()) {
    players_.push_back(
        {name_of(checkpoint.iteration), checkpoint.iteration, checkpoint.seconds, {}});
    matches_.insert(matches_.end(), played.begin(), played.end());
    refit();
    write_file_atomically(models_.new_path(checkpoint.iteration), checkpoint.model_file());
    const auto oldest = std::max<int64_t>(kAnchors, std::ssize(players_) - kStepsBack.back());
    models_.keep(keep_models_ ? 0 : players_[oldest].iteration, checkpoint.iteration + 1);
  }
  seconds_spent_ += clock.seconds();
  if (!played.empty()) write();
  return !played.empty();
}

bool Ladder::anchored() const {
  return std::ranges::any_of(matches_,
                             [](const Meeting& match) { return match.pairing.second == 0; });
}

std::optional<EloEstimate> Ladder::latest() const {
  return players_.size() > kAnchors ? std::optional(players_.back().rating) : std::nullopt;
}

std::optional<EloEstimate> Ladder::telling() const {
  const auto rating = latest();
  return rating && rating->margin < kWidestMargin ? rating : std::nullopt;
}

std::vector<int> Ladder::opponents() const {
  std::vector<int> found;
  for (const int back : kStepsBack) {
    const int place = static_cast<int>(players_.size()) - back;
    if (place >= kAnchors && exists(models_.path(players_[place].iteration)))
      found.push_back(place);
  }
  // The baseline comes last, to get the time that the others leave: it holds the scale in place.
  const EloEstimate& last = players_.back().rating;
  for (const int place : {1, 0}) {
    const bool beaten = last.elo - last.margin - players_[place].rating.elo > kLopsidedElo;
    if (!beaten || (place == 0 && found.empty())) found.push_back(place);
  }
  return found;
}

// A module is worth calling only in batches, so its games are played in step.
std::optional<MatchResult> Ladder::play(const Checkpoint& checkpoint, int place,
                                        const MatchConfig& config) const {
  const auto& game = checkpoint.model.game;
  const auto bot_of = [&](const Model& model) {
    return with_nodes(net_bot(game, model.net, ""), kSimulations);
  };
  Bot opponent;
  std::optional<OutsideNet> rival;
  try {
    const std::filesystem::path file = models_.path(players_[place].iteration);
    if (place < kAnchors) {
      opponent = with_nodes(load_bot(game, players_[place].name), baseline_nodes_);
    } else if (module_) {
      rival = module_->rival(read_file(file, kMaxModuleBytes));
    } else {
      opponent = bot_of(load_model(file, *game));
    }
  } catch (const InputError&) {
    return std::nullopt;  // the others will do
  }
  if (!module_) return play_match(*game, bot_of(checkpoint.model), opponent, config);
  return play_batch_match(*game,
                          {in_step(game, module_->net()),
                           rival ? in_step(game, *rival) : in_step(opponent, config.threads)},
                          config);
}

void Ladder::refit() {
  std::vector<Pairing> pairings;
  pairings.reserve(matches_.size());
  for (const Meeting& match : matches_) pairings.push_back(match.pairing);
  const auto estimates = fit_elo(static_cast<int>(players_.size()), pairings);
  for (size_t i = 0; i < players_.size(); ++i) players_[i].rating = estimates[i];
}

bool Ladder::read(int iteration) {
  const Json file = Json::parse(read_file(path_, kMaxRatingsBytes));
  if (file.at("format_version") != kFormatVersion) throw InputError("it is of another version");
  file.at("seconds_spent").get_to(seconds_spent_);
  for (const auto& player : file.at("checkpoints")) {
    const int number = count_of(player.at("iteration"));
    if (number <= iteration)
      players_.push_back({name_of(number), number, player.at("seconds"), {}});
  }
  const auto place_of = [&](const std::string& name) {
    return static_cast<int>(std::ranges::find(players_, name, &Entrant::name) - players_.begin());
  };
  for (const auto& entry : file.at("matches")) {
    Meeting match = {{place_of(entry.at("player")), place_of(entry.at("opponent")), {}},
                     count_of(entry.at("wins")),
                     count_of(entry.at("draws")),
                     count_of(entry.at("losses"))};
    entry.at("score").get_to(match.pairing.rating.score);
    entry.at("sample_size").get_to(match.pairing.rating.sample_size);
    if (std::max(match.pairing.first, match.pairing.second) < std::ssize(players_)) {
      matches_.push_back(match);
    }
  }
  return players_.size() - kAnchors < file.at("checkpoints").size();
}

void Ladder::write() const {
  Json file = {{"format_version", kFormatVersion},
               {"simulations", kSimulations},
               {players_[0].name + "_nodes", baseline_nodes_},
               {"seconds_spent", seconds_spent_},
               {"anchors", Json::array()},
               {"checkpoints", Json::array()},
               {"matches", Json::array()}};
  for (const Entrant& player : players_) {
    Json entry = {
        {"name", player.name}, {"elo", player.rating.elo}, {"margin", player.rating.margin}};
    if (player.iteration >= 0)
      entry.update({{"iteration", player.iteration}, {"seconds", player.seconds}});
    file[player.iteration < 0 ? "anchors" : "checkpoints"].push_back(entry);
  }
  for (const auto& [pairing, wins, draws, losses] : matches_) {
    file["matches"].push_back({{"player", players_[pairing.first].name},
                               {"opponent", players_[pairing.second].name},
                               {"wins", wins},
                               {"draws", draws},
                               {"losses", losses},
                               {"score", pairing.rating.score},
                               {"sample_size", pairing.rating.sample_size}});
  }
  write_file_atomically(path_, file.dump(1) + "\n");
}

}  // namespace stonezero
