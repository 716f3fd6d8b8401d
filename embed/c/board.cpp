// A position's view, as the C API's structs.
#include <algorithm>
#include <map>

#include "embed/c/game.h"
#include "embed/c/guard.h"
#include "env/rules/rule_book.h"

using namespace stonezero;
using namespace stonezero::c_api;

// The structs point into the members above them, so it never moves.
struct stonezero::c_api::Drawing {
  BoardStyle style;
  View view;
  std::map<std::string, std::string> marks;  // by square
  std::map<Action, std::pair<MovePath, stonezero_path>> paths;
  stonezero_board board;
  std::vector<std::vector<stonezero_cell>> cells;  // (ranks, files), each from the top down
  std::vector<stonezero_counter> counters;
};

namespace {

std::vector<stonezero_cell> stack_on(Drawing& drawing, contract::Square square) {
  const BoardStyle& style = drawing.style;
  const char top = drawing.view.rows[style.ranks - 1 - square.rank][square.file];
  const char* marks = drawing.marks[square_name(square)].c_str();
  const auto& [count, under] = drawing.view.piles[square_name(square)];
  std::vector<stonezero_cell> stack;
  for (const char letter : top + under) {
    const auto depth = static_cast<int>(under.size() - stack.size());
    const auto stone = std::ranges::find(style.stones, letter, &StoneStyle::letter);
    if (stone == style.stones.end()) {
      const int content = letter == View::kHole ? STONEZERO_HOLE : STONEZERO_EMPTY;
      return {{"", "", "", marks, content, -1, count, 0}};
    }
    stack.push_back({stone->name.c_str(), stone->colour.c_str(), stone->symbol.c_str(), marks,
                     STONEZERO_STONE, stone->player ? index(*stone->player) : -1, count, depth});
  }
  return stack;
}

void draw(const stonezero_game& game, Drawing& drawing) {
  const BoardStyle& style = drawing.style = game.rules->style();
  View& view = drawing.view = game.rules->view(game.now.state);
  for (const auto& [name, squares] : view.marks) {
    for (const std::string& square : squares) {
      std::string& names = drawing.marks[square];
      names += names.empty() ? name : "," + name;
    }
  }
  for (int rank = 0; rank < style.ranks; ++rank) {
    for (int file = 0; file < style.files; ++file) {
      drawing.cells.push_back(stack_on(drawing, {file, rank}));
    }
  }
  for (auto& [name, values] : view.counters) {
    const bool shared = values.size() == 1;
    if (shared) values = std::vector(kMostSeats, values[0]);
    drawing.counters.push_back(
        {name.c_str(), {values[0], values[1]}, shared ? 1 : 0, values.data()});
  }
  drawing.board = {.title = style.title.c_str(),
                   .players = {style.players[0].c_str(),
                               style.players.size() > 1 ? style.players[1].c_str() : ""},
                   .ending = view.ending.c_str(),
                   .files = style.files,
                   .ranks = style.ranks,
                   .hexagonal = style.hexagonal ? 1 : 0,
                   .counter_count = static_cast<int>(view.counters.size()),
                   .turns_left = view.turns_left.value_or(-1),
                   .moves_played = static_cast<int>(game.earlier.size())};
}

Drawing& drawing_of(const stonezero_game* game) {
  if (!given(game, "game")->now.drawing) {
    auto drawing = std::make_shared<Drawing>();
    draw(*game, *drawing);
    game->now.drawing = std::move(drawing);
  }
  return *game->now.drawing;
}

stonezero_path squares_of(const Game& rules, const MovePath& path, Action action) {
  const auto square = [&](const std::string& name) {
    const auto found = rules.book().geometry().parse_square(name);
    return found ? stonezero_square{1, found->file, found->rank} : stonezero_square{};
  };
  return {.kind = path.kind.c_str(),
          .from = square(path.from),
          .over = square(path.over),
          .to = path.exit ? stonezero_square{1, (*path.exit)[0], (*path.exit)[1]} : square(path.to),
          .from_hand = path.from == "hand" ? 1 : 0,
          .action = path.outcome ? -1 : action};
}

}  // namespace

const stonezero_board* stonezero_game_board(const stonezero_game* game) {
  return guarded([&] { return &drawing_of(game).board; });
}

const char* stonezero_game_player_name(const stonezero_game* game, int player) {
  return guarded([&] { return item(drawing_of(game).style.players, player, "player").c_str(); });
}

const stonezero_cell* stonezero_game_cell(const stonezero_game* game, int file, int rank) {
  return stonezero_game_cell_under(game, file, rank, 0);
}

const stonezero_cell* stonezero_game_cell_under(const stonezero_game* game, int file, int rank,
                                                int depth) {
  return guarded([&] {
    const Drawing& drawing = drawing_of(game);
    check_range("file", file, 0, drawing.board.files - 1);
    check_range("rank", rank, 0, drawing.board.ranks - 1);
    const auto& stack = drawing.cells[(rank * drawing.board.files) + file];
    check_range("depth", depth, 0, stack[0].depth);
    return &stack[depth];
  });
}

const stonezero_counter* stonezero_game_counter(const stonezero_game* game, int index) {
  return guarded([&] { return &item(drawing_of(game).counters, index, "counter"); });
}

const stonezero_path* stonezero_game_path(const stonezero_game* game, const char* move) {
  return guarded([&] {
    auto& paths = drawing_of(game).paths;
    const Game& rules = *game->rules;
    const Action action = rules.parse_move(game->now.state, given(move, "move"));
    auto& [path, squares] =
        paths.try_emplace(action, rules.path(game->now.state, action), stonezero_path{})
            .first->second;
    squares = squares_of(rules, path, action);
    return &squares;
  });
}
