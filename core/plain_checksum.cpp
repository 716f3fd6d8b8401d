// For a build of the library alone, which then needs no zlib compiled for its platform.
#include <array>

#include "core/checksum.h"

namespace stonezero {

uint32_t crc32(std::string_view bytes, uint32_t crc) {
  static constexpr auto kRemainders = [] {
    std::array<uint32_t, 256> table{};
    for (uint32_t byte = 0; byte < table.size(); ++byte) {
      uint32_t rest = byte;
      for (int bit = 0; bit < 8; ++bit) rest = (rest >> 1) ^ ((rest & 1) * 0xEDB88320);
      table[byte] = rest;
    }
    return table;
  }();
  crc = ~crc;
  for (const char byte : bytes) crc = (crc >> 8) ^ kRemainders[static_cast<uint8_t>(crc ^ byte)];
  return ~crc;
}

}  // namespace stonezero
