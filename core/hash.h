#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include "core/format.h"
#include "core/random.h"

namespace stonezero {

// 64 bits that are the same on every machine. They tell things apart, and guard against no attack.
class Hash {
 public:
  // Integers and enumerations.
  template <class... Numbers>
  Hash& add(Numbers... numbers) {
    ((value_ = mix64(value_ + kGoldenGamma + static_cast<uint64_t>(numbers))), ...);
    return *this;
  }

  Hash& add_text(std::string_view bytes) {
    add(bytes.size());
    for (size_t at = 0; at < bytes.size(); at += sizeof value_) {
      uint64_t word = 0;
      std::memcpy(&word, &bytes[at], std::min(sizeof word, bytes.size() - at));
      add(word);
    }
    return *this;
  }

  std::string text() const { return formatted("{:016x}", value_); }
  static bool is_text(std::string_view text) {
    return text.size() == 16 &&
           text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
  }

 private:
  uint64_t value_ = 0;
};

}  // namespace stonezero
