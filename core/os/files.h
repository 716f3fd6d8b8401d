#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "core/error.h"

namespace stonezero {

struct CloseFile {
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};
using OpenFile = std::unique_ptr<std::FILE, CloseFile>;

// The whole file. Throws an InputError if it cannot be read or has more than `max_bytes`.
std::string read_file(const std::filesystem::path& path, size_t max_bytes);

// Gives the file's bytes to `decode`, and puts the file's name before any InputError.
template <class Decode>
auto decode_file(const std::filesystem::path& path, size_t max_bytes, const Decode& decode) {
  const std::string bytes = read_file(path, max_bytes);
  try {
    return decode(bytes);
  } catch (const InputError& error) {
    throw InputError("{}: {}", path.string(), error.what());
  }
}

// Readers see the old file or the new one, never a part. Throws a RunError on failure.
void write_file_atomically(const std::filesystem::path& path, std::string_view bytes);

// Deletes what that leaves in a folder when its process is killed.
void remove_partial_writes(const std::filesystem::path& folder);

// Adds to the end of a file, making it if need be. Throws a RunError on failure.
void append_to_file(const std::filesystem::path& path, std::string_view bytes);

// Keeps other processes from locking a file, which it makes if need be. A kill releases it too.
class FileLock {
 public:
  explicit FileLock(const std::filesystem::path& path);
  ~FileLock();
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;

  bool held() const { return held_; }  // false if another has it

 private:
  int descriptor_;
  bool held_ = false;
};

}  // namespace stonezero
