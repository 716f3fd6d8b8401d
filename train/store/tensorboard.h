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

  void add(int64_t step, const std::map<std::string, double>& scalars);

  // Appends what was added. Throws a RunError on failure.
  void write();

 private:
  std::filesystem::path path_;
  std::string unwritten_;
};

}  // namespace stonezero
