#include "core/thread_pool.h"

#include <chrono>
#include <utility>

#include "core/error.h"

namespace stonezero {

ThreadPool::ThreadPool(int threads, Waiting waiting) : waiting_(waiting) {
  if (threads < 1 || threads > kMaxThreads) {
    throw InputError("threads must be from 1 to {}, not {}", kMaxThreads, threads);
  }
  try {
    for (int i = 1; i < threads; ++i) helpers_.emplace_back([this] { help(); });
  } catch (...) {
    close();
    throw;
  }
}

ThreadPool::~ThreadPool() { close(); }

void ThreadPool::close() {
  {
    const std::scoped_lock lock(mutex_);
    closing_ = true;
  }
  posted_.notify_all();
  for (std::thread& helper : helpers_) helper.join();
}

// It yields as it spins, in case there are more threads than cores.
template <class Condition>
void ThreadPool::stay_alert(const Condition& done) const {
  if (waiting_ == Waiting::kAsleep) return;
  const auto end = std::chrono::steady_clock::now() + std::chrono::milliseconds(1);
  while (!done() && std::chrono::steady_clock::now() < end) std::this_thread::yield();
}

void ThreadPool::run(Job job) {
  {
    const std::scoped_lock lock(mutex_);
    job_ = job;
    next_task_ = 1;
    ++job_number_;
  }
  if (job.tasks > 1) posted_.notify_all();
  drain(job, 0);
  stay_alert([this] { return busy_helpers_ == 0; });

  std::unique_lock lock(mutex_);
  job_ = {};  // a helper that wakes late finds nothing to join
  idle_.wait(lock, [this] { return busy_helpers_ == 0; });
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void ThreadPool::drain(const Job& job, int first) {
  for (int index = first; index < job.tasks; index = next_task_++) {
    try {
      job.call(job.context, index);
    } catch (...) {
      next_task_ = job.tasks;
      const std::scoped_lock lock(mutex_);
      if (!failure_) failure_ = std::current_exception();
    }
  }
}

void ThreadPool::help() {
  uint64_t seen = 0;
  std::unique_lock lock(mutex_);
  while (true) {
    posted_.wait(lock, [&] { return closing_ || (job_number_ != seen && job_.tasks > 0); });
    if (closing_) return;
    seen = job_number_;
    const Job job = job_;
    ++busy_helpers_;
    lock.unlock();
    drain(job, next_task_++);
    lock.lock();
    if (--busy_helpers_ == 0) idle_.notify_one();
    if (waiting_ == Waiting::kAsleep) continue;
    lock.unlock();
    stay_alert([&] { return job_number_ != seen; });
    lock.lock();
  }
}

}  // namespace stonezero
