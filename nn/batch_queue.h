#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "nn/evaluator.h"

namespace stonezero {

// One thread's call of Evaluator::evaluate, which waits while a runner fills `out`.
struct BatchRequest {
  const PositionBatch* batch;
  std::span<const uint32_t> rows;
  const NumberLists* features;  // list i is of rows[i]
  Evaluations* out;
};

// Joins the calls of many searching threads into large batches. Each runner has a thread, and takes
// all that waits as soon as it is free, so batches grow until the runners keep up.
class BatchQueue {
 public:
  using Runner = std::function<void(std::span<const BatchRequest>)>;

  // A batch takes no further request past this.
  static constexpr size_t kFullBatch = 16'384;

  struct Totals {
    int64_t batches = 0;
    int64_t rows = 0;
  };

  BatchQueue(const GameInfo& info, std::vector<Runner> runners);
  ~BatchQueue();

  // Its evaluators must end before this does. They rethrow what a runner throws.
  EvaluatorFactory evaluators();

  Totals totals() const;

 private:
  class Caller;
  struct Ticket {
    BatchRequest request{};
    bool done = false;
    std::exception_ptr failure;
    std::condition_variable answered;
  };

  void submit(Ticket& ticket);
  void serve(const Runner& runner);
  void close();

  int max_features_;
  mutable std::mutex mutex_;  // guards the next four, and every waiting ticket
  std::condition_variable posted_;
  std::deque<Ticket*> waiting_;
  Totals totals_;
  bool closing_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace stonezero
