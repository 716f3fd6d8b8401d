#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>

namespace stonezero {

// A fixed array that starts on a cache line and is all zero bits at first. Large ones take memory
// only as their pages are touched, so capacity is cheap.
template <class T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  static constexpr size_t kAlignment = 64;

  explicit Buffer(size_t size = 0) : size_(size) {
    size_t room = (size * sizeof(T)) + kAlignment;
    memory_.reset(std::calloc(room, 1));
    void* start = memory_.get();
    if (start == nullptr) throw std::bad_alloc();
    data_ = static_cast<T*>(std::align(kAlignment, size * sizeof(T), start, room));
  }

  // A buffer that is moved from is left empty.
  Buffer(Buffer&& other) noexcept { *this = std::move(other); }
  Buffer& operator=(Buffer&& other) noexcept {
    memory_ = std::move(other.memory_);
    data_ = std::exchange(other.data_, nullptr);
    size_ = std::exchange(other.size_, 0);
    return *this;
  }

  // Explicit, so that a large one is never copied by accident.
  explicit Buffer(const Buffer& other) : Buffer(other.size_) {
    std::copy_n(other.data_, size_, data_);
  }
  Buffer clone() const { return Buffer(*this); }

  size_t size() const { return size_; }
  T* data() { return data_; }
  const T* data() const { return data_; }
  T* begin() { return data_; }
  const T* begin() const { return data_; }
  T* end() { return data_ + size_; }
  const T* end() const { return data_ + size_; }
  T& operator[](size_t index) { return data_[index]; }
  const T& operator[](size_t index) const { return data_[index]; }

 private:
  struct Free {
    void operator()(void* memory) const { std::free(memory); }
  };
  std::unique_ptr<void, Free> memory_;
  T* data_ = nullptr;
  size_t size_ = 0;
};

}  // namespace stonezero
