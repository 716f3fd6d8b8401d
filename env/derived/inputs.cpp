#include "env/derived/inputs.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <type_traits>

#include "core/error.h"
#include "core/per_thread.h"

namespace stonezero {
namespace {

constexpr int kExactCounts = 256;
constexpr int kScaledSteps = 32;
constexpr int kOctaveSteps = 16;
constexpr int kMostChoices = 1024;

// All that feature version 1 had. Rounded up, so that none is told from any.
int scaled_steps(int most) { return std::min(most + 1, kScaledSteps); }
int scaled_step(int count, int most) {
  return ((count * (scaled_steps(most) - 1)) + most - 1) / most;
}

// Each lies within one scaled step, so a net of that version can be given these in their place.
int counter_steps(int most) {
  return most <= kExactCounts ? most + 1 : kExactCounts + 1 + kScaledSteps;
}
int counter_step(int count, int most) {
  return count <= kExactCounts ? count : kExactCounts + 1 + scaled_step(count, most);
}

// Half-octaves: exact for small counts, where one more matters.
int half_octave(uint64_t count) { return static_cast<int>(std::bit_width(count * count)); }

// Calls use(counter, seat) in the order of planes and features: from the viewer's, round the table.
template <class Use>
void for_each_count(const contract::Description& game, Player viewer, const Use& use) {
  for (size_t i = 0; i < game.counters.size(); ++i) {
    use(i, game.counters[i].shared ? 0 : index(viewer));
    if (game.counters[i].shared) continue;
    for (Player next = viewer; (next = player_after(next, game.seats)) != viewer;)
      use(i, index(next));
  }
}

int bytes_for(int most) {
  return (std::max(static_cast<int>(std::bit_width(static_cast<unsigned>(most))), 1) + 7) / 8;
}

// Many squares at a time, of which the last few overlap. Returns the plane's end.
template <class Code, class Test>
uint8_t* write_plane(const Code* __restrict seen, size_t squares, uint8_t* __restrict plane,
                     const Test& value_of) {
  constexpr size_t kLanes = 32;
  if (squares < kLanes) return std::transform(seen, seen + squares, plane, value_of);
  for (size_t next = 0; next < squares; next += kLanes) {
    const size_t first = std::min(next, squares - kLanes);
#pragma GCC unroll 1
    for (size_t lane = 0; lane < kLanes; ++lane) plane[first + lane] = value_of(seen[first + lane]);
  }
  return plane + squares;
}

// All the stones' planes, square by square, which suits a small board with many kinds.
[[gnu::noinline]] uint8_t* scatter(const uint8_t* seen, size_t squares,
                                   const std::array<Feature, 256>& bases, size_t count,
                                   uint8_t* planes) {
  std::fill_n(planes, count * squares, 0);
  for (size_t square = 0; square < squares; ++square)
    planes[bases[seen[square]] + square] = seen[square] != 0 ? 1 : 0;
  return planes + (count * squares);
}

}  // namespace

std::vector<uint16_t> inverse(const std::vector<uint16_t>& map) {
  std::vector<uint16_t> back(map.size());
  for (size_t i = 0; i < map.size(); ++i) back[map[i]] = static_cast<uint16_t>(i);
  return back;
}

// Planes come first in the numbering, and choices after them, in whatever order they are added.
// It writes a list of Feature, or into a row of bytes that are all 0.
template <class Item>
class Inputs::Writer {
 public:
  Writer(Item* out, std::span<const uint16_t> seen_at, const ByteMap& view, int first_plane,
         int first_choice)
      : out_(out),
        seen_at_(seen_at),
        view_(&view),
        next_square_(first_plane * static_cast<int>(seen_at.size())),
        next_choice_(first_choice) {}

  void stones(const uint8_t* codes, const std::array<Feature, 256>& bases,
              std::span<const uint8_t> plane_codes) {
    if constexpr (!kLists) {
      if (2 * plane_codes.size() <= seen_at_.size()) {
        with_isa([&]<Isa Set>(IsaTag<Set>) { stone_planes<Set>(codes, plane_codes); });
        return;
      }
    }
    for (const uint16_t place : seen_at_) {
      const uint8_t code = *codes++;
      put(bases[code] + place, code != 0 ? 1 : 0);
    }
  }

  // A plane for each of the lowest bits of the squares' flags.
  template <class Flags>
  void planes(const Flags* flags, int count) {
    for (int plane = 0; plane < count; ++plane) {
      add_plane(flags, plane);
      next_square_ += static_cast<int>(seen_at_.size());
    }
  }

