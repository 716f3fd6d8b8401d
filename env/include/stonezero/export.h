// Part of <stonezero/game.h>, and not for a game's own use: puts a game's struct behind the table,
// with its rules inlined into the loops.
#pragma once

#include <algorithm>
#include <cstring>
#include <exception>
#include <string>

#include "bytes.h"
#include "requirements.h"

// Clang before 16 needs each `typename`, and a game's functions may or may not be static.
// NOLINTBEGIN(readability-redundant-typename,readability-static-accessed-through-instance)
namespace stonezero::detail {

inline const char* kept(std::string text) {
#ifdef __MINGW32__  // which would destroy it after freeing it, as the thread ends
  static thread_local std::string& last = *new std::string;
#else
  static thread_local std::string last;
#endif
  last = std::move(text);
  return last.c_str();
}

// No exception may cross the table.
template <class Work>
abi::Failure guarded(const Work& work) {
  try {
    work();
    return nullptr;
  } catch (const std::exception& error) {
    return kept(error.what());
  } catch (...) {
    return "something that is no std::exception was thrown";
  }
}

inline int seats_of(const contract::Description& game) {
  int named = abi::kMostPlayers;
  while (named > 1 && game.players[named - 1].empty()) --named;
  return game.seats == 0 ? named : game.seats;
}

// A list's items follow one another, and so do the parts of one item.
inline void send(const contract::Description& game, const abi::Host& host) {
  const auto fact = [&](const char* key, const std::string& text, int first = 0, int second = 0) {
    host.fact(host.context, key, text.c_str(), first, second);
  };
  fact("name", game.name);
  fact("title", game.title);
  fact("rules", game.rules);
  fact("size", "", game.files, game.ranks);
  fact("cells", "", static_cast<int>(game.cells));
  fact("limits", "", game.most_moves, game.turn_limit);
  const bool in_range = game.value_scale > 0 && game.value_scale <= 1;
  fact("value scale", "", in_range ? static_cast<int>(1e6 * game.value_scale) : 0);
  fact("hints", "", game.repeats ? 1 : 0, game.wins_in_one ? 1 : 0);
  fact("seats", "", seats_of(game));
  for (int side = 0; side < abi::kMostPlayers; ++side) {
    fact("player", game.players[side], side);
    fact("colour", game.colours[side], side);
  }
  for (const contract::Kind& kind : game.kinds) {
    fact("kind", kind.name);
    fact("letters", kind.letters);
    fact("symbol", kind.symbol);
    fact("figure", kind.figure);
    fact("kind colour", kind.colour);
  }
  for (const auto& each : game.counters) fact("counter", each.name, each.most, each.shared ? 1 : 0);
  for (const auto& mark : game.marks) fact("mark", mark);
  for (const auto& name : game.named_moves) fact("named move", name);
  for (const auto way : game.named_ways) fact("named way", "", way.files, way.ranks);
  for (const auto hole : game.holes) fact("hole", "", hole.file, hole.rank);
  for (const auto step : game.steps) fact("step", "", step.files, step.ranks);
  for (const auto symmetry : game.symmetries) fact("symmetry", "", static_cast<int>(symmetry));

  fact("repetition", game.repetition, game.history, game.stones_stay ? 1 : 0);
  fact("piles", "", game.most_count, game.tallest_stack);
  for (const auto& [from, to] : game.steps_with_kinds) {
    fact("step with kinds", "", from.file, from.rank);
    fact("step with kinds to", "", to.file, to.rank);
  }
  fact("look", game.look);
  fact("ground", game.ground);
  const auto millionths = [](double cells) {
    return cells > -1000 && cells < 1000 ? static_cast<int>(1e6 * cells) : 1'000'000'000;
  };
  for (const auto& place : game.places) {
    fact("place", "", place.square.file, place.square.rank);
    fact("place at", "", millionths(place.right), millionths(place.up));
    fact("place height", "", millionths(place.height));
  }
  for (const auto& [from, to] : game.links) {
    fact("link", "", from.file, from.rank);
    fact("link to", "", to.file, to.rank);
  }
  for (const auto& wall : game.walls) {
    fact("wall", wall.mark, wall.side.files, wall.side.ranks);
    fact("wall length", "", wall.length);
  }
  for (const auto& [square, colour] : game.tints) fact("tint", colour, square.file, square.rank);
  for (const auto& name : game.hidden) fact("hidden", name);
}

// `Game` is as in BasicMoveList.
template <class Rules, class Game = void>
class Exported {
  using Position = typename Rules::Position;

