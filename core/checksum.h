#pragma once

#include <cstdint>
#include <string_view>

namespace stonezero {

// The CRC-32 of zlib and PNG, so that any language can check our files. `crc` continues a sum.
uint32_t crc32(std::string_view bytes, uint32_t crc = 0);

}  // namespace stonezero
