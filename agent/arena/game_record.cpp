#include "agent/arena/game_record.h"

#include "core/json.h"

namespace stonezero {
namespace {

constexpr std::string_view kFormat = "stonezero-game";
constexpr int kFormatVersion = 2;  // a duel's record is still of version 1

// Unlike Json, it never copies a value as it grows; a copy of deep input would exhaust the stack.
using Input = nlohmann::json;

template <class T>
T field(const Input& object, const char* key, std::string_view kind) {
  try {
    return object.at(key).get<T>();
  } catch (const Input::exception&) {
    throw InputError("it needs '{}', as {}", key, kind);
  }
}

GameId game_id(const Input& object) {
  const auto rules = field<std::map<std::string, std::string>>(object, "rules", "texts by name");
  const auto optional = [&](const char* key) {
    return object.contains(key) ? field<std::string>(object, key, "text") : "";
  };
  return {field<std::string>(object, "game", "text"),
          {rules.begin(), rules.end()},
          optional("game_fingerprint"),
          Edition::parse(optional("game_edition"))};
}

}  // namespace

bool is_record(const Input& object) {
  const auto format = object.find("format");
  return format != object.end() && format->is_string() && format->get<std::string>() == kFormat;
}

StoredRecord replay_record(const Input& object, const GameFinder& find) {
  if (field<std::string>(object, "format", kFormat) != kFormat) {
    throw InputError("not a StoneZero game record");
  }
  if (const auto version = field<double>(object, "format_version", "a number");
      version != 1 && version != kFormatVersion) {
    throw InputError(
        "its format_version is {} and this release reads up to {}; a newer StoneZero may open it",
        version, kFormatVersion);
  }
  const GameId id = game_id(object);
  const auto game = find(id);
  game->check_notation(id);
  GameRecord record;
  const int seats = game->info().seats;
  record.players = field<std::vector<std::string>>(object, "players", "a name for each seat");
  if (std::ssize(record.players) < seats)
    throw InputError("it needs 'players', as {} names", seats);
  record.players.resize(seats);
  record.start = game->parse(field<std::string>(object, "start", "a position"));
  State end = record.start;
  for (const auto& move : field<std::vector<std::string>>(object, "moves", "a list of texts")) {
    record.actions.push_back(game->parse_move(end, move));
    end = game->after(end, record.actions.back());
  }

  const Status status = game->status(end);
  const auto said = field<std::string>(object, "result", "text");
  record.result = status.result;
  if (object.contains("forfeit") && !status.over()) {
    record.forfeit = field<std::string>(object, "forfeit", "text");
    record.result = loss_for(status.player, seats);
  } else if (object.contains("ending") && !status.over()) {
    record.ending = field<std::string>(object, "ending", "text");
    record.result = parse_result(said, seats).value_or(Result::kNone);
  }
  if (said != result_name(record.result)) {
    throw InputError("its result is {}, but its moves give {}", quote(said),
                     result_name(record.result));
  }
  return {game, std::move(record), 0, ""};
}

std::string record_line(const Game& game, const GameRecord& record) {
  const GameId id = game.id();
  Json object = {{"format", kFormat},
                 {"format_version", game.info().is_duel() ? 1 : kFormatVersion},
                 {"game", id.name},
                 {"rules", id.rules},
                 {"players", record.players},
                 {"result", result_name(record.result)},
                 {"start", game.text_with_history(record.start)},
                 {"moves", game.line_text(record.start, record.actions)}};
  if (game.info().seats == 1) {
    State end = record.start;
    for (const Action action : record.actions) end = game.after(end, action);
    object["payoff"] = game.payoffs(end)[0];
  }
  if (!id.fingerprint.empty()) object["game_fingerprint"] = id.fingerprint;
  if (id.edition.known()) object["game_edition"] = id.edition.text();
  if (!record.forfeit.empty()) object["forfeit"] = record.forfeit;
  if (!record.ending.empty()) object["ending"] = record.ending;
  return json_text(object) + "\n";
}

}  // namespace stonezero