  // A plane for each count but 0. With several `owners`, those come again for each: nobody, the
  // mover, and the rest round the table. Then the stones' planes come again for each depth.
  void piles(const abi::Board& board, int most_count, int owners, Player mover,
             const std::array<Feature, 256>& bases, int stone_planes) {
    const int squares = static_cast<int>(seen_at_.size());
    for (int layer = 0; layer < board.layers; ++layer) {
      for (int square = 0; square < squares; ++square) {
        const int value = board.piles[layer][square];
        if (value == 0 || (layer == 0 && value > most_count)) continue;
        int plane_start = layer == 0 ? (value - 1) * squares : bases[value];
        if (layer == 0 && owners > 1) {
          const int owner = abi::kStoneParts.owners[board.stones[square]];
          const int later = owner - index(mover) + (owner < index(mover) ? board.players : 0);
          plane_start += owner < board.players ? (1 + later) * most_count * squares : 0;
        }
        put(next_square_ + plane_start + seen_at_[square], 1);
      }
      next_square_ += (layer == 0 ? owners * most_count : stone_planes) * squares;
    }
  }

  void one_of(int value, int choices) {
    put(next_choice_ + std::clamp(value, 0, choices - 1), 1);
    next_choice_ += choices;
  }

  int size() const { return size_; }

 private:
  static constexpr bool kLists = std::is_same_v<Item, Feature>;

  void put(int feature, int on) {
    if constexpr (kLists) {
      out_[size_] = static_cast<Feature>(feature);
      size_ += on;
    } else {
      out_[feature] = static_cast<uint8_t>(on);
    }
  }

  template <Isa Set>
  void stone_planes(const uint8_t* codes, std::span<const uint8_t> plane_codes) {
    std::array<uint8_t, ByteMap::kRoom> turned;
    if (!view_->empty()) view_->apply<Set>(codes, turned.data());
    const uint8_t* seen = view_->empty() ? codes : turned.data();
    Item* plane = out_;
    for (const uint8_t code : plane_codes) {
      plane =
          write_plane(seen, seen_at_.size(), plane, [code](uint8_t each) { return each == code; });
    }
  }

  template <class Flags>
  void add_plane(const Flags* flags, int plane) {
    if constexpr (!kLists) {
      if (view_->empty()) {
        const auto bit = static_cast<Flags>(1 << plane);
        write_plane(flags, seen_at_.size(), out_ + next_square_,
                    [bit](Flags each) { return (each & bit) != 0; });
        return;
      }
    }
    for (size_t square = 0; square < seen_at_.size(); ++square)
      put(next_square_ + seen_at_[square], flags[square] >> plane & 1);
  }

