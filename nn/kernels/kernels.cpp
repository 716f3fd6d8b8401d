#include "nn/kernels/kernels.h"

#include "core/isa.h"

namespace stonezero {

namespace portable {
extern const RowKernels kRows;
extern const ConvKernels kConv;
extern const IntegerKernels kInteger;
}  // namespace portable
namespace avx2 {
extern const RowKernels kRows;
extern const ConvKernels kConv;
extern const IntegerKernels kInteger;
}  // namespace avx2
namespace avx512 {
extern const RowKernels kRows;
extern const ConvKernels kConv;
extern const IntegerKernels kInteger;
}  // namespace avx512

Kernels current_kernels() {
#ifdef __x86_64__
  if (current_isa() == Isa::kAvx512) return {&avx512::kRows, &avx512::kConv, &avx512::kInteger};
  if (current_isa() >= Isa::kAvx2) return {&avx2::kRows, &avx2::kConv, &avx2::kInteger};
#endif
#ifdef STONEZERO_PORTABLE_INTEGERS
  return {&portable::kRows, &portable::kConv, &portable::kInteger};
#else
  return {&portable::kRows, &portable::kConv, nullptr};
#endif
}

}  // namespace stonezero
