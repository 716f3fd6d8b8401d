#include "cli/terminal/terminal_game.h"

#include <unistd.h>

#include <cstdlib>
#include <iostream>

#include "agent/arena/record_file.h"
#include "cli/inputs.h"
#include "cli/terminal/display.h"
#include "cli/terminal/move_help.h"
#include "core/lines.h"
#include "env/endless.h"
#include "env/rules/rule_book.h"

namespace stonezero {
namespace {

constexpr size_t kMostMovesListed = 128;  // unasked; more would push the board off the screen
constexpr size_t kSampleMoves = 10;
constexpr std::string_view kPerson = "Player";  // in a record

std::string help_text(const Game& game) {
  const bool squares = (game.book().table().forms & (abi::kPlaces | abi::kSteps)) != 0;
  return formatted(
      "Type a move{}.\nOr type: hint, undo, moves, position, new, save FILE, open FILE, help, "
      "quit.\n",
      squares ? ", or a stone's square to see its moves. The last turn is in [brackets]" : "");
}

// No shell has read it, but people type it as they would for one.
std::string typed_path(std::string_view command, std::string_view text) {
  if (text.size() > 1 && (text[0] == '"' || text[0] == '\'') && text.back() == text[0]) {
    text = text.substr(1, text.size() - 2);
  }
  if (text.empty()) throw InputError("name a file, as in: {} game.jsonl", command);
  const char* home = std::getenv("HOME");
  if (home == nullptr || !text.starts_with("~/")) return std::string(text);
  return formatted("{}{}", home, text.substr(1));
}

}  // namespace

TerminalGame::TerminalGame(Setup setup)
    : setup_(std::move(setup)),
      history_{setup_.start},
      random_(setup_.seed),
      people_(setup_.people) {
  use(setup_.game);
  dice_ = {Dice(substream(setup_.seed, 0))};
}

void TerminalGame::use(const std::shared_ptr<const Game>& game) {
  opponent_ = setup_.opponent_for(game);
  game_ = game;
  agent_ = opponent_.bot.make_agent();
  agent_->new_game(random_.next());
}

void TerminalGame::open(const std::string& path, std::optional<int> number) {
  const StoredRecord stored =
      number ? load_record(path, *number, game_) : load_last_record(path, game_);
  check_record(*game_, stored, path);
  if (stored.game->id() != game_->id()) {
    use(stored.game);
    std::cout << "It goes on under the rules that it was played by. " << rules_text(game_->rules())
              << '\n';
  }
  history_ = {game_->parse(stored.game->text_with_history(stored.record.start))};
  actions_.clear();
  dice_.resize(1);
  for (const Action action : stored.record.actions) push(action);

  const std::vector<std::string>& names = stored.record.players;
  people_.resize(names.size());
  if (!setup_.seats_are_fixed && std::ranges::count(names, kPerson) > 0) {
    for (size_t seat = 0; seat < names.size(); ++seat) people_[seat] = names[seat] == kPerson;
  }
}

void TerminalGame::run() {
  introduce();
  std::cout << help_text(*game_);
  advance();
  while (true) {
    try {
      std::cout << (status().over() ? "" : name(status().player)) << "> " << std::flush;
      std::string line;
      const bool ended = !read_line(std::cin, line);
      if (ended || isatty(STDIN_FILENO) == 0) std::cout << '\n';  // no echo ended the prompt
      if (ended || !obey(trim(line))) return;
    } catch (const InputError& error) {
      std::cout << error.what() << "\nType help for the commands.\n";
    }
  }
}

bool TerminalGame::obey(std::string_view line) {
  if (line.empty()) return true;
  const std::string command = lower(line);
  const std::string word(words(command)[0]);
  const std::string_view rest = trim(line.substr(word.size()));
  if (is_move(command)) {  // first, in case a game has a move of one of these names
    push(game_->parse_move(state(), command));
    advance();
  } else if (command == "quit" || command == "exit" || command == "q") {
    return false;
  } else if (command == "help" || command == "?") {
    std::cout << help_text(*game_);
  } else if (command == "moves") {
    list_moves(/*all=*/true);
  } else if (command == "position") {
    std::cout << game_->text(state()) << '\n';
  } else if (command == "hint") {
    hint();
  } else if (command == "undo") {
    undo();
  } else if (command == "new") {
    dice_[0] = Dice(random_.next());
    go_back_to(0);
  } else if (word == "save") {
    save(typed_path(word, rest));
  } else if (word == "open" || word == "load") {
    open(typed_path(word, rest));
    introduce();
    advance();
  } else {
    pick_or_object(command);
  }
  return true;
}

bool TerminalGame::is_move(const std::string& text) const {
  return std::ranges::count(game_->legal_moves(state()), join(words(text), ""), lower) > 0;
}

void TerminalGame::push(Action legal_action) {
  dice_.push_back(dice_.back());
  dice_.back().count(status());
  history_.push_back(game_->after(state(), legal_action));
  actions_.push_back(legal_action);
}

void TerminalGame::go_back_to(size_t actions) {
  history_.resize(actions + 1);
  dice_.resize(actions + 1);
  actions_.resize(actions);
  advance();
}

// Lets the bot and chance act until a person must, then shows where things stand.
void TerminalGame::advance() {
  while (!status().over() && !is_persons(status())) {
    check_not_endless(*game_, state(), actions_.size());
    const bool chance = status().chance;
    const Action action = chance ? dice_.back().next(*game_, state())
                                 : agent_->think(state(), opponent_.budget).best();
    const MovePath path = game_->path(state(), action);
    const char* verb = path.dice.empty() ? " gets " : " rolls ";
    std::cout << name(status().player) << (chance ? verb : " plays ") << path.move << ".\n";
    push(action);
  }
  std::cout << '\n' << board_picture(*game_, game_->view(state()), last_turns_squares()) << '\n';
  list_moves(/*all=*/false);
}

void TerminalGame::introduce() const {
  std::array<std::vector<std::string_view>, 2> names;  // the bot's, then people's
  for (size_t seat = 0; seat < people_.size(); ++seat)
    names[people_[seat] ? 1 : 0].push_back(name(nth_player(static_cast<int>(seat))));
  std::cout << game_->info().title;
  if (!names[0].empty()) {
    std::cout << ": you are " << join(names[1], " and ") << ", the bot is "
              << join(names[0], " and ");
  } else if (people_.size() > 1) {
    std::cout << ": " << join(names[1], " against ");
  }
  std::cout << ".\n";
}

// A turn may have several actions, as a chain of takes does.
std::vector<std::string> TerminalGame::last_turns_squares() const {
  std::vector<std::string> squares;
  std::optional<Player> last;
  for (size_t ply = actions_.size(); ply-- > 0;) {
    const Status then = game_->status(history_[ply]);
    if (then.chance) continue;
    if (std::exchange(last, then.player).value_or(then.player) != then.player) break;
    for (const std::string& square : squares_of(game_->path(history_[ply], actions_[ply]))) {
      squares.push_back(square);
    }
    if (people_.size() == 1) break;
  }
  return squares;
}

void TerminalGame::list_moves(bool all) const {
  if (status().over()) {
    const std::string ending = game_->view(state()).ending;
    std::cout << "Game over: " << result_text(*game_, status().result, state()) << ". "
              << (ending.empty() ? "" : ending + " ") << "Type new, undo, save FILE or quit.\n";
    return;
  }
  std::vector<std::string> moves = game_->legal_moves(state());
  if (const size_t count = moves.size(); !all && count > kMostMovesListed) {
    moves.resize(kSampleMoves);
    moves.push_back(formatted("and {} more; type moves for them all.", count - kSampleMoves));
  }
  std::cout << wrap("Legal moves:", moves);
}

void TerminalGame::pick_or_object(const std::string& typed) const {
  if (status().over()) throw InputError("illegal move {}: the game is over", quote(typed));
  const MoveHelp help(*game_, state());
  const std::vector<MovePath> moves = help.moves_from(typed);
  if (moves.empty()) throw InputError("illegal move {}: {}", quote(typed), help.objection(typed));
  std::vector<std::string> texts(moves.size());
  std::ranges::transform(moves, texts.begin(), &MovePath::move);
  std::cout << '\n'
            << board_picture(*game_, help.with_targets(moves), {typed}) << '\n'
            << wrap(formatted("Moves from {}:", typed), texts);
}

void TerminalGame::hint() {
  if (status().over()) throw InputError("no hint: the game is over");
  Analysis analysis = agent_->think(state(), opponent_.hint_budget);
  agent_->foretell(analysis);
  agent_->new_game(random_.next());  // or the bot would play on from this longer search
  const std::string verdict = verdict_text(*game_, state(), analysis);
  std::cout << "Hint: " << game_->move_text(state(), analysis.best())
            << (verdict.empty() ? "" : " (" + verdict + ")") << '\n';
}

// Back to the last position in which a person acted.
void TerminalGame::undo() {
  for (size_t ply = actions_.size(); ply-- > 0;) {
    if (!is_persons(game_->status(history_[ply]))) continue;
    go_back_to(ply);
    return;
  }
  throw InputError("nothing to undo");
}

// It adds to the file, so that no earlier game is lost.
void TerminalGame::save(const std::string& path) const {
  GameRecord record = {{}, history_[0], actions_, status().result, "", ""};
  for (const bool person : people_) record.players.emplace_back(person ? kPerson : "StoneZero");
  try {
    RecordWriter(path).add(*game_, record);
  } catch (const RunError& error) {
    throw InputError("{}", error.what());  // the game goes on, and can be saved elsewhere
  }
  std::cout << "Saved in " << path << ". To go on later, type open " << path << '\n';
}

}  // namespace stonezero
