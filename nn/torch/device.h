// Where a net is trained and run. This header keeps LibTorch out of the layers above.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace stonezero {

struct Device {
  enum class Kind : uint8_t {
    kCpu,       // our own kernels play, and do the sparse layers of an MLP's learner
    kTorchCpu,  // the GPU's code path, with LibTorch's CPU backend in the GPU's place
    kCuda,
  };

  Kind kind = Kind::kCpu;
  bool bfloat = false;  // for the net's arithmetic; weights and losses stay in floats

  bool own_kernels() const { return kind == Kind::kCpu; }
  std::string text() const;  // such as "the GPU (CUDA, bf16)"; not for kCpu
};

// `name` is auto, cpu, cuda or libtorch-cpu. Throws an InputError that says why CUDA is missing.
Device choose_device(std::string_view name);

}  // namespace stonezero
