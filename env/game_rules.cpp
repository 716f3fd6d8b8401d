#include "env/game_rules.h"

#include <mutex>
#include <set>

#include "core/per_thread.h"
#include "env/rules/rule_book.h"

namespace stonezero {
namespace {

// A copy that lasts as long as the process.
std::string_view interned(const std::string& text) {
  static std::mutex mutex;
  static auto* const texts = new std::set<std::string>;
  const std::scoped_lock lock(mutex);
  return *texts->insert(text).first;
}

}  // namespace

GameRules::GameRules(std::shared_ptr<const RuleBook> book, const GameInfo& info)
    : book_(std::move(book)), info_(info) {
  const contract::Description& game = book_->description();
  info_.name = interned(game.name);
  info_.title = interned(game.title);
  info_.seats = game.seats;
  info_.chance = book_->has_chance();
  for (int seat = 0; seat < game.seats; ++seat) info_.players[seat] = interned(game.players[seat]);
  info_.ranks = game.ranks;
  info_.files = game.files;
  info_.hexagonal = game.cells == contract::Cells::kHexagonal;
  info_.value_scale = static_cast<float>(game.value_scale);
  info_.repeats = game.repeats;
  info_.holes = book_->geometry().holes();
  for (const contract::Kind& kind : game.kinds) {
    info_.stone_planes +=
        kind.letters.size() == 1 ? 1 : game.seats;  // a neutral kind has one letter
  }
  info_.state_bytes = static_cast<int>(book_->state_words() * sizeof(uint64_t));
}

const RuleOptions& GameRules::rules() const { return book_->options(); }

Status GameRules::status(StateRef state) const {
  Status status;
  statuses(only(state), &status);
  return status;
}

State GameRules::after(State state, Action legal_action) const {
  play(only_mutable(state), {&legal_action, 1});
  return state;
}

bool GameRules::is_legal(StateRef state, Action action) const {
  return first_illegal(only(state), &action) == 1;
}

Action GameRules::random_action(StateRef state, Random& random) const {
  Action action = 0;
  random_actions(only(state), &random, &action);
  return action;
}

std::span<const Outcome> GameRules::outcomes(StateRef state) const {
  auto& list = per_thread<std::vector<Outcome>, struct Outcomes>();
  const std::span<const abi::Move> listed = book_->outcomes(state, info_.max_legal);
  const double scale = 1 / total_weight(listed);
  list.resize(listed.size());
  std::ranges::transform(listed, list.begin(), [&](const abi::Move& each) {
    return Outcome{static_cast<Action>(info_.actions + each.kind), scale * weight_of(each)};
  });
  return list;
}

Action GameRules::outcome_at(StateRef state, double share) const {
  abi::Move outcome;
  book_->draw(only(state), &share, info_.max_legal, &outcome);
  return static_cast<Action>(info_.actions + outcome.kind);
}

State GameRules::resolved(State state, Random& random) const {
  for (size_t rolls = 0; info_.chance && status(state).chance; ++rolls) {
    if (rolls == info_.longest_game()) fail("no player ever gets to move again", state);
    state = after(state, outcome_at(state, random.fraction()));
  }
  return state;
}

Payoffs GameRules::payoffs(StateRef state) const {
  if (book_->pays_score()) return {static_cast<double>(book_->scores(state)[0])};
  return shares_of(status(state).result, info_.seats);
}

State GameRules::random_opening(State state, int actions, Random& random) const {
  for (int i = 0; i < actions; ++i) {
    const State next = after(state, random_action(state, random));
    if (status(next).over()) break;
    state = next;
  }
  return without_history(state);
}

State GameRules::random_position(Random& random) const {
  State state = initial_state();
  State chosen = state;
  for (size_t seen = 1; seen <= info_.longest_game() && !status(state).over(); ++seen) {
    if (random.below(static_cast<int>(seen)) == 0) chosen = state;
    state = after(state, random_action(state, random));
  }
  return without_history(chosen);
}

State GameRules::without_history(StateRef state) const { return book_->without_history(state); }
StateRef GameRules::bare_position(StateRef state) const { return book_->position(state); }

void GameRules::fail(const std::string& mistake, StateRef state) const {
  book_->fail(mistake, state);
}

}  // namespace stonezero
