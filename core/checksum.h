#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace stonezero {

// The CRC-32 of zlib and PNG, so that any language can check our files. `crc` continues a sum.
template <uint32_t Polynomial = 0xEDB88320>
uint32_t crc32(std::string_view bytes, uint32_t crc = 0) {
  static constexpr auto kTable = [] {
    std::array<uint32_t, 256> table{};
    for (uint32_t byte = 0; byte < table.size(); ++byte) {
      uint32_t rest = byte;
      for (int i = 0; i < 8; ++i) rest = (rest >> 1) ^ ((rest & 1) * Polynomial);
      table[byte] = rest;
    }
    return table;
  }();
  crc = ~crc;
  for (const char byte : bytes)
    crc = kTable[(crc ^ static_cast<uint8_t>(byte)) & 0xFF] ^ (crc >> 8);
  return ~crc;
}

inline uint32_t crc32c(std::string_view bytes) { return crc32<0x82F63B78>(bytes); }

}  // namespace stonezero
