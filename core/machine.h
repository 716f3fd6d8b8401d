// What the operating system says about this machine and process.
#pragma once

#include <cstddef>
#include <filesystem>

namespace stonezero {

// Cores that this process may use, given its affinity mask and its container's quota.
int usable_cores();

size_t physical_memory_bytes();

std::filesystem::path executable_path();

// A hint for a large table that is read at random.
void prefer_huge_pages(void* start, size_t bytes);

}  // namespace stonezero
