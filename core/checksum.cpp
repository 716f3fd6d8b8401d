#include "core/checksum.h"

#include <zlib.h>

namespace stonezero {

uint32_t crc32(std::string_view bytes, uint32_t crc) {
  if (bytes.empty()) return crc;  // a null pointer would make zlib start the sum again
  return crc32_z(crc, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

}  // namespace stonezero
