#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace stonezero {

// The whole file. Throws an InputError if it cannot be read or has more than `max_bytes`.
std::string read_file(const std::filesystem::path& path, size_t max_bytes);

// Readers see the old file or the new one, never a part. Throws a RunError on failure.
void write_file_atomically(const std::filesystem::path& path, std::string_view bytes);

// Adds to the end of a file, making it if need be. Throws a RunError on failure.
void append_to_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace stonezero
