#include "agent/gtp/gtp.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <ostream>

#include "agent/gtp/vertex.h"
#include "core/lines.h"
#include "env/picture.h"

namespace stonezero {
namespace {

using Arguments = std::span<const std::string_view>;

Player colour_of(std::string_view word) {
  const std::string colour = lower(word);
  if (colour == "b" || colour == "black") return Player::kFirst;
  if (colour == "w" || colour == "white") return Player::kSecond;
  throw InputError("syntax error");
}

int64_t number_of(std::string_view word) {
  const std::optional<int64_t> number = parse_integer(word);
  if (!number || *number < 0 || *number > INT32_MAX) throw InputError("syntax error");
  return *number;
}

// A refusal is an InputError, in the protocol's words where it has any, and changes nothing.
class Session {
 public:
  Session(const Game& game, const Bot& bot, Budget budget)
      : game_(&game), agent_(bot.make_agent()), budget_(std::move(budget)) {
    clear_board({});
  }

  std::string answer(std::string_view command, Arguments arguments) {
    const auto found = commands().find(command);
    if (found == commands().end()) throw InputError("unknown command");
    if (arguments.size() < found->second.arguments) throw InputError("syntax error");
    return found->second.run(*this, arguments);
  }

 private:
  struct Command {
    size_t arguments;
    std::function<std::string(Session&, Arguments)> run;
  };

  static const std::map<std::string_view, Command>& commands() {
    const auto says = [](const char* text) {
      return Command{0, [text](Session& /*session*/, Arguments /*arguments*/) { return text; }};
    };
    static const std::map<std::string_view, Command> kCommands = {
        {"protocol_version", says("2")},
        {"name", says("StoneZero")},
        {"version", says(STONEZERO_VERSION)},
        {"quit", says("")},
        {"known_command",
         {1, [](Session& /*session*/,
                Arguments name) { return commands().contains(name[0]) ? "true" : "false"; }}},
        {"list_commands",
         {0, [](Session& /*session*/, Arguments /*arguments*/) { return command_names(); }}},
        {"boardsize", {1, &Session::boardsize}},
        {"clear_board", {0, &Session::clear_board}},
        {"komi", {1, &Session::komi}},
        {"play", {2, &Session::play}},
        {"genmove", {1, &Session::genmove}},
        {"undo", {0, &Session::undo}},
        {"showboard", {0, &Session::showboard}},
        {"time_left", {3, &Session::time_left}}};
    return kCommands;
  }

  static std::string command_names() {
    std::vector<std::string_view> names;
    for (const auto& [name, command] : commands()) names.push_back(name);
    return join(names, "\n");
  }

  // NOLINTBEGIN(modernize-use-string-view): all commands have one signature
  std::string boardsize(Arguments sizes) {
    if (number_of(sizes.front()) != game_->info().files ||
        number_of(sizes.back()) != game_->info().ranks) {
      throw InputError("unacceptable size");
    }
    return clear_board({});
  }

  std::string clear_board(Arguments /*arguments*/) {
    history_ = {game_->initial_state()};
    milliseconds_ = {Budget::kUnlimited, Budget::kUnlimited};
    agent_->new_game(++games_);
    return "";
  }

  // A bot that played on under another komi would misjudge every close game.
  std::string komi(Arguments given) {
    const auto own = game_->rules().find("komi");
    if (own == game_->rules().end() || std::strtod(own->second.c_str(), nullptr) ==
                                           std::strtod(std::string(given[0]).c_str(), nullptr)) {
      return "";
    }
    throw InputError("this engine was started with --rule komi={}", own->second);
  }

  // The protocol lets a colour move out of turn, as for a handicap. The other then passes.
  std::optional<State> with_turn_of(Player player) const {
    State state = history_.back();
    if (!game_->status(state).over() && game_->status(state).player != player) {
      if (const auto pass = action_at(*game_, state, "pass")) state = game_->after(state, *pass);
    }
    return game_->status(state) == Status{player} ? std::optional(state) : std::nullopt;
  }

  std::string play(Arguments move) {
    const std::optional<State> state = with_turn_of(colour_of(move[0]));
    const auto action = state ? action_at(*game_, *state, move[1]) : std::nullopt;
    if (!action && (state || lower(move[1]) != "pass")) throw InputError("illegal move");
    history_.push_back(state && action ? game_->after(*state, *action) : history_.back());
    return "";
  }

  std::string genmove(Arguments colour) {
    const Player player = colour_of(colour[0]);
    const std::optional<State> state = with_turn_of(player);
    if (!state) {
      history_.push_back(history_.back());
      return "pass";
    }
    Budget budget = budget_;
    budget.milliseconds = std::min(budget.milliseconds, milliseconds_[index(player)]);
    const Action action = agent_->think(*state, budget).best();
    history_.push_back(game_->after(*state, action));
    return vertex_of(*game_, *state, action);
  }

  std::string undo(Arguments /*arguments*/) {
    if (history_.size() == 1) throw InputError("cannot undo");
    history_.pop_back();
    return "";
  }

  std::string showboard(Arguments /*arguments*/) {
    std::string board = picture(*game_, game_->view(history_.back()), {}, {});
    board.erase(std::min(board.size(), board.find("\n\n")));  // an empty line would end the answer
    return "\n" + board.erase(board.find_last_not_of('\n') + 1);
  }

  std::string time_left(Arguments clock) {
    constexpr int64_t kMovesAhead = 30;  // where the clock has no number of stones
    const int64_t stones = number_of(clock[2]);
    milliseconds_[index(colour_of(clock[0]))] =
        std::max<int64_t>(1, 1000 * number_of(clock[1]) / (stones > 0 ? stones + 1 : kMovesAhead));
    return "";
  }
  // NOLINTEND(modernize-use-string-view)

  const Game* game_;
  std::unique_ptr<Agent> agent_;
  Budget budget_;
  std::vector<State> history_;             // the start, and then after each command that played
  std::array<int64_t, 2> milliseconds_{};  // that each player's clock allows for a move
  uint64_t games_ = 0;
};

}  // namespace

void serve_gtp(const Game& game, const Bot& bot, const Budget& budget, std::istream& in,
               std::ostream& out) {
  check_suits_gtp(game);
  Session session(game, bot, budget);
  for (bool going = true; going;) {
    std::string id;
    std::string answer;
    char sign = '=';
    try {
      std::string line;
      if (!read_line(in, line)) return;
      std::vector<std::string_view> parts = words(std::string_view(line).substr(0, line.find('#')));
      if (!parts.empty() && parse_integer(parts[0])) id = parts[0];
      if (parts.empty()) continue;
      if (!id.empty()) parts.erase(parts.begin());
      if (parts.empty()) throw InputError("unknown command");
      answer = session.answer(parts[0], std::span(parts).subspan(1));
      going = parts[0] != "quit";
    } catch (const InputError& error) {
      sign = '?';
      answer = error.what();
    }
    out << sign << id << ' ' << answer << "\n\n" << std::flush;
  }
}

}  // namespace stonezero
