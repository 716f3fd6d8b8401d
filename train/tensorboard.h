// TensorBoard's event file, for scalars. No C++ library for it is packaged.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>

namespace stonezero {

// Each process writes a file of its own, and TensorBoard reads them in the order of their names.
class EventFile {
 public:
  explicit EventFile(const std::filesystem::path& folder);

  // Tells readers to drop what earlier files hold from this step on. Call it before any write.
  void discard_from(int64_t step);

  // Throws a RunError on failure.
  void write(int64_t step, const std::map<std::string, double>& scalars);

 private:
  std::filesystem::path path_;
  std::string header_;  // until the first write
};

}  // namespace stonezero
