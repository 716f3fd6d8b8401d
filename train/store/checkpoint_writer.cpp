#include "train/store/checkpoint_writer.h"

#include <chrono>
#include <utility>

namespace stonezero {
namespace {

constexpr std::chrono::seconds kInterval(1);
constexpr int kMostIterations = 500;  // whose lines fit in a checkpoint's header

}  // namespace

CheckpointWriter::CheckpointWriter(std::filesystem::path run, CheckpointStore store,
                                   const Checkpoint& start)
    : run_(std::move(run)),
      store_(std::move(store)),
      metrics_log_(run_, start),
      saved_iteration_(start.iteration),
      thread_([this] { serve(); }) {}

void CheckpointWriter::add(Checkpoint checkpoint, const Shards& fresh) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return failure_ || pending_.iterations < kMostIterations; });
  if (failure_) std::rethrow_exception(failure_);
  if (std::optional<Checkpoint>& skipped = pending_.checkpoint) {
    checkpoint.earlier_metrics = std::move(skipped->earlier_metrics) + skipped->metrics + "\n";
  }
  Shards& unsaved = pending_.fresh;
  unsaved.insert(unsaved.end(), fresh.begin(), fresh.end());
  while (std::ssize(unsaved) > checkpoint.end_shard - store_.first_kept(checkpoint))
    unsaved.pop_front();
  pending_.checkpoint = std::move(checkpoint);
  if (++pending_.iterations == kMostIterations) hurried_ = true;
  changed_.notify_all();
}

void CheckpointWriter::add_rating(int iteration, EloEstimate rating) {
  const std::scoped_lock lock(mutex_);
  pending_.ratings.emplace_back(iteration, rating);
  changed_.notify_all();
}

void CheckpointWriter::flush() {
  std::unique_lock lock(mutex_);
  hurried_ = !pending_.empty();
  changed_.notify_all();
  changed_.wait(lock, [this] { return failure_ || (pending_.empty() && !writing_); });
  if (failure_) std::rethrow_exception(failure_);
}

void CheckpointWriter::replace(const Checkpoint& checkpoint) {
  flush();
  store_.replace(checkpoint);
  write_file_atomically(run_ / kRunModelName, checkpoint.model_file());
}

void CheckpointWriter::finish() {
  {
    const std::scoped_lock lock(mutex_);
    finishing_ = true;
  }
  changed_.notify_all();
  if (thread_.joinable()) thread_.join();
}

void CheckpointWriter::serve() {
  auto due = std::chrono::steady_clock::now();
  std::unique_lock lock(mutex_);
  while (!failure_) {
    changed_.wait_until(lock, due, [this] { return hurried_ || finishing_; });
    changed_.wait(lock, [this] { return !pending_.empty() || finishing_; });
    if (pending_.empty()) return;
    if (pending_.checkpoint) due = std::chrono::steady_clock::now() + kInterval;
    const Pending taken = std::exchange(pending_, {});
    hurried_ = false;
    writing_ = true;
    changed_.notify_all();
    lock.unlock();
    std::exception_ptr failure;
    try {
      write(taken);
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    failure_ = failure;
    writing_ = false;
    changed_.notify_all();
  }
}

void CheckpointWriter::write(const Pending& pending) {
  if (const std::optional<Checkpoint>& checkpoint = pending.checkpoint) {
    store_.save(*checkpoint, pending.fresh);
    saved_iteration_ = checkpoint->iteration;
    write_file_atomically(run_ / kRunModelName, checkpoint->model_file());
    metrics_log_.log(*checkpoint);
  }
  for (const auto& [iteration, rating] : pending.ratings) metrics_log_.log(iteration, rating);
}

}  // namespace stonezero
