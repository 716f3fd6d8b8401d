#pragma once

#include "core/random.h"
#include "env/state.h"

namespace stonezero {

inline uint64_t hash_of(StateRef state) {
  uint64_t hash = 0;
  for (const uint64_t word : state.words()) hash = mix64(hash + word + kGoldenGamma);
  return hash;
}

}  // namespace stonezero
