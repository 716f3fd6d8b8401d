#pragma once

#ifdef __MINGW32__
#include <cxxabi.h>
#endif

namespace stonezero {

// A thread_local for a type with a destructor. Each Use, such as `struct Scratch`, has its own.
// MinGW frees a thread's variables before it destroys them, so there the object is on the heap.
template <class T, class Use>
T& per_thread() {
#ifdef __MINGW32__
  thread_local T* object = nullptr;
  if (object == nullptr) {
    object = new T;
    __cxxabiv1::__cxa_thread_atexit([](void* each) { delete static_cast<T*>(each); }, object,
                                    nullptr);
  }
  return *object;
#else
  thread_local T object;
  return object;
#endif
}

}  // namespace stonezero
