// What the operating system says about this machine and process.
#pragma once

#include <cstddef>
#include <filesystem>

namespace stonezero {

// Cores that this process may use, given its affinity mask and its control groups' quotas.
int usable_cores();

// The machine's memory, or its control groups' limit if that is less.
size_t usable_memory_bytes();

// The most that this process has had resident.
size_t peak_memory_bytes();

std::filesystem::path executable_path();

// Puts /dev/null in the place of a closed standard stream. Otherwise the next file to be opened
// would take its number, and get what is printed. False if standard output was closed.
bool fill_standard_streams();

// A hint for a large table that is read at random.
void prefer_huge_pages(void* start, size_t bytes);

}  // namespace stonezero
