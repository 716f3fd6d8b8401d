#include "env/derived/derived_game.h"

#include <algorithm>

#include "core/per_thread.h"
#include "env/rules/description.h"

namespace stonezero {
namespace {

constexpr int kSetUpTries = 10'000;
constexpr int kMostTurns = 10'000;  // half of the longest game

// Buffers are sized by this bound, so it is kept near what games really reach.
int legal_bound(const RuleBook& book, const Survey& survey, int actions) {
  const int stated = book.description().most_moves;
  const int bound = stated > 0 ? stated : std::max(128, 3 * survey.most_moves_seen);
  return std::min({bound, book.has_chance() ? bound : actions, kMostLegalMoves});
}

// A power of two, so that a small edit of the game is unlikely to change it.
float payoff_unit(const RuleBook& book) {
  constexpr int kGames = 16;
  constexpr int kLongest = 5000;
  Random random;
  const State start = book.initial();
  double total = 0;
  for (int game = 0; game < kGames; ++game) {
    State state = start;
    for (int length = 0; length < kLongest && !book.status(state).over(); ++length) {
      state = book.after(state, random_move(book.moves(state), random));
    }
    total += std::abs(static_cast<double>(book.scores(state)[0]) - book.scores(start)[0]);
  }
  return static_cast<float>(std::bit_floor(static_cast<uint64_t>(1 + (1.5 * total / kGames))));
}

void check_turn_limit(const RuleBook& book) {
  if (book.description().turn_limit <= kMostTurns) return;
  throw InputError("a turn_limit may be at most {}", kMostTurns);
}

}  // namespace

void DerivedGame::check_limits(const RuleBook& book) {
  check_turn_limit(book);
  const ActionSpace space(book);
  const Inputs fewest(book, Survey(), space.size());
}

DerivedGame::DerivedGame(const std::shared_ptr<const RuleBook>& book, Survey survey, Origin origin)
    : Game(book, {}),
      survey_(std::move(survey)),
      origin_(std::move(origin)),
      space_(*book),
      max_legal_(legal_bound(*book, survey_, space_.size())),
      inputs_(*book, survey_, max_legal_),
      initial_(book->initial()),
      forbids_repetition_(book->description().repetition == "forbidden") {
  check_turn_limit(*book);
  survey_.edition.code = origin_.code;
  const Geometry& geometry = book->geometry();
  for (const int cell : geometry.cells()) {
    cells_.ranks[geometry.square(cell).rank] |= 1U << geometry.square(cell).file;
  }
  const std::vector<BoardMap> maps = geometry.maps();
  for (int side = 0; side < book->seats(); ++side) {
    const BoardMap view = survey_.view(geometry, side);
    as_seen_[side] = space_.mapped(view);
    on_board_[side] = inverse(as_seen_[side]);
    if ((book->table().forms & abi::kPlaces) != 0 &&
        (view.squares != maps[0].squares || !geometry.holes().empty())) {
      std::vector<uint16_t> squares = geometry.cells();
      for (size_t action = 0; action < squares.size(); ++action) {
        squares[action] = geometry.cells()[on_board_[side][action]];
      }
      placement_squares_[side] = ByteMap(squares);
    }
    // A symmetry acts on the board as the mover sees it.
    const std::vector<uint16_t> back = inverse(view.squares);
    for (const int symmetry : survey_.symmetries) {
      auto& images = square_maps_[side].emplace_back(view.squares);
      for (uint16_t& square : images) square = back[maps[symmetry].squares[square]];
      trials_[side].emplace_back(*book, *std::ranges::find(maps, images, &BoardMap::squares),
                                 false);
    }
  }
  for (const int symmetry : survey_.symmetries)
    action_maps_.push_back(space_.mapped(maps[symmetry]));

  GameInfo& facts = mutable_info();
  facts.actions = space_.size();
  facts.action_kinds = space_.site_kinds();
  facts.action_sites = space_.sites();
  facts.max_legal = max_legal_;
  facts.symmetries = static_cast<int>(survey_.symmetries.size());
  facts.draws_have_margins = book->is_duel() && book->table().margin != nullptr;
  if (book->pays_score()) facts.payoff_unit = payoff_unit(*book);
  inputs_.describe(facts);
}

void DerivedGame::number_moves(StateRef state, Player mover, const abi::Move* moves, int count,
                               Action* out) const {
  if (count == 0 || count > max_legal_) [[unlikely]]
    book().refuse_count(count, state);
  if (moves[0].form == abi::kOutcomes) {
    for (const abi::Move& each : std::span(moves, count)) {
      book().check(each, state);
      *out++ = static_cast<Action>(space_.size() + each.kind);
    }
    return;
  }
  const Action* as_seen = as_seen_[index(mover)].data();
  for (const abi::Move& each : std::span(moves, count)) {
    const int number = space_.number(each);
    if (number == ActionSpace::kNoAction) [[unlikely]]
      book().check(each, state);
    *out++ = as_seen[number];
  }
}

int DerivedGame::list_actions(StateRef state, Player mover, Action* out) const {
  auto& moves = per_thread<std::vector<abi::Move>, struct ListedMoves>();
  if (std::ssize(moves) < max_legal_) moves.resize(max_legal_);
  int count = 0;
  book().list_moves(only(state), moves.data(), max_legal_, &count);
  number_moves(state, mover, moves.data(), count, out);
  return count;
}

std::span<const Action> DerivedGame::legal(StateRef state) const {
  thread_local std::array<Action, kMostLegalMoves> actions;
  const Status now = book().status(state);
  return {actions.data(),
          static_cast<size_t>(now.over() ? 0 : list_actions(state, now.player, actions.data()))};
}

void DerivedGame::play(MutableStateSpan states, std::span<const Action> actions) const {
  constexpr size_t kChunk = 64;
  std::array<Player, kChunk> movers;
  std::array<abi::Move, kChunk> moves;
  for (size_t first = 0; first < states.size(); first += kChunk) {
    const MutableStateSpan part = states.subspan(first, std::min(kChunk, states.size() - first));
    book().players(part, movers.data());
    for (size_t i = 0; i < part.size(); ++i) moves[i] = move(movers[i], actions[first + i]);
    book().play(part, moves.data());
  }
}

void DerivedGame::describe(StateSpan states, PositionBatch& out) const {
  out.size = states.size();
  out.source = this;
  out.states.assign(states);
  book().statuses(states, out.statuses.data());
  for (size_t row = 0; row < states.size(); ++row) {
    const Status now = out.statuses[row];
    Action* actions = &out.actions.numbers[row * out.actions.stride];
    out.actions.counts[row] =
        now.over() || now.chance ? 0 : list_actions(states[row], now.player, actions);
    // A history reaches a net only through the moves that it forbids.
    out.keys[row] = state_key(book().position(states[row]));
    if (!forbids_repetition_) continue;
    for (const Action action : out.actions[row]) out.keys[row] += mix64(~uint64_t{action});
  }
}

void DerivedGame::list_features(StateSpan states, std::span<const uint32_t> rows,
                                NumberLists& out) const {
  for (size_t i = 0; i < rows.size(); ++i) {
    const StateRef state = states[rows[i]];
    const Status status = info().chance ? book().status(state) : Status{book().player(state)};
    out.counts[i] = inputs_.list_features(state, status, &out.numbers[i * out.stride]);
  }
}

void DerivedGame::list_described_features(const PositionBatch& batch,
                                          std::span<const uint32_t> rows, NumberLists& out) const {
  for (size_t i = 0; i < rows.size(); ++i) {
    const Status status = batch.statuses[rows[i]];
    std::optional<MoveSquares> squares;
    if (inputs_.sees_moves()) {
      squares.emplace(book().geometry()).count = batch.actions.counts[rows[i]];
      const std::vector<Action>& on_board = on_board_[index(status.player)];
      for (const Action action : batch.actions[rows[i]])
        squares->add(space_.move(on_board[action]));
    }
    out.counts[i] = inputs_.list_features(
        batch.states[rows[i]], status, &out.numbers[i * out.stride], squares ? &*squares : nullptr);
  }
}

void DerivedGame::observe(StateSpan states, uint8_t* planes) const {
  for (const StateRef state : states) {
    observe_as(state, book().player(state), planes);
    planes += info().observation_size();
  }
}

void DerivedGame::observe_as(StateRef state, Player viewer, uint8_t* planes) const {
  abi::Board board;
  book().boards(only(state), &board);
  inputs_.observe(board, viewer, planes);
}

void DerivedGame::legal_masks(StateSpan states, uint8_t* masks) const {
  std::fill_n(masks, states.size() * space_.size(), 0);
  for (const StateRef state : states) {
    for (const Action action : legal(state)) {
      if (action < space_.size()) masks[action] = 1;
    }
    masks += space_.size();
  }
}

void DerivedGame::random_actions(StateSpan states, Random* randoms, Action* out) const {
  std::array<Action, kMostLegalMoves> actions;
  for (const StateRef state : states) {
    const int count = list_actions(state, book().player(state), actions.data());
    Random& random = *randoms++;
    *out++ = actions[0] < space_.size() ? actions[random.below(count)]
                                        : outcome_at(state, random.fraction());
  }
}

size_t DerivedGame::first_illegal(StateSpan states, const Action* actions) const {
  size_t row = 0;
  while (row < states.size() && std::ranges::count(legal(states[row]), actions[row]) > 0) ++row;
  return row;
}

void DerivedGame::transform(MutableStateSpan states, const uint8_t* symmetries) const {
  for (size_t row = 0; row < states.size(); ++row) {
    if (symmetries[row] == 0) continue;
    const Player mover = book().player(states[row]);
    abi::Board board;
    book().boards(only(states[row]), &board);
    abi::Board image;
    map_squares(board, square_maps_[index(mover)][symmetries[row]], image);
    std::fill_n(states.data(row), states.stride(), 0);  // any history is of the other board
    book().setup(image, mover, states.data(row));
  }
}

void DerivedGame::owners(StateRef state, Player viewer, uint8_t symmetry, int8_t* out) const {
  abi::Board board;
  book().boards(only(state), &board);
  const std::vector<uint16_t>& images = square_maps_[index(viewer)][symmetry];
  const std::span<const uint16_t> seen_at = inputs_.seen_at(viewer);
  std::array<int8_t, 256> by_code{};
  for (int kind = 0; kind < abi::kMostKinds; ++kind) {
    for (int seat = 0; seat < info().seats; ++seat) {
      by_code[stone_code(kind, seat)] = seat == index(viewer) ? 1 : -1;
    }
  }
  for (size_t square = 0; square < images.size(); ++square) {
    out[seen_at[images[square]]] = by_code[board.stones[square]];
  }
}

uint32_t DerivedGame::false_symmetries(StateRef state, Action action, uint32_t skipped) const {
  const Step step = {state, move(state, action)};
  const std::vector<SymmetryTrial>& trials = trials_[index(book().player(state))];
  uint32_t found = 0;
  for (size_t i = 1; i < trials.size(); ++i) {
    if ((skipped >> i & 1) == 0 && !trials[i].difference(step).empty()) found |= 1U << i;
  }
  return found;
}

State DerivedGame::random_setup(Random& random) const {
  if (book().table().random_setup == nullptr) {
    if (info().chance) return random_position(random);
    const int longest = std::max(4, book().geometry().squares() / 3);
    return random_opening(initial_, random.between(1, longest), random);
  }
  for (int tries = 0; tries < kSetUpTries; ++tries) {
    State state = book().random_setup(random);
    if (!book().status(state).over()) return state;
  }
  book().fail("`random_setup` gives only finished games");
}

float DerivedGame::margin(StateRef state) const {
  return info().draws_have_margins ? book().margin(state) : 0;
}

std::vector<Action> DerivedGame::legal_actions(StateRef state) const {
  const auto actions = legal(state);
  return {actions.begin(), actions.end()};
}

uint64_t DerivedGame::perft(StateRef state, int depth) const {
  if (depth <= 1) return depth == 0 ? 1 : legal(state).size();
  const std::vector<Action> actions = legal_actions(state);
  States next(actions.size(), state);
  play(next, actions);
  uint64_t lines = 0;
  for (const StateRef each : next) lines += perft(each, depth - 1);
  return lines;
}

abi::Move DerivedGame::move(StateRef state, Action action) const {
  return move(book().player(state), action);
}

}  // namespace stonezero