 public:
  static abi::Table table() {
    abi::Table table{};
    table.version = abi::kVersion;
    table.position_bytes = sizeof(Position);
    table.forms = forms_in_use<Game> | (has_chances<Rules> ? std::uint32_t{abi::kOutcomes} : 0);
#ifdef STONEZERO_CHECKED
    table.filler = &filler;
#endif
    table.create = create;
    table.destroy = [](void* game) { delete static_cast<Exported*>(game); };
    table.initial = initial;
    table.setup = setup;
    table.players = players;
    table.statuses = statuses;
    table.moves = [](const void* game, abi::Rows rows, abi::Move* out, int room, int* counts) {
      return moves(game, rows, out, room, counts, nullptr);
    };
    table.moves_apart = moves;
    table.play = play;
    table.boards = boards;
    if constexpr (has_chances<Rules>) table.draw = draw;
    add_texts(table);
    add_numbers(table);
    add_repetition(table);
    return table;
  }

  static const Rules& rules(const void* game) { return self(game).rules_; }

 private:
  explicit Exported(contract::Options& options)
      : rules_([&] {
          if constexpr (std::is_constructible_v<Rules, contract::Options&>) {
            return Rules(options);
          } else {
            return Rules();
          }
        }()),
        description_(rules_.describe()),
        seats_(seats_of(description_)) {
    if constexpr (!has_at<Rules>) {
      if (description_.files != 0 || description_.ranks != 0) {
        throw std::invalid_argument(
            "a game with a board needs the public function `Stone at(const Position&, Square) "
            "const`");
      }
      description_.files = description_.ranks = 1;
      description_.look = "none";
    }
    for (const contract::Square hole : description_.holes) {
      if (is_hole_.contains(hole)) is_hole_[hole] = true;
    }
  }

  static const Exported& self(const void* game) { return *static_cast<const Exported*>(game); }
  static void* row_of(abi::Rows rows, std::size_t row) {
    return static_cast<unsigned char*>(rows.first) + (row * rows.stride);
  }

  // Calls work(position).
  template <class Work>
  static abi::Failure with(const void* position, const Work& work) {
    return guarded([&] { work(*Loaded<Position>(position)); });
  }

  // Calls work(position, row).
  template <class Work>
  static abi::Failure each(abi::Rows rows, const Work& work) {
    return guarded([&] {
      for (std::size_t row = 0; row < rows.count; ++row) {
        const Loaded<Position> loaded(row_of(rows, row));
        const Position& position = *loaded;
        fill_stack();
        work(position, row);
      }
    });
  }

  template <class Make>
  static abi::Failure make(void* position, const Make& made) {
    return guarded([&] { store<Position>(position, made); });
  }

  contract::Move opened(const abi::Move& move) const {
    using Form = contract::Move::Form;
    if (has_chances<Rules> && move.form == abi::kOutcomes) {
      return {.form = Form::kOutcome, .outcome = move.kind};
    }
    if (move.form == abi::kNames) {
      return {.form = Form::kNamed, .name = description_.named_moves[move.kind]};
    }
    return {move.form == abi::kSteps ? Form::kStep : Form::kPlace,
            {move.from_file, move.from_rank},
            {move.to_file, move.to_rank},
            move.kind};
  }

  static abi::Failure create(const abi::Host* host, void** game) {
    return guarded([&] {
      contract::Options options(*host);
      *game = new Exported(options);
      send(self(*game).description_, *host);
      if (self(*game).description_.repetition.empty()) return;
      if (!fits_identity<Rules> || !fits_irreversible<Rules>) {
        throw std::invalid_argument(
            "a repetition needs the public functions `Position identity(const Position&) const` "
            "and `bool irreversible(const Position&, Move) const`, if it has those names at all");
      }
    });
  }

  static abi::Failure initial(const void* game, void* out) {
    return make(out, [&] { return rules(game).initial(); });
  }

  static abi::Failure setup(const void* game, const abi::Board* data, int player, void* out) {
    const contract::Board board(*const_cast<abi::Board*>(data));  // only read
    return make(out,
                [&] { return rules(game).setup(board, static_cast<contract::Player>(player)); });
  }

  static abi::Failure players(const void* game, abi::Rows rows, std::uint8_t* out) {
    return each(rows, [&](const Position& position, std::size_t row) {
      out[row] = static_cast<std::uint8_t>(rules(game).player(position));
    });
  }

  static abi::Failure statuses(const void* game, abi::Rows rows, std::uint8_t* out) {
    return each(rows, [&](const Position& position, std::size_t row) {
      out[2 * row] = static_cast<std::uint8_t>(rules(game).player(position));
      out[(2 * row) + 1] = static_cast<std::uint8_t>(rules(game).result(position));
      if constexpr (has_chances<Rules>) {
        contract::ChanceList outcomes;
        if (out[(2 * row) + 1] == 0) rules(game).chances(position, outcomes);
        if (!outcomes.empty()) out[2 * row] |= abi::kChanceBit;
      }
    });
  }

