#include "core/os/files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "core/error.h"

namespace stonezero {
namespace {

std::string last_error() { return std::generic_category().message(errno); }

bool flush_to_drive(int descriptor) {
#ifdef F_FULLFSYNC
  // On macOS, fsync stops at the drive's cache. Network file systems offer nothing more.
  if (fcntl(descriptor, F_FULLFSYNC) == 0) return true;
#endif
  return fsync(descriptor) == 0;
}

// Returns the reason for a failure, or nothing.
std::string put(const std::filesystem::path& path, const char* mode, std::string_view bytes) {
  const OpenFile file(std::fopen(path.c_str(), mode));
  const bool written = file &&
                       std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size() &&
                       std::fflush(file.get()) == 0 && flush_to_drive(fileno(file.get()));
  return written ? "" : last_error();
}

// So that after a power cut, files are there in the order that they were written.
void sync_folder_of(const std::filesystem::path& path) {
  const int folder = open(path.has_parent_path() ? path.parent_path().c_str() : ".", O_RDONLY);
  if (folder < 0) return;
  flush_to_drive(folder);
  close(folder);
}

}  // namespace

void write_file_atomically(const std::filesystem::path& path, std::string_view bytes) {
  const std::string temporary = formatted("{}.{}.tmp", path.string(), getpid());
  std::string failure = put(temporary, "wb", bytes);
  if (failure.empty() && std::rename(temporary.c_str(), path.c_str()) != 0) failure = last_error();
  if (!failure.empty()) {
    unlink(temporary.c_str());
    throw RunError("{}: cannot be written: {}", path.string(), failure);
  }
  sync_folder_of(path);
}

void remove_partial_writes(const std::filesystem::path& folder) {
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
    const std::string name = entry.path().filename().string();
    const auto parts = split(name, '.');  // name, suffix, process, tmp
    if (parts.size() == 4 && parts[3] == "tmp" && parse_integer(parts[2])) {
      std::filesystem::remove(entry.path(), ignored);
    }
  }
}

void append_to_file(const std::filesystem::path& path, std::string_view bytes) {
  const std::string failure = put(path, "ab", bytes);
  if (!failure.empty()) throw RunError("{}: cannot be written: {}", path.string(), failure);
}

FileLock::FileLock(const std::filesystem::path& path)
    : descriptor_(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) throw InputError("{}: cannot be written: {}", path.string(), last_error());
  // A file system with no locks gives another error, and is then used without one.
  held_ = flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

FileLock::~FileLock() { close(descriptor_); }

}  // namespace stonezero
