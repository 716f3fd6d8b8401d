#include "env/files/bare_code.h"

#include <algorithm>
#include <array>
#include <utility>

namespace stonezero {
namespace {

bool in_word(char letter) {
  const auto code = static_cast<unsigned char>(letter);
  return (code >= '0' && code <= '9') || ((code | 32) >= 'a' && (code | 32) <= 'z') ||
         code == '_' || code == '$' || code >= 128;
}

// Whether the two would be one token, with no space between.
bool would_join(char before, char after) {
  constexpr std::array<std::string_view, 11> kPairs = {"++", "--", "&&", "||", "<<", "->",
                                                       "::", "##", "..", "//", "/*"};
  const std::array pair = {before, after};
  return (in_word(before) && in_word(after)) ||
         std::ranges::count(kPairs, std::string_view(pair.data(), 2)) > 0;
}

size_t past(std::string_view text, std::string_view ending, size_t from) {
  const size_t found = text.find(ending, from);
  return found == std::string_view::npos ? text.size() : found + ending.size();
}

// The length of what `text` begins with: a literal, a word, a number or a single character.
size_t token_length(std::string_view text) {
  size_t end = 1;
  if (text[0] == '"' || text[0] == '\'') {
    while (end < text.size() && text[end] != text[0] && text[end] != '\n') {
      end += text[end] == '\\' ? 2 : 1;
    }
    return std::min(end + 1, text.size());
  }
  if (!in_word(text[0])) return end;
  const bool number = text[0] <= '9' && text[0] >= '0';
  while (end < text.size() && (in_word(text[end]) || (number && text[end] == '\''))) ++end;
  if (text.substr(end - 1, 2) != "R\"") return end;
  const size_t body = past(text, "(", end);
  return past(text, ")" + std::string(text.substr(end + 1, body - end - 2)) + "\"", body);
}

// Without carriage returns, and with the lines that end in a backslash joined.
std::string spliced(std::string_view source) {
  std::string text;
  for (const char letter : source) {
    if (letter == '\n' && text.ends_with('\\')) {
      text.pop_back();
    } else if (letter != '\r') {
      text += letter;
    }
  }
  return text;
}

}  // namespace

std::string bare_code(std::string_view source) {
  const std::string whole = spliced(source);
  std::string code;
  bool spaced = false;
  bool in_directive = false;
  for (std::string_view rest = whole; !rest.empty();) {
    size_t length = 1;
    const bool was_spaced = std::exchange(spaced, true);
    if (rest.starts_with("//")) {
      length = std::min(rest.find('\n'), rest.size());
    } else if (rest.starts_with("/*")) {
      length = past(rest, "*/", 2);
    } else if (rest[0] == '\n') {
      if (std::exchange(in_directive, false)) code += '\n';
    } else if (std::string_view(" \t\v\f").find(rest[0]) == std::string_view::npos) {
      // In a directive, `F (x)` is not `F(x)`.
      const bool matters =
          !code.empty() && (would_join(code.back(), rest[0]) ||
                            (in_directive && in_word(code.back()) && rest[0] == '('));
      if (was_spaced && matters) code += ' ';
      length = token_length(rest);
      code += rest.substr(0, length);
      in_directive = in_directive || rest[0] == '#';
      spaced = false;
    }
    rest.remove_prefix(length);
  }
  return in_directive ? code + '\n' : code;
}

}  // namespace stonezero
