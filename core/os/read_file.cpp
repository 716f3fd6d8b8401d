// Apart from files.cpp, since it needs no POSIX.
#include <array>
#include <cerrno>
#include <cstdio>
#include <system_error>

#include "core/os/files.h"

namespace stonezero {
namespace {

std::FILE* open_to_read(const std::filesystem::path& path) {
#ifdef _WIN32
  return _wfopen(path.c_str(), L"rb");
#else
  return std::fopen(path.c_str(), "rb");
#endif
}

InputError unreadable(const std::filesystem::path& path) {
  const std::string cause = std::generic_category().message(errno);
  return {"{}: cannot be read: {}", path.string(), cause};
}

}  // namespace

std::string read_file(const std::filesystem::path& path, size_t max_bytes) {
  const OpenFile file(open_to_read(path));
  if (!file) throw unreadable(path);

  // A regular file is refused by its size; a pipe has none, so the loop checks too.
  std::error_code no_size;
  bool too_large = std::filesystem::file_size(path, no_size) > max_bytes && !no_size;
  std::string bytes;
  std::array<char, 1 << 14> block{};
  while (!too_large && std::feof(file.get()) == 0) {
    bytes.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
    if (std::ferror(file.get()) != 0) throw unreadable(path);
    too_large = bytes.size() > max_bytes;
  }
  if (too_large) throw InputError("{}: is over the limit of {} bytes", path.string(), max_bytes);
  return bytes;
}

}  // namespace stonezero
