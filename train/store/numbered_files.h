#pragma once

#include <algorithm>
#include <filesystem>
#include <vector>

#include "core/os/files.h"

namespace stonezero {

// A folder of files such as 0000000012.safetensors. Any others in it are left alone.
class NumberedFiles {
 public:
  explicit NumberedFiles(std::filesystem::path folder) : folder_(std::move(folder)) {
    remove_partial_writes(folder_);
  }

  std::filesystem::path path(int64_t number) const {
    return folder_ / formatted("{:010}.safetensors", number);
  }

  // The same, once the folder exists.
  std::filesystem::path new_path(int64_t number) const {
    std::error_code ignored;  // the write reports it
    std::filesystem::create_directory(folder_, ignored);
    return path(number);
  }

  // Rising.
  std::vector<int64_t> numbers() const {
    std::vector<int64_t> found;
    std::error_code absent;
    for (const auto& entry : std::filesystem::directory_iterator(folder_, absent)) {
      const auto number = parse_integer(entry.path().stem().string());
      if (number && entry.path() == path(*number)) found.push_back(*number);
    }
    std::ranges::sort(found);
    return found;
  }

  // Deletes those before `first`, and those from `end` on.
  void keep(int64_t first, int64_t end) const {
    std::error_code ignored;  // a file left over does no harm
    for (const int64_t number : numbers()) {
      if (number < first || number >= end) std::filesystem::remove(path(number), ignored);
    }
  }

 private:
  std::filesystem::path folder_;
};

}  // namespace stonezero
