#pragma once

#include <filesystem>
#include <string>

namespace stonezero {

// Adds lines to a text file, which it makes if need be. A last line that was left without its end
// stays as it is, and what follows starts on a line of its own.
class LineFile {
 public:
  // Throws an InputError if it cannot be opened.
  explicit LineFile(const std::filesystem::path& path);
  ~LineFile();
  LineFile(const LineFile&) = delete;
  LineFile& operator=(const LineFile&) = delete;

  // `line` has its line end. A failure, as on a full disk, takes back the part that was written
  // and throws a RunError.
  void add(std::string line);

 private:
  std::filesystem::path path_;
  int descriptor_;
  bool torn_ = false;
};

}  // namespace stonezero
