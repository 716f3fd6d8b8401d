#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <utility>

namespace stonezero {

// The CRC-32 of zlib and PNG, so that any language can check our files. `crc` continues a sum.
template <uint32_t Polynomial = 0xEDB88320>
uint32_t crc32(std::string_view bytes, uint32_t crc = 0) {
  // Table k carries a byte past k more, so that eight bytes take one round of look-ups.
  static constexpr auto kTables = [] {
    std::array<std::array<uint32_t, 256>, 8> tables{};
    for (uint32_t byte = 0; byte < 256; ++byte) {
      uint32_t rest = byte;
      for (auto& table : tables) {
        for (int i = 0; i < 8; ++i) rest = (rest >> 1) ^ ((rest & 1) * Polynomial);
        table[byte] = rest;
      }
    }
    return tables;
  }();
  crc = ~crc;
  for (; bytes.size() >= 8; bytes.remove_prefix(8)) {
    uint64_t word = 0;
    std::memcpy(&word, bytes.data(), sizeof word);
    word ^= std::exchange(crc, 0);
    for (int i = 0; i < 8; ++i) crc ^= kTables[7 - i][(word >> (8 * i)) & 0xFF];
  }
  for (const char byte : bytes) {
    crc = kTables[0][(crc ^ static_cast<uint8_t>(byte)) & 0xFF] ^ (crc >> 8);
  }
  return ~crc;
}

inline uint32_t crc32c(std::string_view bytes) { return crc32<0x82F63B78>(bytes); }

}  // namespace stonezero
