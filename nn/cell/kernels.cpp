#include "nn/cell/kernels.h"

#include "core/isa.h"

namespace stonezero {

namespace portable {
extern const cell::FloatKernels kCellFloats;
extern const cell::IntegerTrunk kCellIntegers;
}  // namespace portable
namespace avx2 {
extern const cell::FloatKernels kCellFloats;
extern const cell::IntegerTrunk kCellIntegers;
}  // namespace avx2
namespace avx512 {
extern const cell::FloatKernels kCellFloats;
extern const cell::IntegerTrunk kCellIntegers;
}  // namespace avx512

cell::Kernels cell::current_kernels() {
#ifdef __x86_64__
  if (current_isa() == Isa::kAvx512) return {&avx512::kCellFloats, avx512::kCellIntegers};
  if (current_isa() >= Isa::kAvx2) return {&avx2::kCellFloats, avx2::kCellIntegers};
#endif
#ifdef STONEZERO_PORTABLE_INTEGERS
  return {&portable::kCellFloats, portable::kCellIntegers};
#else
  return {&portable::kCellFloats, nullptr};
#endif
}

}  // namespace stonezero
