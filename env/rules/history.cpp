#include "env/rules/history.h"

#include <algorithm>
#include <cstring>

#include "core/isa.h"
#include "env/rules/rule_book.h"

namespace stonezero {
namespace {

// What a stone adds to its player's sum. The difference of two sums shows whether they are one
// stone apart, and on which square.
constexpr int kSquareBits = 9;
constexpr auto kStoneKeys = [] {
  std::array<uint32_t, 1 << kSquareBits> keys{};
  for (uint32_t square = 0; square < keys.size(); ++square) {
    keys[square] = static_cast<uint32_t>(mix64(square + kGoldenGamma) << kSquareBits) | square;
  }
  return keys;
}();

uint32_t packed(const abi::Move& move) {
  return move.kind << 23 | move.form / 4 << 20 | move.from_file << 15 | move.from_rank << 10 |
         move.to_file << 5 | move.to_rank;
}

abi::Move unpacked(uint32_t bits) {
  const auto part = [&](int first, int mask) { return static_cast<int32_t>(bits >> first) & mask; };
  return {std::max(1, 4 * part(20, 7)),
          part(23, 255),
          part(15, 31),
          part(10, 31),
          part(5, 31),
          part(0, 31)};
}

}  // namespace

History::History(const RuleBook& book)
    : book_(&book),
      forbidden_(book.description().repetition == "forbidden"),
      by_stones_(book.description().stones_stay),
      capacity_(book.description().history),
      head_(book.position_words()),
      start_at_(head_ + 1),
      keys_at_(start_at_ + head_),
      moves_at_(keys_at_ + capacity_ + 1) {}

abi::Move History::move_at(const uint64_t* state, size_t ply) const {
  return unpacked(static_cast<uint32_t>(state[moves_at_ + (ply / 2)] >> (32 * (ply % 2))));
}

std::vector<abi::Move> History::moves(StateRef state) const {
  std::vector<abi::Move> all(length(state.data()));
  for (size_t ply = 0; ply < all.size(); ++ply) all[ply] = move_at(state.data(), ply);
  return all;
}

StateRef History::start(StateRef state) const {
  return {state.data() + (length(state.data()) == 0 ? 0 : start_at_), head_};
}

uint64_t History::key(StateRef position) const {
  if (!by_stones_) {
    std::array<uint64_t, kMostPositionWords> identity;
    book_->identity(position, identity.data());
    return state_key({identity.data(), head_});
  }
  abi::Board board;
  book_->boards(only(position), &board);
  uint64_t both = 0;
  with_avx2([&] {
    uint32_t first = 0;
    uint32_t second = 0;
    for (int square = 0, squares = book_->geometry().squares(); square < squares; ++square) {
      const uint32_t stone = board.stones[square];  // 1 for the first player's, 2 for the second's
      first += kStoneKeys[square] & -(stone & 1);
      second += kStoneKeys[square] & -(stone >> 1);
    }
    both = first | (uint64_t{second} << 32);
  });
  return both;
}

// Among the state's positions, its last included.
bool History::came_before(const uint64_t* state, StateRef position, uint64_t its_key,
                          int times) const {
  const std::span keys(state + keys_at_, length(state) + 1);
  int64_t candidates = 0;
  with_avx2([&] { candidates = std::ranges::count(keys, its_key); });
  if (candidates < times) [[likely]] {
    return false;
  }
  State wanted(head_);
  State found(head_);
  book_->identity(position, wanted.data());
  State earlier = StateRef(state + start_at_, head_);
  for (size_t ply = 0; ply < keys.size(); ++ply) {
    if (ply > 0) earlier = book_->after(std::move(earlier), move_at(state, ply - 1));
    if (keys[ply] != its_key) continue;
    book_->identity(earlier, found.data());
    if (found == wanted && --times == 0) return true;
  }
  return false;
}

void History::clear(uint64_t* state) const {
  const size_t moves = length(state);
  if (moves == 0) return;
  std::fill(state + head_, state + keys_at_ + moves + 1, 0);
  std::fill_n(state + moves_at_, (moves + 1) / 2, 0);
}

void History::forget_oldest(uint64_t* state) const {
  const abi::Move oldest = move_at(state, 0);
  book_->play({state + start_at_, head_, 1}, &oldest);
  std::copy_n(state + keys_at_ + 1, capacity_, state + keys_at_);
  for (size_t word = moves_at_; word < state_words(); ++word) {
    state[word] = state[word] >> 32 | (word + 1 < state_words() ? state[word + 1] << 32 : 0);
  }
  --state[head_];
}

void History::prefetch(const uint64_t* state) const {
  constexpr size_t kLine = 8;
  constexpr size_t kUsualKeys = 128;
  const auto fetch = [&](size_t first, size_t words) {
    for (size_t word = 0; word < words; word += kLine) __builtin_prefetch(state + first + word);
  };
  if (!forbidden_) return;  // such a history is seldom long
  fetch(keys_at_, std::min(capacity_, kUsualKeys));
  fetch(moves_at_, std::min(capacity_, kUsualKeys) / 2);
}

void History::play(uint64_t* state, const abi::Move& move) const {
  const StateRef position(state, head_);
  if (book_->irreversible(position, move)) {
    clear(state);
    book_->play({state, head_, 1}, &move);
    return;
  }
  if (length(state) == 0) {
    std::copy_n(state, head_, state + start_at_);
    state[keys_at_] = key(position);
  }
  const Player mover = forbidden_ ? book_->player(position) : Player();
  book_->play({state, head_, 1}, &move);
  const uint64_t its_key = key(position);
  Result result = Result::kNone;
  if (!forbidden_) {
    if (came_before(state, position, its_key, 2)) result = Result::kDraw;
  } else if (move.form != abi::kNames && came_before(state, position, its_key, 1)) {
    result = win_for(other(mover));
  }
  if (length(state) == capacity_) forget_oldest(state);
  const size_t ply = length(state);
  state[moves_at_ + (ply / 2)] |= uint64_t{packed(move)} << (32 * (ply % 2));
  state[keys_at_ + ply + 1] = its_key;
  state[head_] = (ply + 1) | (static_cast<uint64_t>(result) << 32);
}

bool History::repeats(StateRef state, const abi::Move& move) const {
  const StateRef position(state.data(), head_);
  if (move.form == abi::kNames) return false;
  book_->check(move, position);  // since the game's `play` is about to get it
  if (book_->irreversible(position, move)) return false;
  std::array<uint64_t, kMostPositionWords> words;
  std::copy_n(state.data(), head_, words.data());
  book_->play({words.data(), head_, 1}, &move);
  const StateRef next(words.data(), head_);
  return came_before(state.data(), next, key(next), 1);
}

// Where stones stay, a placement can repeat only a position in which the mover had just that stone
// more than now. Returns whether there is any such.
bool History::find_suspects(StateRef state, abi::Placed& suspects) const {
  const Geometry& geometry = book_->geometry();
  const size_t plies = length(state.data());
  const int shift = 32 * index(book_->player(state));
  const uint64_t* keys = state.data() + keys_at_;
  const auto now = static_cast<uint32_t>(keys[plies] >> shift);
  bool any = false;
  for (const uint64_t earlier : std::span(keys, plies)) {
    const uint32_t more = static_cast<uint32_t>(earlier >> shift) - now;
    const int square = static_cast<int>(more % kStoneKeys.size());
    if (more == kStoneKeys[square] && square < geometry.squares()) [[unlikely]] {
      suspects.ranks[geometry.square(square).rank] |= 1U << geometry.square(square).file;
      any = true;
    }
  }
  return any;
}

int History::drop_forbidden(StateRef state, abi::Move* moves, int count,
                            abi::Placed* placed) const {
  if (!forbidden_ || length(state.data()) == 0) return count;
  abi::Placed suspects{};
  if (by_stones_ && !find_suspects(state, suspects) && (book_->table().forms & abi::kSteps) == 0) {
    return count;
  }

  abi::Placed allowed = placed == nullptr ? abi::Placed{} : *placed;
  uint32_t any_placed = 0;
  for (int rank = 0; rank < abi::kLongestSide; ++rank) {
    uint32_t files = allowed.ranks[rank] & (by_stones_ ? suspects.ranks[rank] : ~0U);
    for (; files != 0; files &= files - 1) {
      const int file = std::countr_zero(files);
      if (repeats(state, {abi::kPlaces, 0, file, rank, file, rank})) {
        allowed.ranks[rank] &= ~(1U << file);
      }
    }
    any_placed |= allowed.ranks[rank];
  }
  const auto is_forbidden = [&](const abi::Move& move) {
    const bool cleared = by_stones_ && move.form == abi::kPlaces &&
                         book_->geometry().is_cell(to_square(move)) &&
                         (suspects.ranks[move.to_rank] >> move.to_file & 1) == 0;
    return !cleared && repeats(state, move);
  };
  // If it keeps none, this has moved none.
  const auto kept = static_cast<int>(std::remove_if(moves, moves + count, is_forbidden) - moves);
  if (kept == 0 && any_placed == 0) return count;
  if (placed != nullptr) *placed = allowed;
  return kept;
}

}  // namespace stonezero
