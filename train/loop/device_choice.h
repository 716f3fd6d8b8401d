#pragma once

#include <string_view>

#include "nn/torch/device.h"
#include "train/config/config.h"

namespace stonezero {

// Whether the config's net plays faster on a GPU than on the cores.
bool repays_a_gpu(const TrainConfig& config);

// `name` is auto, cpu, cuda or libtorch-cpu. Throws an InputError that says why a device that was
// asked for by name cannot be used; auto falls back to the CPU.
Device choose_device(std::string_view name, const TrainConfig& config,
                     const TorchBackend& backend = {});

// Only a net that plays on the device keeps bf16. It would put a fifth of error into a cell net's
// gradients, and the cores play with a net's floats.
Device with_arithmetic_for(const TrainConfig& config, Device device);

}  // namespace stonezero
