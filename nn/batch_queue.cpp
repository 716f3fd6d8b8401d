#include "nn/batch_queue.h"

#include <utility>

namespace stonezero {

// Lists the features on the searching thread, so that a runner only copies.
class BatchQueue::Caller final : public Evaluator {
 public:
  explicit Caller(BatchQueue& queue) : queue_(&queue), features_(queue.max_features_, 0) {}

  void evaluate(const PositionBatch& batch, std::span<const uint32_t> rows,
                Evaluations& out) override {
    if (rows.empty()) return;
    if (features_.counts.size() < rows.size()) {
      features_ = NumberLists(queue_->max_features_, batch.capacity());
    }
    batch.list_features(rows, features_);
    ticket_.request = {&batch, rows, &features_, &out};
    queue_->submit(ticket_);
  }

 private:
  BatchQueue* queue_;
  NumberLists features_;
  Ticket ticket_;
};

BatchQueue::BatchQueue(const GameInfo& info, std::vector<Runner> runners)
    : max_features_(info.max_features) {
  try {
    for (Runner& each : runners) {
      threads_.emplace_back([this, runner = std::move(each)] { serve(runner); });
    }
  } catch (...) {
    close();
    throw;
  }
}

BatchQueue::~BatchQueue() { close(); }

EvaluatorFactory BatchQueue::evaluators() {
  return [this] { return std::make_unique<Caller>(*this); };
}

BatchQueue::Totals BatchQueue::totals() const {
  const std::scoped_lock lock(mutex_);
  return totals_;
}

void BatchQueue::close() {
  {
    const std::scoped_lock lock(mutex_);
    closing_ = true;
  }
  posted_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void BatchQueue::submit(Ticket& ticket) {
  std::unique_lock lock(mutex_);
  ticket.done = false;
  waiting_.push_back(&ticket);
  posted_.notify_one();
  ticket.answered.wait(lock, [&] { return ticket.done; });
  if (ticket.failure) std::rethrow_exception(std::exchange(ticket.failure, nullptr));
}

void BatchQueue::serve(const Runner& runner) {
  std::vector<Ticket*> tickets;
  std::vector<BatchRequest> requests;
  std::unique_lock lock(mutex_);
  while (true) {
    posted_.wait(lock, [this] { return closing_ || !waiting_.empty(); });
    if (closing_) return;
    tickets.clear();
    requests.clear();
    size_t rows = 0;
    for (; !waiting_.empty() && rows < kFullBatch; waiting_.pop_front()) {
      tickets.push_back(waiting_.front());
      rows += requests.emplace_back(waiting_.front()->request).rows.size();
    }
    ++totals_.batches;
    totals_.rows += static_cast<int64_t>(rows);

    lock.unlock();
    std::exception_ptr failure;
    try {
      runner(requests);
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    for (Ticket* ticket : tickets) {
      ticket->done = true;
      ticket->failure = failure;
      ticket->answered.notify_one();
    }
  }
}

}  // namespace stonezero
