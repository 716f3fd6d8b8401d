// Apart from machine.cpp, since it needs no POSIX.
#include <memory>

#include "core/os/machine.h"

#ifdef __linux__
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace stonezero {

void prefer_huge_pages([[maybe_unused]] void* start, [[maybe_unused]] size_t bytes) {
#ifdef MADV_HUGEPAGE
  const auto page = static_cast<size_t>(sysconf(_SC_PAGESIZE));
  if (std::align(page, page, start, bytes) != nullptr) {
    madvise(start, bytes / page * page, MADV_HUGEPAGE);
  }
#endif
}

}  // namespace stonezero
