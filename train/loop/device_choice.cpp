#include "train/loop/device_choice.h"

#include "core/log.h"
#include "nn/model.h"

namespace stonezero {
namespace {

Device automatic(const TrainConfig& config, const TorchBackend& backend) {
  const std::string reason =
      repays_a_gpu(config) ? backend.why_no_gpu() : "only a residual net repays a GPU";
  if (!reason.empty()) {
    log_detail("--device auto takes the CPU: " + reason);
    return {};
  }
  try {
    return backend.start(Device::Kind::kCuda);
  } catch (const RunError& error) {
    warn(formatted("the GPU failed a trial, so the run is on the CPU: {}", error.what()));
    return {};
  }
}

}  // namespace

bool repays_a_gpu(const TrainConfig& config) {
  return NetShape::parse(config.net, game_of(config)->info()).family->repays_a_gpu;
}

Device choose_device(std::string_view name, const TrainConfig& config,
                     const TorchBackend& backend) {
  if (name == "cpu") return {};
  if (name == "auto") return automatic(config, backend);
  if (name == "libtorch-cpu") return backend.start(Device::Kind::kTorchCpu);
  if (const std::string reason = backend.why_no_gpu(); !reason.empty()) {
    throw InputError("--device cuda: {}", reason);
  }
  try {
    return backend.start(Device::Kind::kCuda);
  } catch (const RunError& error) {
    throw InputError("--device cuda: the GPU failed a trial: {}", error.what());
  }
}

Device with_arithmetic_for(const TrainConfig& config, Device device) {
  return {device.kind, device.bfloat && repays_a_gpu(config)};
}

}  // namespace stonezero
