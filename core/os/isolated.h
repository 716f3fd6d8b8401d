// Runs code that may crash or hang in a copy of this process, so that this one can say so.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace stonezero {

// Zeroed memory that this process shares with its isolated copies.
std::shared_ptr<void> shared_memory(size_t bytes);

struct IsolatedResult {
  std::optional<std::string> text;  // what the work returned
  bool hung = false;
  int signal = 0;  // that ended it, if one did
};

// `work` must not throw, or use any lock or thread of this process. It counts as hung once it has
// computed or waited for some seconds without changing `progress`. What it prints goes to standard
// error. `doing` and the RunError are as for finish_child.
IsolatedResult run_isolated(const std::function<std::string()>& work,
                            const std::atomic<uint64_t>& progress, std::string_view doing);

}  // namespace stonezero
