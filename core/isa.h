// Instruction sets, chosen at run time, so that one binary is fast on any processor.
#pragma once

#include <cstdint>
#include <string_view>
#include <type_traits>
#include <vector>

namespace stonezero {

// Each includes those before it.
enum class Isa : uint8_t {
  kPortable,
  kAvx2,      // with FMA, BMI1 and BMI2
  kAvx2Pext,  // and a PEXT worth using: AMD's takes hundreds of cycles before Zen 3
  kAvx512,    // F, BW, DQ, VL and VNNI
};

std::string_view isa_name(Isa isa);
std::vector<Isa> supported_isas();

// The best that this processor runs, unless STONEZERO_KERNELS in the environment names a lesser
// one. Throws an InputError if that is no name of one.
Isa current_isa();

// For tests. `isa` must be supported.
void use_isa(Isa isa);

template <Isa Value>
using IsaTag = std::integral_constant<Isa, Value>;

#ifdef __x86_64__

// FMA is left out: only the net's kernels may round differently from one processor to another.
#define STONEZERO_AVX2 gnu::target("avx2,bmi,bmi2")
#define STONEZERO_AVX512 gnu::target("avx2,bmi,bmi2,avx512f,avx512bw,avx512dq,avx512vl")

// `work` and all that it calls are inlined here, and so compiled for the instruction set. Any
// copy of theirs that is left out of line is still a portable one, which the linker may merge.
template <Isa Value, class Work>
[[STONEZERO_AVX2, gnu::flatten]] void run_avx2(const Work& work) {
  work(IsaTag<Value>());
}
template <class Work>
[[STONEZERO_AVX512, gnu::flatten]] void run_avx512(const Work& work) {
  work(IsaTag<Isa::kAvx512>());
}

#endif

// Calls work(IsaTag), compiled for the current instruction set.
template <class Work>
void with_isa(const Work& work) {
#ifdef __x86_64__
  const Isa isa = current_isa();
  if (isa == Isa::kAvx512) return run_avx512(work);
  if (isa == Isa::kAvx2Pext) return run_avx2<Isa::kAvx2Pext>(work);
  if (isa == Isa::kAvx2) return run_avx2<Isa::kAvx2>(work);
#endif
  work(IsaTag<Isa::kPortable>());
}

// Calls work(), compiled for AVX2 where there is that: for loops that gain nothing from more.
template <class Work>
void with_avx2(const Work& work) {
#ifdef __x86_64__
  if (current_isa() >= Isa::kAvx2) return run_avx2<Isa::kAvx2>([&](auto /*isa*/) { work(); });
#endif
  work();
}

}  // namespace stonezero
