#include <cstdlib>
#include <string_view>

#include "nn/cpu/kernels.h"

namespace stonezero {

namespace portable {
extern const Kernels kKernels;
}
namespace avx2 {
extern const Kernels kKernels;
}

const Kernels& portable_kernels() { return portable::kKernels; }

const Kernels& best_kernels() {
#ifdef STONEZERO_HAS_AVX2
  static const bool use_avx2 = [] {
    const char* wanted = std::getenv("STONEZERO_KERNELS");
    if (wanted != nullptr && std::string_view(wanted) == "portable") return false;
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  }();
  if (use_avx2) return avx2::kKernels;
#endif
  return portable_kernels();
}

}  // namespace stonezero