  [[gnu::noinline]] static abi::Failure moves(const void* game, abi::Rows rows, abi::Move* out,
                                              int room, int* counts, abi::Placed* placed) {
    return each(rows, [&](const Position& position, std::size_t row) {
      if constexpr (has_chances<Rules>) {
        contract::ChanceList outcomes(out + (row * room), room);
        rules(game).chances(position, outcomes);
        counts[row] = outcomes.size();
        if (!outcomes.empty()) return;
      }
      BasicMoveList<Game> list(out + (row * room), room, self(game).description_.named_moves,
                               placed == nullptr ? nullptr : placed + row);
      rules(game).moves(position, list);
      counts[row] = list.listed();
    });
  }

  static abi::Failure draw(const void* game, abi::Rows rows, const double* shares, int most,
                           abi::Move* out) {
    return each(rows, [&](const Position& position, std::size_t row) {
      contract::ChanceList all;
      rules(game).chances(position, all);
      contract::ChanceList again;
      again.mark_ = shares[row] * all.total_;
      rules(game).chances(position, again);
      out[row] = {abi::kOutcomes, all.sound_ && all.size() <= most ? again.drawn_ : -1, 0, 0, 0, 0};
    });
  }

  static abi::Failure play(const void* game, abi::Rows rows, const abi::Move* chosen,
                           std::uint8_t* turned) {
    return each(rows, [&](const Position& position, std::size_t row) {
      void* next = row_of(rows, row);
      const Rules& own = rules(game);
      const contract::Move move = self(game).opened(chosen[row]);
      const contract::Player mover = turned == nullptr ? contract::Player{} : own.player(position);
      if constexpr (plays_in_place<Rules>) {
        alter<Position>(next, [&](Position& changed) { own.play(changed, move); });
      } else {
        store<Position>(next, [&] { return own.play(position, move); });
      }
      if (turned != nullptr) turned[row] = own.player(*Loaded<Position>(next)) != mover;
    });
  }

  // The boards come empty, with their size.
  static abi::Failure boards(const void* game, abi::Rows rows, abi::Board* out) {
    return each(rows, [&](const Position& position, std::size_t row) {
      if constexpr (has_at<Rules>) {
        self(game).read_stones(position, out[row].stones);
      } else {
        out[row].stones[0] = 0;
      }
      if constexpr (has_annotate<Rules>) {
        contract::Board board(out[row]);
        rules(game).annotate(position, board);
      }
    });
  }

  [[gnu::always_inline]] void read_stones(const Position& position, std::uint8_t* stones) const {
    // Where the compiler knows the bounds, it drops a Grid's checks and copies several at once.
    const int files = std::min(description_.files, abi::kLongestSide);
    const int ranks = std::min(description_.ranks, abi::kLongestSide);
    if (!description_.holes.empty() || files < 8) {
      read_cells(position, stones);
    } else if (files == 8 && ranks == 8) {
      read_ranks(position, 8, 8, stones);
    } else {
      read_ranks(position, files, ranks, stones);
    }
  }

  // The compiler can make one load of these.
  template <int Count>
  [[gnu::always_inline]] void read_run(const Position& position, int file, int rank,
                                       std::uint8_t* stones) const {
    std::uint64_t run = 0;
    for (int i = 0; i < Count; ++i) {
      run |= std::uint64_t{Access::code(rules_.at(position, contract::Square{file + i, rank}))}
             << (8 * i);
    }
    std::memcpy(stones + file, &run, Count);
  }

  [[gnu::always_inline]] void read_ranks(const Position& position, int files, int ranks,
                                         std::uint8_t* stones) const {
    for (int rank = 0; rank < ranks; ++rank, stones += files) {
      read_run<8>(position, 0, rank, stones);
      if (files >= 12) read_run<4>(position, 8, rank, stones);
      if (files >= 16) read_run<4>(position, 12, rank, stones);
      const int rest = files & ~3;
      if (rest < files) read_run<1>(position, rest, rank, stones);
      if (rest + 1 < files) read_run<1>(position, rest + 1, rank, stones);
      if (rest + 2 < files) read_run<1>(position, rest + 2, rank, stones);
    }
  }

  void read_cells(const Position& position, std::uint8_t* stones) const {
    const bool has_holes = !description_.holes.empty();
    for (const contract::Square square :
         contract::Squares(description_.files, description_.ranks)) {
      *stones++ = has_holes && is_hole_[square] ? 0 : Access::code(rules_.at(position, square));
    }
  }

  // Inlined, it would have compilers warn of the seats that a game lacks.
  [[gnu::noinline]] int score_of(const Position& position, contract::Player player) const {
    return rules_.score(position, player);
  }