  Item* out_;
  std::span<const uint16_t> seen_at_;
  const ByteMap* view_;  // the same as `seen_at_`, but empty if nothing moves
  int next_square_;
  int next_choice_;
  int size_ = 0;
};

Inputs::Inputs(const RuleBook& book, const Survey& survey, int max_legal)
    : book_(&book),
      squares_(book.geometry().squares()),
      max_legal_(max_legal),
      move_planes_((book.table().forms & abi::kSteps) != 0 ? 2 : 1) {
  if (survey.moves_are_empty_cells) move_planes_ = 0;
  const contract::Description& game = book.description();
  for (int viewer = 0; viewer < game.seats; ++viewer) {
    seen_at_[viewer] = survey.view(book.geometry(), viewer).squares;
    if (seen_at_[viewer] != seen_at_[0]) views_[viewer] = ByteMap(inverse(seen_at_[viewer]));
    for (int kind = 0; kind < std::ssize(game.kinds); ++kind) {
      const bool neutral = game.kinds[kind].letters.size() == 1;
      for (int later = 0; later < (neutral ? 1 : game.seats); ++later) {
        const uint8_t code = stone_code(kind, neutral ? kNobody : (viewer + later) % game.seats);
        stone_base_[viewer][code] = plane_codes_[viewer].size() * squares_;
        plane_codes_[viewer].push_back(code);
      }
    }
  }

  plane_limits_.assign(plane_codes_[0].size() + game.marks.size(), 1);
  if (game.most_count > 0) plane_limits_.push_back(game.most_count);
  plane_limits_.resize(plane_limits_.size() + stack_planes(), 1);
  const auto add_number = [&](int most) {
    for (int byte = 0; byte < bytes_for(most); ++byte)
      plane_limits_.push_back(std::min(most >> (8 * byte), 255));
  };
  for_each_count(game, Player::kFirst, [&](size_t i, int) { add_number(game.counters[i].most); });
  if (game.turn_limit > 0) add_number(UINT16_MAX);  // so that the shape is the same for any limit
  // The seat, since random games may have missed what sets the players apart.
  add_number(std::max(1, game.seats - 1));
  lay_out_features();
  if (book.is_duel()) map_to_first_version();
}

int Inputs::stack_planes() const {
  return (book_->description().tallest_stack - 1) * static_cast<int>(plane_codes_[0].size());
}

void Inputs::map_to_first_version() {
  const contract::Description& game = book_->description();
  std::vector<Feature> former;
  int next = 0;
  while (next < (feature_planes_ * squares_) + 2) former.push_back(next++);
  for_each_count(game, Player::kFirst, [&](size_t i, int) {
    const int most = game.counters[i].most;
    for (int step = 0; step < counter_steps(most); ++step) {
      former.push_back(next +
                       (step <= kExactCounts ? scaled_step(step, most) : step - kExactCounts - 1));
    }
    next += scaled_steps(most);
  });
  while (std::ssize(former) < features_) former.push_back(next++);
  if (next < features_) former_features_ = std::move(former);
}

void Inputs::lay_out_features() {
  const contract::Description& game = book_->description();
  if (book_->table().features != nullptr) own_layout_ = book_->features(book_->initial());
  std::vector<int> choices = {game.seats};  // who is to move
  if (book_->has_chance()) choices.push_back(2);
  for_each_count(game, Player::kFirst,
                 [&](size_t i, int) { choices.push_back(counter_steps(game.counters[i].most)); });
  choices.resize(
      choices.size() + (game.turn_limit > 0 ? 1 : 0) + (move_planes_ > 0 ? move_sides() : 0),
      kOctaveSteps);
  for (const int each : std::span(own_layout_.choices, own_layout_.numbers)) {
    if (each < 1 || each > kMostChoices) {
      throw InputError("`features`: one_of takes 1 to {} choices, not {}", kMostChoices, each);
    }
    choices.push_back(each);
  }

  const int full_planes = static_cast<int>(game.marks.size()) + own_layout_.planes;
  feature_planes_ = static_cast<int>(plane_codes_[0].size()) + full_planes +
                    (count_owners() * game.most_count) + stack_planes() +
                    (move_sides() * move_planes_);
  features_ = feature_planes_ * squares_;
  for (const int each : choices) features_ += each;
  max_features_ = ((1 + full_planes + book_->pile_layers()) * squares_) +
                  (move_sides() * move_planes_ * std::min(squares_, max_legal_)) +
                  static_cast<int>(choices.size());
  if (features_ <= kMostFeatures) return;
  throw InputError("{} would have {} net inputs, and {} is the most", game.name, features_,
                   kMostFeatures);
}

void Inputs::describe(GameInfo& info) const {
  info.planes = static_cast<int>(plane_limits_.size());
  info.plane_limits = plane_limits_;
  info.features = features_;
  info.feature_version = former_features_.empty() ? 1 : 2;
  info.former_features = former_features_;
  info.feature_planes = feature_planes_;
  info.max_features = max_features_;
}

template <Isa Set>
void Inputs::write_planes(const abi::Board& board, Player viewer, uint8_t* planes) const {
  const contract::Description& game = book_->description();
  const size_t squares = squares_;
  const ByteMap& view = views_[index(viewer)];
  std::array<uint8_t, ByteMap::kRoom> turned;
  const auto as_seen = [&](const uint8_t* layer) -> const uint8_t* {
    if (view.empty()) return layer;
    view.apply<Set>(layer, turned.data());
    return turned.data();
  };
  const auto add_stones = [&](const uint8_t* seen) {
    for (const uint8_t code : plane_codes_[index(viewer)]) {
      planes = write_plane(seen, squares, planes, [code](uint8_t each) { return each == code; });
    }
  };
  if (const size_t count = plane_codes_[0].size(); 2 * count > squares) [[unlikely]] {
    planes = scatter(as_seen(board.stones), squares, stone_base_[index(viewer)], count, planes);
  } else {
    add_stones(as_seen(board.stones));
  }
  const uint8_t* marks = game.marks.empty() ? nullptr : as_seen(board.marks);
  for (size_t mark = 0; mark < game.marks.size(); ++mark) {
    const auto bit = static_cast<uint8_t>(1 << mark);
    planes = write_plane(marks, squares, planes, [bit](uint8_t each) { return (each & bit) != 0; });
  }
  if (game.most_count > 0) planes = std::copy_n(as_seen(board.piles[0]), squares, planes);
  for (int depth = 1; depth < board.layers; ++depth) add_stones(as_seen(board.piles[depth]));
  const auto fill = [&](int value, int most) {
    value = std::clamp(value, 0, most);
    for (int bytes = bytes_for(most); bytes > 0; --bytes, value /= 256) {
      planes = write_plane(board.stones, squares, planes, [value](uint8_t) { return value % 256; });
    }
  };
  for_each_count(game, viewer, [&](size_t i, int side) {
    fill(counter_of(board, i, side), game.counters[i].most);
  });
  if (game.turn_limit > 0) fill(game.turn_limit - board.turns, UINT16_MAX);
  std::fill_n(planes, squares, index(viewer));
}

void Inputs::observe(const abi::Board& board, Player viewer, uint8_t* planes) const {
  with_isa([&]<Isa Set>(IsaTag<Set>) { write_planes<Set>(board, viewer, planes); });
}

int Inputs::list_features(StateRef state, Status status, Feature* out,
                          const MoveSquares* legal) const {
  return add_features(state, status, out, legal);
}

void Inputs::write_features(StateRef state, Status status, uint8_t* row,
                            const MoveSquares* legal) const {
  std::fill_n(row, features_, 0);
  add_features(state, status, row, legal);
}

template <class Item>
int Inputs::add_features(StateRef state, Status status, Item* out, const MoveSquares* legal) const {
  const contract::Description& game = book_->description();
  const Player mover = status.player;
  abi::Board board;
  book_->boards(only(state), &board);

  Writer<Item> writer(out, seen_at_[index(mover)], views_[index(mover)],
                      static_cast<int>(plane_codes_[0].size()), feature_planes_ * squares_);
  writer.stones(board.stones, stone_base_[index(mover)], plane_codes_[index(mover)]);
  writer.planes(board.marks, static_cast<int>(game.marks.size()));
  writer.piles(board, game.most_count, count_owners(), mover, stone_base_[index(mover)],
               static_cast<int>(plane_codes_[0].size()));
  writer.one_of(index(mover), game.seats);
  if (book_->has_chance()) writer.one_of(status.chance ? 1 : 0, 2);
  for_each_count(game, mover, [&](size_t i, int side) {
    const int most = game.counters[i].most;
    writer.one_of(counter_step(std::clamp(counter_of(board, i, side), 0, most), most),
                  counter_steps(most));
  });
  if (game.turn_limit > 0) writer.one_of(half_octave(game.turn_limit - board.turns), kOctaveSteps);
  if (sees_moves() && status.chance) {
    const MoveSquares none(book_->geometry());
    add_moves(state, board, mover, &none, writer);
  } else if (sees_moves()) {
    add_moves(state, board, mover, legal, writer);
  }
  if (book_->table().features != nullptr) add_own(state, writer);
  return writer.size();
}

// In a duel, the waiting player's moves are those on the same board without its marks, which are
// the mover's affair. Play may never reach that position, so whatever is wrong with it is passed
// over.
template <class Item>
void Inputs::add_moves(StateRef state, abi::Board& board, Player mover, const MoveSquares* legal,
                       Writer<Item>& writer) const {
  auto& moves = per_thread<std::vector<abi::Move>, struct FeatureMoves>();
  if (std::ssize(moves) < max_legal_) moves.resize(max_legal_);
  const auto write = [&](const MoveSquares& squares) {
    writer.planes(squares.flags.data(), move_planes_);
    writer.one_of(half_octave(squares.count), kOctaveSteps);
  };
  abi::Placed placed;
  const auto write_listed = [&](int count) {
    MoveSquares squares(book_->geometry());
    squares.count = count;
    squares.add(placed, board.ranks);
    for (const abi::Move& move : std::span(moves.data(), std::min(count, max_legal_)))
      squares.add(move);
    write(squares);
  };
  if (legal != nullptr) {
    write(*legal);
  } else {
    int count = 0;
    book_->list_moves(only(state), moves.data(), max_legal_, &count, &placed);
    write_listed(count);
  }
  if (move_sides() == 1) return;
  write_listed(book_->moves_out_of_turn(board, other(mover), moves.data(), max_legal_, &placed));
}

template <class Item>
void Inputs::add_own(StateRef state, Writer<Item>& writer) const {
  const abi::Features own = book_->features(state);
  if (own.planes != own_layout_.planes ||
      std::memcmp(own.choices, own_layout_.choices, sizeof own.choices) != 0) {
    book_->fail("`features` makes other calls than it does at the start", state);
  }
  writer.planes(own.squares, own.planes);
  for (int i = 0; i < own.numbers; ++i) writer.one_of(own.values[i], own.choices[i]);
}

}  // namespace stonezero
