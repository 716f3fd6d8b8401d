#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "env/position_batch.h"

namespace stonezero {

// Where a net has the chances of a win, a draw and a loss under the real rules.
enum class ChanceSource : uint8_t {
  kValue,
  kHead,
  kNone,  // its value may count a draw's margin as part of a win, and it has no head for them
};

// A net's answers, row for row with a PositionBatch.
struct Evaluations {
  explicit Evaluations(const PositionBatch& batch)
      : stride(batch.actions.stride),
        values(batch.capacity()),
        logit_lists(values.size() * stride),
        seats(batch.seats),
        shares(seats > 2 ? values.size() * seats : 0) {}

  // One logit for each legal action of the row, in the batch's order.
  float* logits(size_t row) { return &logit_lists[row * stride]; }
  const float* logits(size_t row) const { return &logit_lists[row * stride]; }

  // Among more than two players: each seat's share of the win, from the mover's round the table.
  void set_shares(size_t row, const float* from) {
    std::copy_n(from, seats, &shares[row * seats]);
    values[row] = {(2 * from[0]) - 1};
  }

  size_t stride;
  std::vector<MoverValue> values;
  std::vector<float> logit_lists;  // (capacity, stride)
  size_t seats;
  std::vector<float> shares;  // (capacity, seats), or empty
  // Under the real rules. A CPU evaluator fills it if the caller has sized it like `values`.
  std::vector<MoverValue> chances;
};

// Knows shapes, never games. An evaluator belongs to one thread.
class Evaluator {
 public:
  virtual ~Evaluator() = default;

  // Fills the given rows of `out`, all of which are unfinished games. A row's answer must not
  // depend on the other rows, but for a GPU's rounding.
  virtual void evaluate(const PositionBatch& batch, std::span<const uint32_t> rows,
                        Evaluations& out) = 0;

  // Every row, where all are unfinished games.
  Evaluations evaluate_all(const PositionBatch& batch) {
    Evaluations out(batch);
    evaluate(batch, batch.all_rows(), out);
    return out;
  }
};

// Gives each thread an evaluator of its own. It is called on that thread.
using EvaluatorFactory = std::function<std::unique_ptr<Evaluator>()>;

// Gives each a copy of this one.
template <class Concrete>
EvaluatorFactory copies_of(Concrete prototype) {
  return [shared = std::make_shared<const Concrete>(std::move(prototype))] {
    return std::make_unique<Concrete>(*shared);
  };
}

// Equal logits and an even value: a search without a net.
class UniformEvaluator final : public Evaluator {
 public:
  void evaluate(const PositionBatch& batch, std::span<const uint32_t> rows,
                Evaluations& out) override {
    std::array<float, kMostSeats> even{};
    even.fill(1 / static_cast<float>(out.seats));
    for (const uint32_t row : rows) {
      out.values[row] = {};
      if (out.seats > 2) out.set_shares(row, even.data());
      std::fill_n(out.logits(row), batch.actions.counts[row], 0.0F);
    }
  }
};

}  // namespace stonezero