  static void add_texts(abi::Table& table) {
// NOLINTBEGIN(bugprone-macro-parentheses)
#define STONEZERO_TEXT(name)                                                              \
  if constexpr (has_##name<Rules>) {                                                      \
    table.name = [](const void* game, const void* bytes, const char** out) {              \
      return with(bytes, [&](const Position& at) { *out = kept(rules(game).name(at)); }); \
    };                                                                                    \
  }
    // NOLINTEND(bugprone-macro-parentheses)
    STONEZERO_TEXT(validate)
    STONEZERO_TEXT(ending)
    STONEZERO_TEXT(summary)
    STONEZERO_TEXT(text)
#undef STONEZERO_TEXT
    if constexpr (has_parse<Rules>) {
      table.parse = [](const void* game, const char* text, std::size_t size, void* out) {
        return make(out, [&] { return rules(game).parse(std::string(text, size)); });
      };
    }
    if constexpr (has_chances<Rules> && has_outcome_text<Rules>) {
      table.outcome_text = [](const void* game, const void* bytes, int outcome, const char** out) {
        return with(
            bytes, [&](const Position& at) { *out = kept(rules(game).outcome_text(at, outcome)); });
      };
    }
    if constexpr (has_move_text<Rules>) {
      table.move_text = [](const void* game, const void* bytes, const abi::Move* move,
                           const char** out) {
        return with(bytes, [&](const Position& at) {
          *out = kept(rules(game).move_text(at, self(game).opened(*move)));
        });
      };
    }
  }

  static void add_numbers(abi::Table& table) {
    if constexpr (has_path<Rules>) {
      table.path = [](const void* game, const void* bytes, const abi::Move* move, abi::Path* out) {
        return with(bytes, [&](const Position& at) {
          const contract::Path path = rules(game).path(at, self(game).opened(*move));
          const auto from = path.from.value_or(contract::Square{});
          const auto over = path.over.value_or(contract::Square{});
          const auto to = path.to.value_or(contract::Square{});
          *out = {path.from_hand,      path.from.has_value(),  path.over.has_value(),
                  path.to.has_value(), {from.file, from.rank}, {over.file, over.rank},
                  {to.file, to.rank}};
        });
      };
    }
    if constexpr (has_score<Rules>) {
      table.score = [](const void* game, const void* bytes, int* by_player) {
        return with(bytes, [&](const Position& at) {
          for (int seat = 0; seat < self(game).seats_; ++seat) {
            by_player[seat] = self(game).score_of(at, contract::nth_player(seat));
          }
        });
      };
    }
    if constexpr (has_heuristic<Rules>) {
      table.heuristic = [](const void* game, const void* bytes, int* out) {
        return with(bytes, [&](const Position& at) { *out = rules(game).heuristic(at); });
      };
    }
    if constexpr (has_margin<Rules>) {
      table.margin = [](const void* game, const void* bytes, float* out) {
        return with(bytes, [&](const Position& at) { *out = rules(game).margin(at); });
      };
    }
    if constexpr (has_wins_in_one<Rules>) {
      table.wins_in_one = [](const void* game, abi::Rows rows, std::uint8_t* out) {
        return each(rows, [&](const Position& at, std::size_t row) {
          const bool goes_on = rules(game).result(at) == contract::Result::kNone;
          out[row] = goes_on && rules(game).wins_in_one(at) ? 1 : 0;
        });
      };
    }
    if constexpr (has_random_setup<Rules>) {
      table.random_setup = [](const void* game, const abi::Dice* dice, void* out) {
        contract::Random random(*dice);
        return make(out, [&] { return rules(game).random_setup(random); });
      };
    }
    if constexpr (has_features<Rules>) {
      table.features = [](const void* game, const void* bytes, abi::Features* out) {
        contract::Features features(*out);
        return with(bytes, [&](const Position& at) { rules(game).features(at, features); });
      };
    }
  }

  static void add_repetition(abi::Table& table) {
    if constexpr (has_identity<Rules>) {
      table.identity = [](const void* game, const void* bytes, void* out) {
        return make(out, [&] { return rules(game).identity(*Loaded<Position>(bytes)); });
      };
    }
    if constexpr (has_irreversible<Rules>) {
      table.irreversible = [](const void* game, const void* bytes, const abi::Move* move,
                              int* out) {
        return with(bytes, [&](const Position& at) {
          *out = rules(game).irreversible(at, self(game).opened(*move)) ? 1 : 0;
        });
      };
    }
  }

  Rules rules_;
  contract::Description description_;
  int seats_;
  contract::Grid<abi::kLongestSide, abi::kLongestSide, bool> is_hole_;
};

template <class Rules, class Game = void>
abi::Table table_of() {
  if constexpr (meets_contract<Rules, BasicMoveList<Game>>()) {
    return Exported<Rules, Game>::table();
  } else {
    return {};
  }
}

}  // namespace stonezero::detail
// NOLINTEND(readability-redundant-typename,readability-static-accessed-through-instance)
