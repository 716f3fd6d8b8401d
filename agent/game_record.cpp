#include "agent/game_record.h"

#include <algorithm>
#include <sstream>

#include "core/files.h"
#include "core/json.h"
#include "env/registry.h"

namespace stonezero {
namespace {

constexpr std::string_view kFormat = "stonezero-game";
constexpr int kFormatVersion = 1;
constexpr size_t kMaxRecordBytes = size_t{1} << 31;

// Unlike Json, it never copies a value as it grows; a copy of deep input would exhaust the stack.
using Input = nlohmann::json;

template <class T>
T field(const Input& object, const char* key, std::string_view kind) {
  try {
    return object.at(key).get<T>();
  } catch (const Input::exception&) {
    throw InputError("it needs '", key, "', as ", kind);
  }
}

StoredRecord replay(const Input& object) {
  if (field<std::string>(object, "format", kFormat) != kFormat) {
    throw InputError("not a StoneZero game record");
  }
  if (const auto version = field<double>(object, "format_version", "a number");
      version != kFormatVersion) {
    throw InputError("its format_version is ", version, " and this release reads ", kFormatVersion,
                     "; a newer StoneZero may open it");
  }
  const auto rules = field<std::map<std::string, std::string>>(object, "rules", "texts by name");
  const auto game =
      make_game(field<std::string>(object, "game", "text"), {rules.begin(), rules.end()});
  GameRecord record;
  record.players = field<std::array<std::string, 2>>(object, "players", "two names");
  record.start = game->parse(field<std::string>(object, "start", "a position"));
  State state = record.start;
  for (const auto& move : field<std::vector<std::string>>(object, "moves", "a list of texts")) {
    record.actions.push_back(game->parse_move(state, move));
    state = game->after(state, record.actions.back());
  }

  const Status status = game->status(state);
  const auto said = field<std::string>(object, "result", "text");
  record.result = status.result;
  if (object.contains("forfeit") && !status.over()) {
    record.forfeit = field<std::string>(object, "forfeit", "text");
    record.result = win_for(other(status.player));
  } else if (object.contains("ending") && !status.over()) {
    record.ending = field<std::string>(object, "ending", "text");
    for (const Result result : {Result::kFirstWins, Result::kSecondWins, Result::kDraw}) {
      if (said == result_name(result)) record.result = result;
    }
  }
  if (said != result_name(record.result)) {
    throw InputError("its result is ", quote(said), ", but its moves give ",
                     result_name(record.result));
  }
  return {game, std::move(record)};
}

}  // namespace

std::string record_line(const Game& game, const GameRecord& record) {
  Json object = {{"format", kFormat},
                 {"format_version", kFormatVersion},
                 {"game", game.info().name},
                 {"rules", game.rules()},
                 {"players", record.players},
                 {"result", result_name(record.result)},
                 {"start", game.text(record.start)},
                 {"moves", game.line_text(record.start, record.actions)}};
  if (!record.forfeit.empty()) object["forfeit"] = record.forfeit;
  if (!record.ending.empty()) object["ending"] = record.ending;
  return json_text(object) + "\n";
}

// Objects may span lines or stand in a list, as after other tools. Damage past the game that is
// wanted does no harm.
StoredRecord decode_record(std::string_view bytes, size_t number) {
  std::istringstream in(decode_text(bytes));
  StoredRecord wanted;
  size_t games = 0;
  while (!(in >> std::ws).eof()) {
    Input object;
    try {
      in >> object;
      const size_t count = object.is_array() ? object.size() : 1;
      if (games < number && number <= games + count) {
        wanted = replay(object.is_array() ? object[number - games - 1] : object);
      }
      games += count;
    } catch (const Input::exception&) {
      if (games >= number) break;
      throw InputError("game ", games + 1, " is not valid JSON");
    } catch (const InputError& error) {
      throw InputError("game ", number, ": ", error.what());
    }
  }
  if (!wanted.game) throw InputError("it has no game ", number, ", since it holds ", games);
  wanted.games_in_file = games;
  return wanted;
}

StoredRecord load_record(const std::filesystem::path& path, size_t number) {
  return decode_file(path, kMaxRecordBytes,
                     [&](std::string_view bytes) { return decode_record(bytes, number); });
}

}  // namespace stonezero
