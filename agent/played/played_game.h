// The flow of a game on the page, for the server and for a web export. Clocks, offers and storage
// are their own.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/json.h"
#include "env/game.h"

namespace stonezero {

// It never changes: each step gives a new one, which shares its positions.
class PlayedGame {
 public:
  using Seats = std::vector<int>;  // those that one person holds
  static constexpr std::string_view kByRules = "rules";

  PlayedGame(std::shared_ptr<const Game> game, const State& start);

  const Game& game() const { return *game_; }
  const State& state() const { return plies_.back()->state; }
  std::vector<std::string> moves() const;
  std::vector<int> movers() const;  // the seat that made each
  // For each: null, or an outcome's faces, which are none unless it is a roll.
  Json outcomes() const;
  Result result() const { return result_; }
  // kByRules or another cause. None while the game is open. A game can end with no result.
  const std::optional<std::string>& ending() const { return ending_; }
  bool under_way() const;  // two seats have moved

  bool is_to_move(const Seats& seats) const;
  // What their holder may ask for now, besides a move. An online game has no undo or hint, and its
  // rematch takes an offer.
  std::vector<std::string> actions(const Seats& seats, bool online) const;

  // Throws an InputError for an illegal move.
  PlayedGame played(const std::vector<std::string>& more) const;
  // With every outcome that is due. A seed gives a seat the same rolls again after an undo.
  PlayedGame rolled(uint64_t seed) const;
  // As it stood after so many moves. Throws an InputError if it has had fewer.
  PlayedGame at(int ply) const;
  // As it stood before the last move from these seats.
  PlayedGame undone(const Seats& seats) const { return at(last_move_from(seats)); }
  PlayedGame ended(Result result, std::optional<std::string> ending) const;
  // An online game that is not yet under way gets no result.
  PlayedGame lost_by(int seat, const std::string& ending, bool online) const;
  PlayedGame resigned(const Seats& seats, bool online) const;

  // With the move that led to it. In a game of chance, also the latest `rolls`, and as `moved` the
  // last move that was no outcome.
  Json position() const { return position_at(plies_.size() - 1); }
  Json positions() const;                     // the start, then one after each move
  std::optional<std::string> reason() const;  // why it ended, in a sentence
  std::string record(const std::vector<std::string>& players) const;

 private:
  struct Ply {
    State state;
    Status status;
    Action action;  // this and the next two led here
    std::string move;
    std::vector<int> dice;
  };

  int last_move_from(const Seats& seats) const;  // its ply, or -1
  int mover_at(size_t ply) const;
  Json position_at(size_t ply) const;
  void add(Action action);
  void judge();

  std::shared_ptr<const Game> game_;
  std::vector<std::shared_ptr<const Ply>> plies_;  // the start, then one after each move
  Result result_ = Result::kNone;
  std::optional<std::string> ending_;
};

}  // namespace stonezero
