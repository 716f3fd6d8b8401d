#include "nn/cache.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "core/os/machine.h"

namespace stonezero {
namespace {

constexpr size_t kLineWords = 8;
constexpr size_t kMaxSlotWords = 7 * kLineWords;

// A slot's 64-bit words. The tag is of the position and the net, plus the number of logits before
// this slot's. The logits are two to a word.
enum Word : uint8_t { kVersion, kTag, kValue, kLogits };

// The version's word is a seqlock that nobody waits for. Its high half counts writes, and is odd
// during one. Its low half is the whole answer's number of logits.
constexpr uint64_t kWriting = uint64_t{1} << 32;

// The builtins stand in for std::atomic_ref, which Apple's standard library lacks.
uint64_t read(const uint64_t& word) { return __atomic_load_n(&word, __ATOMIC_ACQUIRE); }
void write(uint64_t& word, uint64_t bits) { __atomic_store_n(&word, bits, __ATOMIC_RELEASE); }

constexpr size_t words_for(size_t logits) { return kLogits + ((logits + 1) / 2); }

static_assert(kListSlack > 0, "an odd number of logits is copied with one more");

}  // namespace

EvaluationCache::EvaluationCache(const GameInfo& info, size_t megabytes)
    : slot_words_(std::min(kMaxSlotWords,
                           (words_for(info.max_legal) + kLineWords - 1) / kLineWords * kLineWords)),
      slot_logits_(static_cast<uint32_t>(2 * (slot_words_ - kLogits))),
      slots_(info.seats > 2 ? 0 : (megabytes << 20) / (slot_words_ * sizeof(uint64_t))),
      memory_(slots_ * slot_words_) {
  if (slots_ > 0) prefer_huge_pages(memory_.data(), memory_.size() * sizeof(uint64_t));
}

template <class Visit>
bool EvaluationCache::for_each_slot(const PositionBatch& batch, uint32_t row,
                                    const Visit& visit) const {
  if (slots_ == 0) return false;
  const uint32_t logits = batch.actions.counts[row];
  size_t slot = first_slot(batch.keys[row]);
  if (logits <= slot_logits_) [[likely]] {
    return visit(slot * slot_words_, 0, logits);
  }
  for (uint32_t first = 0; first < logits; first += slot_logits_, slot = (slot + 1) % slots_) {
    if (!visit(slot * slot_words_, first, std::min(slot_logits_, logits - first))) return false;
  }
  return true;
}

// The first slot alone: the processor's own prefetching follows a longer answer.
void EvaluationCache::prefetch(const PositionBatch& batch, uint32_t row) const {
  if (slots_ == 0) return;
  const uint64_t* slot = &memory_[first_slot(batch.keys[row]) * slot_words_];
  const size_t words = std::min(slot_words_, words_for(batch.actions.counts[row]));
  for (size_t done = 0; done < words; done += kLineWords) __builtin_prefetch(slot + done);
  asm volatile("");  // or GCC 12 takes this function to do nothing, and drops its calls
}

bool EvaluationCache::find(uint64_t net, const PositionBatch& batch, uint32_t row,
                           Evaluations& out) const {
  return for_each_slot(batch, row, [&](size_t start, uint32_t first, uint32_t count) {
    const uint64_t* slot = &memory_[start];
    const uint64_t version = read(slot[kVersion]);
    if (read(slot[kTag]) != tag(net, batch.keys[row]) + first ||
        version % (2 * kWriting) != batch.actions.counts[row]) {
      return false;
    }
    out.values[row] = std::bit_cast<MoverValue>(read(slot[kValue]));
    float* logits = out.logits(row) + first;
    for (uint32_t i = 0; i < count; i += 2) {
      const uint64_t pair = read(slot[kLogits + (i / 2)]);
      std::memcpy(logits + i, &pair, sizeof(pair));
    }
    return read(slot[kVersion]) == version;
  });
}

void EvaluationCache::store(uint64_t net, const PositionBatch& batch, uint32_t row,
                            const Evaluations& from) {
  for_each_slot(batch, row, [&](size_t start, uint32_t first, uint32_t count) {
    uint64_t* slot = &memory_[start];
    if ((__atomic_fetch_or(&slot[kVersion], kWriting, __ATOMIC_ACQUIRE) & kWriting) != 0) {
      return false;
    }
    const uint64_t writes = read(slot[kVersion]) / kWriting;
    write(slot[kTag], tag(net, batch.keys[row]) + first);
    write(slot[kValue], std::bit_cast<uint64_t>(from.values[row]));
    const float* logits = from.logits(row) + first;
    for (uint32_t i = 0; i < count; i += 2) {
      uint64_t pair = 0;
      std::memcpy(&pair, logits + i, sizeof(pair));
      write(slot[kLogits + (i / 2)], pair);
    }
    write(slot[kVersion], ((writes + 1) * kWriting) + batch.actions.counts[row]);
    return true;
  });
}

void CachedEvaluator::evaluate(const PositionBatch& batch, std::span<const uint32_t> rows,
                               Evaluations& out) {
  for (const uint32_t row : rows) cache_->prefetch(batch, row);
  missing_.clear();
  for (const uint32_t row : rows) {
    if (!cache_->find(net_, batch, row, out)) missing_.push_back(row);
  }
  inner_->evaluate(batch, missing_, out);
  for (const uint32_t row : missing_) cache_->store(net_, batch, row, out);
  misses_ += std::ssize(missing_);
  hits_ += std::ssize(rows) - std::ssize(missing_);
}

}  // namespace stonezero
