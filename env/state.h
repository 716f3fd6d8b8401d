// Any game's positions, opaque outside their game. Their size is known only at run time.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <iterator>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/random.h"

namespace stonezero {

// No state is shorter, and one of this length is copied without a call or an allocation.
constexpr size_t kSmallStateWords = 4;

inline void copy_state(const uint64_t* from, size_t words, uint64_t* to) {
  if (words == kSmallStateWords) [[likely]] {
    std::memmove(to, from, kSmallStateWords * sizeof *from);
  } else {
    std::copy_n(from, words, to);
  }
}

// A view of a state that something else owns. Unused bytes are zero.
class StateRef {
 public:
  StateRef() = default;
  StateRef(const uint64_t* data, size_t size) : data_(data), size_(size) {}

  std::span<const uint64_t> words() const { return {data_, size_}; }
  const uint64_t* data() const { return data_; }

 private:
  const uint64_t* data_ = nullptr;
  size_t size_ = 0;
};

inline bool operator==(StateRef a, StateRef b) { return std::ranges::equal(a.words(), b.words()); }

inline uint64_t hash_of(StateRef state) {
  uint64_t hash = 0;
  for (const uint64_t word : state.words()) hash = mix64(hash + word + kGoldenGamma);
  return hash;
}

// Quicker than that on a long state, since its words are mixed side by side.
inline uint64_t state_key(StateRef state) {
  uint64_t sum = 0;
  uint64_t salt = 0;
  for (const uint64_t word : state.words()) sum += mix64(word + (salt += kGoldenGamma));
  return sum;
}

// One state, as a value.
class State {
 public:
  State() = default;
  explicit State(size_t words) : size_(words) {
    if (large()) large_ = new uint64_t[size_]();
  }
  State(StateRef from) : State(from.words().size()) { copy_state(from.data(), size_, data()); }
  State(const State& from) : State(StateRef(from)) {}
  State(State&& from) noexcept { swap(from); }
  State& operator=(State from) noexcept {
    swap(from);
    return *this;
  }
  ~State() {
    if (large()) delete[] large_;
  }

  operator StateRef() const { return {data(), size_}; }
  std::span<const uint64_t> words() const { return {data(), size_}; }
  const uint64_t* data() const { return large() ? large_ : small_.data(); }
  uint64_t* data() { return large() ? large_ : small_.data(); }

  bool operator<(const State& other) const {
    return std::ranges::lexicographical_compare(words(), other.words());
  }

 private:
  bool large() const { return size_ > kSmallStateWords; }
  void swap(State& other) noexcept {
    std::array<uint64_t, kSmallStateWords> held;  // as bytes, whichever member is in use
    copy_state(other.small_.data(), kSmallStateWords, held.data());
    copy_state(small_.data(), kSmallStateWords, other.small_.data());
    copy_state(held.data(), kSmallStateWords, small_.data());
    std::swap(size_, other.size_);
  }

  union {
    std::array<uint64_t, kSmallStateWords> small_{};
    uint64_t* large_;
  };
  size_t size_ = kSmallStateWords;
};

// A view of states that lie end to end. `Word` is const unless they may be changed.
template <class Word>
class BasicStateSpan {
 public:
  class Iterator {
   public:
    using value_type = StateRef;
    using difference_type = std::ptrdiff_t;

    Iterator() = default;
    Iterator(const uint64_t* at, size_t stride) : at_(at), stride_(stride) {}
    StateRef operator*() const { return {at_, stride_}; }
    Iterator& operator++() {
      at_ += stride_;
      return *this;
    }
    Iterator operator++(int) { return std::exchange(*this, {at_ + stride_, stride_}); }
    bool operator==(const Iterator&) const = default;

   private:
    const uint64_t* at_ = nullptr;
    size_t stride_ = 0;
  };

  BasicStateSpan() = default;
  BasicStateSpan(Word* data, size_t stride, size_t size)
      : data_(data), stride_(stride), size_(size) {}
  template <class Other>
  BasicStateSpan(BasicStateSpan<Other> other)
    requires std::is_convertible_v<Other*, Word*>
      : BasicStateSpan(other.data(), other.stride(), other.size()) {}

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  size_t stride() const { return stride_; }  // in words
  Word* data(size_t row = 0) const { return data_ + (row * stride_); }
  StateRef operator[](size_t row) const { return {data(row), stride_}; }
  void set(size_t row, StateRef state) const { copy_state(state.data(), stride_, data(row)); }
  BasicStateSpan subspan(size_t first, size_t count) const { return {data(first), stride_, count}; }
  Iterator begin() const { return {data_, stride_}; }
  Iterator end() const { return {data(size_), stride_}; }

 private:
  Word* data_ = nullptr;
  size_t stride_ = kSmallStateWords;
  size_t size_ = 0;
};

using StateSpan = BasicStateSpan<const uint64_t>;
using MutableStateSpan = BasicStateSpan<uint64_t>;

// A batch of one.
inline StateSpan only(StateRef state) { return {state.data(), state.words().size(), 1}; }
inline MutableStateSpan only_mutable(State& state) {
  return {state.data(), state.words().size(), 1};
}

// States of one game, end to end. The first that is added sets the stride.
class States {
 public:
  States() = default;
  States(size_t count, StateRef state) {
    for (size_t row = 0; row < count; ++row) push_back(state);
  }
  States(std::initializer_list<State> states) : States(std::span(states)) {}
  explicit States(std::span<const State> states) {
    for (const State& state : states) push_back(state);
  }
  explicit States(StateSpan states) { assign(states); }

  operator StateSpan() const { return span(); }
  operator MutableStateSpan() { return {words_.data(), stride_, size_}; }
  StateSpan span() const { return {words_.data(), stride_, size_}; }

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  StateRef operator[](size_t row) const { return span()[row]; }
  StateRef back() const { return span()[size_ - 1]; }
  StateSpan::Iterator begin() const { return span().begin(); }
  StateSpan::Iterator end() const { return span().end(); }
  bool operator==(const States& other) const { return std::ranges::equal(*this, other); }

  void set(size_t row, StateRef state) { MutableStateSpan(*this).set(row, state); }
  void clear() { size_ = 0; }
  void truncate(size_t size) { size_ = std::min(size_, size); }

  // Neither may be given a view of this object's own states.
  void assign(StateSpan states) {
    stride_ = states.stride();
    size_ = states.size();
    words_.assign(states.data(), states.data(size_));
  }
  void push_back(StateRef state) {
    stride_ = state.words().size();
    if (words_.size() < (size_ + 1) * stride_) words_.resize((size_ + 1) * stride_);
    set(size_++, state);
  }

 private:
  std::vector<uint64_t> words_;  // kept by `clear`, so that refilling allocates nothing
  size_t stride_ = kSmallStateWords;
  size_t size_ = 0;
};

}  // namespace stonezero
