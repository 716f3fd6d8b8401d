#include "env/edition.h"

#include "core/text.h"

namespace stonezero {

Edition Edition::parse(std::string_view text) {
  constexpr size_t kLongest = 100;
  const auto parts = split(text, '-');
  if (parts.size() != 5 || text.size() > kLongest ||
      text.find_first_not_of("0123456789abcdef-") != std::string_view::npos) {
    return {};
  }
  const auto part = [&](int place) { return std::string(parts[place]); };
  return {part(0), part(1), part(2), part(3), part(4)};
}

std::string Edition::text() const {
  return known() ? formatted("{}-{}-{}-{}-{}", code, transcript, letters, names, order) : "";
}

// The fingerprint covers the games and the net's inputs, and the transcript the games and their
// text. So where just one of the two differs, the games are the same.
Edit Edit::between(const Edition& before, const Edition& now, bool same_fingerprint) {
  if (!before.known() || !now.known()) return {!same_fingerprint, !same_fingerprint};
  const bool same_text = before.transcript == now.transcript;
  Edit edit;
  edit.rules = !same_fingerprint && !same_text;
  edit.notation = (same_fingerprint && !same_text) || before.letters != now.letters;
  edit.inputs =
      (same_text && !same_fingerprint) || (before.names == now.names && before.order != now.order);
  edit.code = edit.rules || edit.notation || edit.inputs ||
              (!before.code.empty() && !now.code.empty() && before.code != now.code);
  return edit;
}

std::string Edit::text(std::string_view game) const {
  return rules ? formatted("the rules of {} were edited", game)
               : formatted("the code of {} was edited", game);
}

}  // namespace stonezero
