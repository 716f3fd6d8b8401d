#pragma once

#include <string_view>

#include "nn/torch/device.h"
#include "train/config/config.h"

namespace stonezero {

// `name` is auto, cpu, cuda or libtorch-cpu. Throws an InputError that says why a device that was
// asked for by name cannot be used; auto falls back to the CPU.
Device choose_device(std::string_view name, const TrainConfig& config,
                     const TorchBackend& backend = {});

}  // namespace stonezero
