#include "core/isa.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>

#include "core/error.h"

namespace stonezero {
namespace {

constexpr std::array<std::string_view, 4> kNames = {"portable", "avx2", "avx2-pext", "avx512"};

Isa best_isa() {
#ifdef __x86_64__
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
      !__builtin_cpu_supports("bmi") || !__builtin_cpu_supports("bmi2")) {
    return Isa::kPortable;
  }
  if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512vnni")) {
    return Isa::kAvx512;
  }
  const bool fast_pext =
      __builtin_cpu_is("intel") ||
      (__builtin_cpu_is("amd") && !__builtin_cpu_is("amdfam15h") && !__builtin_cpu_is("amdfam17h"));
  return fast_pext ? Isa::kAvx2Pext : Isa::kAvx2;
#else
  return Isa::kPortable;
#endif
}

Isa first_choice() {
  const char* wanted = std::getenv("STONEZERO_KERNELS");
  if (wanted == nullptr || *wanted == '\0') return best_isa();
  const auto found = std::ranges::find(kNames, lower(trim(wanted))) - kNames.begin();
  if (found == std::ssize(kNames)) {
    throw InputError("STONEZERO_KERNELS is {}; it may be {}", quote(wanted), join(kNames, ", "));
  }
  return std::min(best_isa(), static_cast<Isa>(found));
}

std::atomic<Isa>& choice() {
  static std::atomic<Isa> isa = first_choice();
  return isa;
}

}  // namespace

std::string_view isa_name(Isa isa) { return kNames[static_cast<size_t>(isa)]; }

std::vector<Isa> supported_isas() {
  std::vector<Isa> isas;
  for (int i = 0; i <= static_cast<int>(best_isa()); ++i) isas.push_back(static_cast<Isa>(i));
  return isas;
}

Isa current_isa() { return choice().load(std::memory_order_relaxed); }

void use_isa(Isa isa) { choice() = isa; }

}  // namespace stonezero
