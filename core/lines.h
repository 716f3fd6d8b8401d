#pragma once

#include <istream>
#include <string>

#include "core/error.h"

namespace stonezero {

constexpr size_t kLongestLine = 1 << 20;

// Like std::getline, without a leading byte-order mark. A line over the limit is read to its end
// and refused with an InputError, so the caller may go on.
inline bool read_line(std::istream& in, std::string& line) {
  line.clear();
  char letter = 0;
  while (in.get(letter) && letter != '\n') {
    if (line.size() <= kLongestLine) line += letter;
  }
  if (line.size() > kLongestLine) throw InputError("the line is over {} bytes", kLongestLine);
  if (line.starts_with("\xEF\xBB\xBF")) line.erase(0, 3);
  return in.good() || !line.empty();
}

}  // namespace stonezero
