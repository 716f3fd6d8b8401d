// Fixed runs of floats that Eigen keeps in registers. For the *_kernels.cpp files alone.
#pragma once

#include <Eigen/Core>

namespace stonezero::STONEZERO_ISA {

template <int Size>
using Block = Eigen::Array<float, Size, 1>;

template <int Size>
Eigen::Map<const Block<Size>> view(const float* start) {
  return Eigen::Map<const Block<Size>>(start);
}
template <int Size>
Eigen::Map<Block<Size>> edit(float* start) {
  return Eigen::Map<Block<Size>>(start);
}

#ifdef __AVX512F__
constexpr int kPacket = 16;  // floats in a register
#elif defined(__AVX2__)
constexpr int kPacket = 8;
#else
constexpr int kPacket = 4;
#endif

#if defined(__AVX512F__) || defined(__aarch64__)
constexpr int kRegisters = 32;
#else
constexpr int kRegisters = 16;
#endif

}  // namespace stonezero::STONEZERO_ISA
