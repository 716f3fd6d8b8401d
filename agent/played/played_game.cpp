#include "agent/played/played_game.h"

#include <algorithm>
#include <bit>

#include "agent/arena/game_record.h"
#include "agent/view_json.h"
#include "env/dice.h"

namespace stonezero {

PlayedGame::PlayedGame(std::shared_ptr<const Game> game, const State& start)
    : game_(std::move(game)),
      plies_{std::make_shared<Ply>(Ply{start, game_->status(start), 0, "", {}})} {
  judge();
}

void PlayedGame::judge() {
  result_ = game_->status(state()).result;
  ending_ = result_ == Result::kNone ? std::nullopt : std::optional<std::string>(kByRules);
}

std::vector<std::string> PlayedGame::moves() const {
  std::vector<std::string> all;
  for (const auto& ply : std::span(plies_).subspan(1)) all.push_back(ply->move);
  return all;
}

// A roll that opens the game is for whoever then moves.
int PlayedGame::mover_at(size_t ply) const {
  const bool opening = ply == 0 && plies_[0]->status.chance && !plies_[1]->status.chance;
  return index(plies_[opening ? 1 : ply]->status.player);
}

std::vector<int> PlayedGame::movers() const {
  std::vector<int> all(plies_.size() - 1);
  for (size_t ply = 0; ply < all.size(); ++ply) all[ply] = mover_at(ply);
  return all;
}

Json PlayedGame::outcomes() const {
  Json all = Json::array();
  for (size_t ply = 1; ply < plies_.size(); ++ply) {
    all.push_back(plies_[ply - 1]->status.chance ? Json(plies_[ply]->dice) : Json());
  }
  return all;
}

bool PlayedGame::under_way() const {
  unsigned moved = 0;
  for (size_t ply = 0; ply + 1 < plies_.size() && std::popcount(moved) < 2; ++ply) {
    if (!plies_[ply]->status.chance) moved |= 1U << mover_at(ply);
  }
  return std::popcount(moved) == 2;
}

int PlayedGame::last_move_from(const Seats& seats) const {
  int ply = static_cast<int>(plies_.size()) - 2;
  while (ply >= 0 && (plies_[ply]->status.chance || std::ranges::count(seats, mover_at(ply)) == 0))
    --ply;
  return ply;
}

bool PlayedGame::is_to_move(const Seats& seats) const {
  return !ending_ && std::ranges::count(seats, index(plies_.back()->status.player)) > 0;
}

std::vector<std::string> PlayedGame::actions(const Seats& seats, bool online) const {
  std::vector<std::string> allowed;
  if (ending_) allowed.emplace_back("review");
  if (seats.empty()) return allowed;
  const bool reopens = !ending_ || *ending_ == kByRules;
  if (!online && reopens && last_move_from(seats) >= 0) allowed.emplace_back("undo");
  if (!online && is_to_move(seats)) allowed.emplace_back("hint");
  if (!ending_) allowed.emplace_back("resign");
  if (!online && ending_) allowed.emplace_back("rematch");
  return allowed;
}

void PlayedGame::add(Action action) {
  const State after = game_->after(state(), action);
  Ply ply = {after, game_->status(after), action, game_->move_text(state(), action), {}};
  if (plies_.back()->status.chance) ply.dice = game_->path(state(), action).dice;
  plies_.push_back(std::make_shared<Ply>(std::move(ply)));
}

PlayedGame PlayedGame::played(const std::vector<std::string>& more) const {
  PlayedGame next = *this;
  for (const std::string& move : more) next.add(game_->parse_move(next.state(), move));
  next.judge();
  return next;
}

PlayedGame PlayedGame::rolled(uint64_t seed) const {
  if (ending_ || !plies_.back()->status.chance) return *this;
  PlayedGame next = *this;
  Dice dice(seed);
  for (const auto& ply : std::span(plies_).first(plies_.size() - 1)) dice.count(ply->status);
  while (next.plies_.back()->status.chance) {
    if (next.plies_.size() > game_->info().longest_game()) {
      game_->fail("one outcome follows another without end", next.state());
    }
    const Action outcome = dice.next(*game_, next.state());
    dice.count(next.plies_.back()->status);
    next.add(outcome);
  }
  next.judge();
  return next;
}

PlayedGame PlayedGame::at(int ply) const {
  if (ply < 0 || ply >= std::ssize(plies_)) throw InputError("this game has no ply {}", ply);
  PlayedGame earlier = *this;
  earlier.plies_.resize(ply + 1);
  earlier.judge();
  return earlier;
}

PlayedGame PlayedGame::ended(Result result, std::optional<std::string> ending) const {
  PlayedGame over = *this;
  over.result_ = result;
  over.ending_ = std::move(ending);
  return over;
}

PlayedGame PlayedGame::lost_by(int seat, const std::string& ending, bool online) const {
  const Result loss = loss_for(nth_player(seat), game_->info().seats);
  return ended(online && !under_way() ? Result::kNone : loss, ending);
}

PlayedGame PlayedGame::resigned(const Seats& seats, bool online) const {
  return lost_by(is_to_move(seats) ? index(plies_.back()->status.player) : seats.at(0),
                 "resignation", online);
}

Json PlayedGame::position_at(size_t ply) const {
  constexpr size_t kMostRolls = 6;
  if (ply == 0) return position_json(*game_, plies_[0]->state);
  Json json = position_json_after(*game_, plies_[ply - 1]->state, plies_[ply]->action);
  if (!game_->info().chance) return json;
  json["last"]["player"] = mover_at(ply - 1);
  const auto is_outcome = [&](size_t after) { return plies_[after - 1]->status.chance; };
  const auto path_to = [&](size_t after) {
    Json path = path_json(*game_, plies_[after - 1]->state, plies_[after]->action);
    path["player"] = mover_at(after - 1);
    return path;
  };
  size_t moved = ply;
  while (moved > 0 && is_outcome(moved)) --moved;
  json["moved"] = moved > 0 ? path_to(moved) : Json();
  size_t last = ply;
  while (last > 0 && !is_outcome(last)) --last;
  size_t first = last;
  while (first > 0 && is_outcome(first) && last - first < kMostRolls) --first;
  json["rolls"] = Json::array();
  while (first < last) json["rolls"].push_back(path_to(++first));
  return json;
}

Json PlayedGame::positions() const {
  Json all = Json::array();
  for (size_t ply = 0; ply < plies_.size(); ++ply) all.push_back(position_at(ply));
  return all;
}

std::optional<std::string> PlayedGame::reason() const {
  if (!ending_) return std::nullopt;
  const std::string& cause = *ending_;
  if (cause == kByRules) {
    const std::string own = game_->view(state()).ending;
    return own.empty() ? "The game is over." : own;
  }
  if (result_ == Result::kNone)
    return cause == "resignation" ? "It was called off." : "It was abandoned.";
  const unsigned losers = ((1U << game_->info().seats) - 1) ^ winners_of(result_);
  if (result_ == Result::kDraw) {
    if (cause == "agreement") return "The players agreed to it.";
  } else if (std::has_single_bit(losers)) {
    const std::string_view loser = game_->info().players[std::countr_zero(losers)];
    if (cause == "resignation") return formatted("{} resigned.", loser);
    if (cause == "time") return formatted("{} ran out of time.", loser);
    if (cause == "abandonment") return formatted("{} left the game.", loser);
  }
  return "The record gives the cause as: " + cause;
}

std::string PlayedGame::record(const std::vector<std::string>& players) const {
  GameRecord whole = {players, plies_[0]->state, {}, result_, "", ""};
  for (const auto& ply : std::span(plies_).subspan(1)) whole.actions.push_back(ply->action);
  if (result_ != Result::kNone && ending_ != kByRules) whole.ending = ending_.value_or("");
  return record_line(*game_, whole);
}

}  // namespace stonezero
