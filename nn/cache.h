#pragma once

#include <cstdint>
#include <vector>

#include "core/buffer.h"
#include "core/random.h"
#include "nn/evaluator.h"

namespace stonezero {

// A fixed table of nets' answers, shared by any number of threads. Answers are kept exactly,
// so a hit or a miss never changes a search. An answer that is too long for one slot goes on in the
// next ones, and is a hit only if all of them still hold it.
class EvaluationCache {
 public:
  static constexpr size_t kDefaultMegabytes = 64;

  // With 0 megabytes nothing is kept, nor for more than two players, whose values have no room.
  EvaluationCache(const GameInfo& info, size_t megabytes);

  // Call when the net changes, while no thread uses the cache.
  void clear() { salt_ += kGoldenGamma; }

  void prefetch(const PositionBatch& batch, uint32_t row) const;

  // Nets that are in use at the same time have different numbers. `find` writes nothing here, so
  // that cores can share a popular slot; after a miss, the row of `out` holds rubbish.
  bool find(uint64_t net, const PositionBatch& batch, uint32_t row, Evaluations& out) const;
  void store(uint64_t net, const PositionBatch& batch, uint32_t row, const Evaluations& from);

 private:
  uint64_t tag(uint64_t net, uint64_t key) const { return key + salt_ + (net * kNetStride); }
  size_t first_slot(uint64_t key) const { return (key >> 32) * slots_ >> 32; }

  // Calls visit(slot's first word, first logit, logits) for each of the row's slots, while it gives
  // true. Returns whether it always did.
  template <class Visit>
  bool for_each_slot(const PositionBatch& batch, uint32_t row, const Visit& visit) const;

  static constexpr uint64_t kNetStride = 0xD1342543DE82EF95;

  size_t slot_words_;
  uint32_t slot_logits_;
  size_t slots_;
  Buffer<uint64_t> memory_;
  uint64_t salt_ = 0;
};

// Asks `inner` only for the positions that the cache lacks. Both must outlive it.
class CachedEvaluator final : public Evaluator {
 public:
  CachedEvaluator(Evaluator& inner, EvaluationCache& cache, uint64_t net = 0)
      : inner_(&inner), cache_(&cache), net_(net) {}

  void evaluate(const PositionBatch& batch, std::span<const uint32_t> rows,
                Evaluations& out) override;

  int64_t hits() const { return hits_; }
  int64_t misses() const { return misses_; }

 private:
  Evaluator* inner_;
  EvaluationCache* cache_;
  uint64_t net_;
  std::vector<uint32_t> missing_;
  int64_t hits_ = 0;
  int64_t misses_ = 0;
};

}  // namespace stonezero
