#include "core/os/line_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <system_error>

#include "core/error.h"

namespace stonezero {
namespace {

std::string failure(const std::filesystem::path& path) {
  return path.string() + ": cannot be written: " + std::generic_category().message(errno);
}

}  // namespace

LineFile::LineFile(const std::filesystem::path& path)
    : path_(path),
      descriptor_(open(path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) throw InputError(failure(path));
  if (lseek(descriptor_, 0, SEEK_END) > 0) {  // not so for a pipe
    torn_ = std::ifstream(path, std::ios::binary).seekg(-1, std::ios::end).get() != '\n';
  }
}

LineFile::~LineFile() { close(descriptor_); }

void LineFile::add(std::string line) {
  if (torn_) line.insert(0, "\n");
  const off_t before = lseek(descriptor_, 0, SEEK_END);
  for (off_t done = 0; done < std::ssize(line);) {
    const ssize_t written = write(descriptor_, &line[done], line.size() - done);
    if (written >= 0) {
      done += written;
    } else if (errno != EINTR) {
      const std::string message = failure(path_);
      // At any other size, another process has added to the file too.
      const bool taken_back =
          lseek(descriptor_, 0, SEEK_END) == before + done && ftruncate(descriptor_, before) == 0;
      torn_ = torn_ || !taken_back;
      throw RunError(message);
    }
  }
  torn_ = false;
}

}  // namespace stonezero
