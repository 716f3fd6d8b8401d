#pragma once

namespace stonezero {

// A value of up to eight bytes that threads share. Unlike a std::atomic it is plain data, so it can
// lie in a Buffer and be moved while no thread is at work. A read sees all that came before the
// write that it reads.
template <class T>
class Shared {
 public:
  Shared() = default;
  explicit Shared(T value) : value_(value) {}

  T get() const {
    T value;
    __atomic_load(&value_, &value, __ATOMIC_ACQUIRE);
    return value;
  }
  void set(T value) { __atomic_store(&value_, &value, __ATOMIC_RELEASE); }

  // Both return what it held.
  T add(T more) { return __atomic_fetch_add(&value_, more, __ATOMIC_RELAXED); }
  T exchange(T value) { return __atomic_exchange_n(&value_, value, __ATOMIC_ACQUIRE); }

 private:
  alignas(sizeof(T)) T value_;
};

}  // namespace stonezero
