// Where a net is trained and run. This header keeps LibTorch out of the layers above.
#pragma once

#include <cstdint>
#include <string>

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

// What LibTorch can do on this machine. Tests put other machines in its place.
class TorchBackend {
 public:
  virtual ~TorchBackend() = default;

  virtual std::string why_no_gpu() const;  // empty if the driver lists one

  // Readies a device, and runs a trial kernel on it. Throws a RunError if that fails.
  virtual Device start(Device::Kind kind) const;
};

}  // namespace stonezero
