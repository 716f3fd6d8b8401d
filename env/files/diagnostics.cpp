#include "env/files/diagnostics.h"

#include <algorithm>
#include <optional>

#include "core/os/files.h"

namespace stonezero {
namespace {

constexpr size_t kLongestCause = 300;
constexpr size_t kNone = std::string_view::npos;

struct Place {
  std::string file;
  int64_t line;
};

// From "FILE:LINE:...", if the file is the user's: the source, or a header beside or below it.
std::optional<Place> users_place(std::string_view line, const std::filesystem::path& source) {
  const std::string folder = std::filesystem::absolute(source).parent_path().string() + "/";
  const bool in_source = line.starts_with(source.string() + ":");
  if (!in_source && !line.starts_with(folder)) return std::nullopt;
  const size_t colon = in_source ? source.string().size() : line.find(':', folder.size());
  if (colon == kNone) return std::nullopt;
  const auto number = parse_integer(split(line.substr(colon + 1), ':')[0]);
  const std::string_view file = line.substr(0, colon);
  if (!number || (!in_source && file.find("/scratch/", folder.size() - 1) != kNone))
    return std::nullopt;
  return Place{std::string(file), *number};
}

std::string short_cause(std::string_view line) {
  if (const size_t undefined = line.find("undefined reference"); undefined != kNone) {
    return formatted("{}, which is declared and has no body", line.substr(undefined));
  }
  std::string cause(line.substr(line.find("error: ") + 7));
  // Our own assertions say it all in their message, which Clang puts last and in quotes.
  if (cause.starts_with("static assertion failed: ")) cause.erase(0, cause.find(": ") + 2);
  if (cause.starts_with("static_assert failed")) cause.erase(0, cause.find('"'));
  for (const std::string_view noise : {"stonezero::contract::", "stonezero::detail::"}) {
    for (size_t at = 0; (at = cause.find(noise)) != kNone;) cause.erase(at, noise.size());
  }
  return cause.size() > kLongestCause ? cause.substr(0, kLongestCause) + "..." : cause;
}

// Our assertions are reported at STONEZERO_GAME. The line of what they are about is more use.
std::optional<int64_t> line_of_subject(std::string_view cause, std::string_view text) {
  const size_t signature = cause.find("function `");
  const std::string_view head = cause.substr(0, cause.find('(', signature) + 1);
  size_t found = signature == kNone ? kNone : text.find(head.substr(head.rfind(' ')));
  if (cause.find("a Position m") != kNone) found = text.find("struct Position");
  if (found == kNone) return std::nullopt;
  return 1 + std::ranges::count(text.substr(0, found), '\n');
}

bool is_error(std::string_view line) {
  return line.find("error: ") != kNone || line.find("undefined reference") != kNone;
}

}  // namespace

std::string first_error(std::string_view output, const std::filesystem::path& source,
                        std::string_view text, const std::string& compiler) {
  const auto lines = split(output, '\n');
  const auto error = std::ranges::find_if(lines, is_error);
  if (error == lines.end()) {
    return formatted("{}: the compiler {} failed: {}", source.string(), compiler,
                     quote(trim(output)));
  }
  const std::string cause = short_cause(*error);
  if (cause.find("c++20") != kNone) {
    return formatted("{} needs C++20, which {} lacks; set CXX to a newer compiler", source.string(),
                     compiler);
  }

  // For an error inside a library, GCC names the user's line before it, and Clang after.
  std::optional<Place> place;
  for (auto line = error + 1; !place && line-- != lines.begin();)
    place = users_place(*line, source);
  for (auto line = error; !place && line != lines.end(); ++line) place = users_place(*line, source);
  if (!place) return formatted("{}: {}", source.string(), cause);
  if (const auto better = line_of_subject(cause, text)) place = {source.string(), *better};

  const std::string content =
      place->file == source.string() ? std::string(text) : read_file(place->file, SIZE_MAX);
  const auto code = split(content, '\n');
  std::string message = formatted("{}:{}: {}", place->file, place->line, cause);
  if (place->line >= 1 && place->line <= std::ssize(code)) {
    message += formatted("\n    {}", trim(code[place->line - 1]).substr(0, kLongestCause));
  }
  const auto more = std::ranges::count_if(lines, is_error) - 1;
  return more == 0
             ? message
             : formatted("{}\n--verbose shows the compiler's {} further errors", message, more);
}

}  // namespace stonezero
