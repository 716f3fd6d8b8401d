// The socket to the Python that called `train`, whose end is python/stonezero/_module/link.py.
#pragma once

#include <cstdio>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"
#include "core/json.h"

namespace stonezero {

// The caller has closed its end, as it does after any exception, and needs no word from us.
struct CallerLeft : RunError {
  CallerLeft() : RunError("the caller has gone") {}
};

template <class T>
std::string_view block_of(const std::vector<T>& numbers) {
  return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(T)};
}

class ModuleLink {
 public:
  struct Answer {
    Json fields;
    std::vector<std::string> blocks;

    std::vector<float> floats(size_t block, size_t count) const;  // which it must have
  };

  explicit ModuleLink(int socket);  // and closes it

  // Waits for the answer. One thread calls it at a time.
  Answer ask(std::string_view kind, Json fields, const std::vector<std::string_view>& blocks = {});

 private:
  using Stream = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;
  Stream in_;
  Stream out_;
};

}  // namespace stonezero
