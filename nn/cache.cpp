#include "nn/cache.h"

#include <algorithm>
#include <cstring>

#include "core/os/machine.h"

namespace stonezero {
namespace {

constexpr size_t kLine = 64;
constexpr size_t kMaxSlotBytes = 7 * kLine;  // the rare position with more actions is not kept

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
      max_logits_(megabytes == 0 ? 0 : (slot_bytes_ - sizeof(Header)) / sizeof(float)),
      slots_((megabytes << 20) / slot_bytes_),
      memory_(slots_ * slot_bytes_) {
  prefer_huge_pages(memory_.data(), memory_.size());
}

void EvaluationCache::commit_memory() { std::ranges::fill(memory_, std::byte{0}); }

void EvaluationCache::prefetch(const PositionBatch& batch, uint32_t row) const {
  if (batch.actions.counts[row] > max_logits_) return;
  const std::byte* slot = &memory_[offset(batch.keys[row])];
  const size_t bytes = sizeof(Header) + (batch.actions.counts[row] * sizeof(float));
  for (size_t done = 0; done < bytes; done += kLine) __builtin_prefetch(slot + done, 1);
}

bool EvaluationCache::find(const PositionBatch& batch, uint32_t row, Evaluations& out) {
  const uint32_t logits = batch.actions.counts[row];
  if (logits > max_logits_) return false;
  const Slot slot(&memory_[offset(batch.keys[row])]);
  if (!slot.held()) return false;
  if (slot.header().tag != batch.keys[row] + salt_ || slot.header().logits != logits) return false;
  out.values[row] = slot.header().value;
  std::memcpy(out.logits(row), slot.logits(), logits * sizeof(float));
  return true;
}

void EvaluationCache::store(const PositionBatch& batch, uint32_t row, const Evaluations& from) {
  const uint32_t logits = batch.actions.counts[row];
  if (logits > max_logits_) return;
  const Slot slot(&memory_[offset(batch.keys[row])]);
  if (!slot.held()) return;
  slot.header().tag = batch.keys[row] + salt_;
  slot.header().value = from.values[row];
  slot.header().logits = logits;
  std::memcpy(slot.logits(), from.logits(row), logits * sizeof(float));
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
