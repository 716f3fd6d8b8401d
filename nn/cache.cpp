#include "nn/cache.h"

#include <algorithm>
#include <cstring>

#include "core/os/machine.h"

namespace stonezero {
namespace {

constexpr size_t kLine = 64;
constexpr size_t kMaxSlotBytes = 7 * kLine;

}  // namespace

// Holds a slot's lock, if it was free. The builtins stand in for std::atomic_ref, which Apple's
// standard library lacks.
class EvaluationCache::Slot {
 public:
  explicit Slot(std::byte* start)
      : header_(reinterpret_cast<Header*>(start)),
        held_(__atomic_exchange_n(&header_->busy, 1, __ATOMIC_ACQUIRE) == 0) {}
  ~Slot() {
    if (held_) __atomic_store_n(&header_->busy, 0, __ATOMIC_RELEASE);
  }
  Slot(const Slot&) = delete;
  Slot& operator=(const Slot&) = delete;

  bool held() const { return held_; }
  Header& header() const { return *header_; }
  void* logits() const { return header_ + 1; }

 private:
  Header* header_;
  bool held_;
};

EvaluationCache::EvaluationCache(const GameInfo& info, size_t megabytes)
    : slot_bytes_(std::min(
          kMaxSlotBytes,
          (sizeof(Header) + (info.max_legal * sizeof(float)) + kLine - 1) / kLine * kLine)),
      slot_logits_(static_cast<uint32_t>((slot_bytes_ - sizeof(Header)) / sizeof(float))),
      slots_((megabytes << 20) / slot_bytes_),
      memory_(slots_ * slot_bytes_) {
  prefer_huge_pages(memory_.data(), memory_.size());
}

void EvaluationCache::commit_memory() { std::ranges::fill(memory_, std::byte{0}); }

template <class Visit>
bool EvaluationCache::for_each_slot(const PositionBatch& batch, uint32_t row, const Visit& visit) {
  if (slots_ == 0) return false;
  const uint32_t logits = batch.actions.counts[row];
  size_t slot = first_slot(batch.keys[row]);
  if (logits <= slot_logits_) [[likely]] {
    return visit(&memory_[slot * slot_bytes_], 0, logits);
  }
  for (uint32_t first = 0; first < logits; first += slot_logits_, slot = (slot + 1) % slots_) {
    if (!visit(&memory_[slot * slot_bytes_], first, std::min(slot_logits_, logits - first))) {
      return false;
    }
  }
  return true;
}

// The first slot alone: the processor's own prefetching follows a longer answer.
void EvaluationCache::prefetch(const PositionBatch& batch, uint32_t row) const {
  if (slots_ == 0) return;
  const std::byte* slot = &memory_[first_slot(batch.keys[row]) * slot_bytes_];
  const size_t bytes =
      std::min(slot_bytes_, sizeof(Header) + (batch.actions.counts[row] * sizeof(float)));
  for (size_t done = 0; done < bytes; done += kLine) __builtin_prefetch(slot + done, 1);
}

bool EvaluationCache::find(const PositionBatch& batch, uint32_t row, Evaluations& out) {
  return for_each_slot(batch, row, [&](std::byte* start, uint32_t first, uint32_t count) {
    const Slot slot(start);
    if (!slot.held() || slot.header().tag != batch.keys[row] + salt_ + first ||
        slot.header().logits != batch.actions.counts[row]) {
      return false;
    }
    out.values[row] = slot.header().value;
    std::memcpy(out.logits(row) + first, slot.logits(), count * sizeof(float));
    return true;
  });
}

void EvaluationCache::store(const PositionBatch& batch, uint32_t row, const Evaluations& from) {
  for_each_slot(batch, row, [&](std::byte* start, uint32_t first, uint32_t count) {
    const Slot slot(start);
    if (!slot.held()) return false;
    slot.header().tag = batch.keys[row] + salt_ + first;
    slot.header().value = from.values[row];
    slot.header().logits = batch.actions.counts[row];
    std::memcpy(slot.logits(), from.logits(row) + first, count * sizeof(float));
    return true;
  });
}

void CachedEvaluator::evaluate(const PositionBatch& batch, std::span<const uint32_t> rows,
                               Evaluations& out) {
  for (const uint32_t row : rows) cache_->prefetch(batch, row);
  missing_.clear();
  for (const uint32_t row : rows) {
    if (!cache_->find(batch, row, out)) missing_.push_back(row);
  }
  inner_->evaluate(batch, missing_, out);
  for (const uint32_t row : missing_) cache_->store(batch, row, out);
  misses_ += std::ssize(missing_);
  hits_ += std::ssize(rows) - std::ssize(missing_);
}

}  // namespace stonezero
