#include "env/game.h"

#include <algorithm>
#include <mutex>
#include <set>

#include "env/rules/notation.h"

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

Game::Game(std::shared_ptr<const RuleBook> book, const GameInfo& info)
    : book_(std::move(book)), info_(info) {
  const contract::Description& game = book_->description();
  info_.name = interned(game.name);
  info_.title = interned(game.title);
  info_.players = {interned(game.players[0]), interned(game.players[1])};
  info_.ranks = game.ranks;
  info_.files = game.files;
  info_.hexagonal = game.cells == contract::Cells::kHexagonal;
  info_.holes = book_->geometry().holes();
  for (const contract::Kind& kind : game.kinds) {
    info_.stone_planes += kind.letters.size() == 1 ? 1 : 2;  // a neutral kind has one letter
  }
  info_.state_bytes = static_cast<int>(book_->state_words() * sizeof(uint64_t));
}

const RuleOptions& Game::rules() const { return book_->options(); }
bool Game::has_heuristic() const { return book_->table().heuristic != nullptr; }

Edit Game::edit_since(const GameId& stored) const try {
  const auto now = with_rules(stored.rules);
  return Edit::between(stored.edition, now->edition(), now->fingerprint() == stored.fingerprint);
} catch (const InputError&) {
  return {.code = true, .rules = true};  // it no longer has those options
}

void Game::check_notation(const GameId& stored) const {
  if (stored.fingerprint.empty() || !edit_since(stored).notation) return;
  throw InputError(
      "the notation of {} was edited since this was stored, as by renaming a player; it needs the "
      "game file as it was",
      info_.name);
}

State Game::parse(std::string_view text) const { return parse_position(*book_, text); }
std::string Game::text(StateRef state) const { return position_text(*book_, state); }
std::string Game::move_text(StateRef state, Action action) const {
  return stonezero::move_text(*book_, state, move(state, action));
}

BoardStyle Game::style() const { return board_style(*book_, info_.drops); }
View Game::view(StateRef state) const { return view_of(*book_, state); }
MovePath Game::path(StateRef state, Action legal_action) const {
  return path_of(*book_, state, move(state, legal_action));
}

// A built-in game's symmetries are the same for both players, and the viewer's planes come first.
void Game::owners(StateRef state, Player viewer, uint8_t symmetry, int8_t* out) const {
  States image(1, state);
  transform(image, &symmetry);
  std::vector<uint8_t> planes(info_.observation_size());
  observe_as(image[0], viewer, planes.data());
  const int squares = info_.ranks * info_.files;
  std::fill_n(out, squares, 0);
  for (int i = 0; i < info_.stone_planes * squares; ++i) {
    if (planes[i] != 0) out[i % squares] = 2 * i < info_.stone_planes * squares ? 1 : -1;
  }
}

Status Game::status(StateRef state) const {
  Status status;
  statuses(only(state), &status);
  return status;
}

State Game::after(State state, Action legal_action) const {
  play(only_mutable(state), {&legal_action, 1});
  return state;
}

bool Game::is_legal(StateRef state, Action action) const {
  return first_illegal(only(state), &action) == 1;
}

Action Game::random_action(StateRef state, Random& random) const {
  Action action = 0;
  random_actions(only(state), &random, &action);
  return action;
}

State Game::random_opening(State state, int actions, Random& random) const {
  for (int i = 0; i < actions; ++i) {
    const State next = after(state, random_action(state, random));
    if (status(next).over()) break;
    state = next;
  }
  return state;
}

std::vector<std::string> Game::legal_moves(StateRef state) const {
  std::vector<std::string> moves;
  for (const Action action : legal_actions(state)) moves.push_back(move_text(state, action));
  std::ranges::sort(moves);
  return moves;
}

std::vector<std::string> Game::line_text(State state, std::span<const Action> line) const {
  std::vector<std::string> moves;
  for (const Action action : line) {
    moves.push_back(move_text(state, action));
    state = after(state, action);
  }
  return moves;
}

Action Game::parse_move(StateRef state, std::string_view move) const {
  const std::string wanted = lower(join(words(move), ""));
  for (const Action action : legal_actions(state)) {
    if (lower(move_text(state, action)) == wanted) return action;
  }
  if (status(state).over()) throw InputError("illegal move {}: the game is over", quote(move));
  throw InputError("illegal move {} in position {}", quote(move), text(state));
}

void Game::check_unfinished(StateSpan states, std::string_view name) const {
  for (const StateRef state : states) {
    if (status(state).over())
      throw InputError("{}: the game is over at position {}", name, text(state));
  }
}

void Game::check_legal(StateSpan states, std::span<const Action> actions,
                       std::string_view name) const {
  const size_t row = first_illegal(states, actions.data());
  if (row < states.size()) throw illegal_action(name, actions[row], row, states[row]);
}

InputError Game::illegal_action(std::string_view name, Action action, size_t row,
                                StateRef state) const {
  return {"{}: {} is illegal in game {}, at position {}", name, action, row, text(state)};
}

}  // namespace stonezero
