#pragma once

#include "core/buffer.h"
#include "core/os/machine.h"
#include "python/bindings/bindings.h"

namespace stonezero::python {

// Large arrays of one size, whose memory comes back here once Python has let go of them and of all
// their views. malloc would hand it to the system, and faulting it in again takes longer than a
// step. Use it with the GIL.
class ArrayPool {
 public:
  explicit ArrayPool(std::vector<py::ssize_t> shape) : shape_(std::move(shape)) {
    for (const py::ssize_t extent : shape_) bytes_ *= extent;
    spare_->reserve(kMostSpare);
  }

  // T is one byte long. The contents are arbitrary.
  template <class T>
  Array<T> take() {
    auto loan = std::make_unique<Loan>();
    loan->home = spare_;
    if (spare_->empty()) {
      loan->memory = Buffer<uint8_t>(bytes_);
      prefer_huge_pages(loan->memory.data(), bytes_);
    } else {
      loan->memory = std::move(spare_->back());
      spare_->pop_back();
    }
    const auto* data = reinterpret_cast<const T*>(loan->memory.data());
    return Array<T>(shape_, data, py::capsule(loan.release(), give_back));
  }

 private:
  static constexpr size_t kMostSpare = 2;
  using Spare = std::vector<Buffer<uint8_t>>;

  struct Loan {
    Buffer<uint8_t> memory;
    std::weak_ptr<Spare> home;  // an array may outlive its pool
  };

  static void give_back(void* pointer) {
    const std::unique_ptr<Loan> loan(static_cast<Loan*>(pointer));
    const auto spare = loan->home.lock();
    if (spare && spare->size() < kMostSpare) spare->push_back(std::move(loan->memory));
  }

  std::vector<py::ssize_t> shape_;
  size_t bytes_ = 1;
  std::shared_ptr<Spare> spare_ = std::make_shared<Spare>();
};

}  // namespace stonezero::python
