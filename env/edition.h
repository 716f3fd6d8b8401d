// Which edition of a game file something was made with. A fingerprint says only that two files may
// play alike; this tells them apart, and says what kind of edit lies between them.
#pragma once

#include <string>
#include <string_view>

namespace stonezero {

// Each part is a hash, in hex digits. Stored files hold them, so none may change its meaning.
struct Edition {
  std::string code;        // the source but for comments and spacing; empty if that is unknown
  std::string transcript;  // the survey's games as text, with no input of the net
  std::string letters;     // those by which a position's text tells the sides apart
  std::string names;       // of what the net's inputs and actions stand for, in any order
  std::string order;       // of the same, in their order

  // The parts with hyphens between. Any other text gives an edition that is wholly unknown.
  static Edition parse(std::string_view text);
  std::string text() const;

  bool known() const { return !transcript.empty(); }
  bool operator==(const Edition&) const = default;
};

// What has changed, as far as can be told. A released file has no edition, and shows only `rules`.
struct Edit {
  bool code = false;      // set with any of the others
  bool rules = false;     // random games go otherwise
  bool notation = false;  // stored positions and moves would be misread
  bool inputs = false;    // a stored net would be shown one thing in the place of another

  static Edit between(const Edition& before, const Edition& now, bool same_fingerprint);

  // "the rules of hex were edited", or the same of its code.
  std::string text(std::string_view game) const;
};

}  // namespace stonezero
