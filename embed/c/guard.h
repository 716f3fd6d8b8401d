// What every function of the C API does at the boundary.
#pragma once

#include <string>
#include <type_traits>

#include "core/error.h"

namespace stonezero::c_api {

std::string& last_error();  // this thread's

// No exception may cross into C.
template <class Work>
auto guarded(const Work& work) noexcept -> decltype(work()) {
  try {
    return work();
  } catch (const std::bad_alloc&) {
    last_error() = "out of memory";  // short enough to need none
  } catch (const std::exception& error) {
    last_error() = error.what();
  }
  if constexpr (std::is_pointer_v<decltype(work())>) {
    return nullptr;
  } else {
    return -1;
  }
}

template <class T>
T* given(T* pointer, std::string_view name) {
  if (pointer == nullptr) throw InputError("{} is NULL", name);
  return pointer;
}

void check_range(std::string_view name, int64_t value, int64_t low, int64_t high);

template <class Items>
const auto& item(const Items& items, int index, std::string_view name) {
  if (index >= 0 && index < std::ssize(items)) return items[index];
  throw InputError("no {} {}: there are {}", name, index, items.size());
}

}  // namespace stonezero::c_api
