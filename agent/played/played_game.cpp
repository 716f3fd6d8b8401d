#include "agent/played/played_game.h"

#include <algorithm>

#include "agent/arena/game_record.h"
#include "agent/view_json.h"

namespace stonezero {

PlayedGame::PlayedGame(std::shared_ptr<const Game> game, const State& start)
    : game_(std::move(game)),
      plies_{std::make_shared<Ply>(Ply{start, index(game_->status(start).player), 0, ""})} {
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

std::vector<int> PlayedGame::movers() const {
  std::vector<int> all;
  for (const auto& ply : std::span(plies_).first(plies_.size() - 1)) all.push_back(ply->mover);
  return all;
}

bool PlayedGame::under_way() const { return last_move_from({1 - plies_[0]->mover}) >= 0; }

int PlayedGame::last_move_from(const Seats& seats) const {
  int ply = static_cast<int>(plies_.size()) - 2;
  while (ply >= 0 && std::ranges::count(seats, plies_[ply]->mover) == 0) --ply;
  return ply;
}

bool PlayedGame::is_to_move(const Seats& seats) const {
  return !ending_ && std::ranges::count(seats, plies_.back()->mover) > 0;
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

PlayedGame PlayedGame::played(const std::vector<std::string>& more) const {
  PlayedGame next = *this;
  for (const std::string& move : more) {
    const Action action = game_->parse_move(next.state(), move);
    const State after = game_->after(next.state(), action);
    next.plies_.push_back(
        std::make_shared<Ply>(Ply{after, index(game_->status(after).player), action,
                                  game_->move_text(next.state(), action)}));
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
  const Result loss = win_for(other(static_cast<Player>(seat)));
  return ended(online && !under_way() ? Result::kNone : loss, ending);
}

PlayedGame PlayedGame::resigned(const Seats& seats, bool online) const {
  return lost_by(is_to_move(seats) ? plies_.back()->mover : seats.at(0), "resignation", online);
}

Json PlayedGame::position() const {
  if (plies_.size() == 1) return position_json(*game_, state());
  return position_json_after(*game_, plies_[plies_.size() - 2]->state, plies_.back()->action);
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
  if (result_ == Result::kDraw) {
    if (cause == "agreement") return "The players agreed to it.";
  } else {
    const std::string_view loser = game_->info().players[result_ == Result::kFirstWins ? 1 : 0];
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
