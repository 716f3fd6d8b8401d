#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace stonezero {

constexpr int kMaxThreads = 1024;

// Runs numbered tasks on a fixed set of threads, the caller's among them.
class ThreadPool {
 public:
  enum class Waiting : uint8_t {
    kAsleep,
    kAlert,  // for a moment at first: jobs of a millisecond cannot afford a wake-up each
  };

  explicit ThreadPool(int threads, Waiting waiting = Waiting::kAsleep);
  ~ThreadPool();

  int threads() const { return static_cast<int>(helpers_.size()) + 1; }

  // Calls task(i) for each i in [0, tasks), starting them in order, and returns when all have
  // ended. After a task throws no more are started, and the first exception is rethrown here.
  // Task 0 runs on the caller's thread. Allocates nothing. One call at a time.
  template <class Task>
  void run(int tasks, const Task& task) {
    run({tasks, &task,
         [](const void* context, int index) { (*static_cast<const Task*>(context))(index); }});
  }

 private:
  struct Job {
    int tasks = 0;
    const void* context = nullptr;
    void (*call)(const void*, int) = nullptr;
  };

  void run(Job job);
  void drain(const Job& job, int first);
  void help();
  void close();
  template <class Condition>
  void stay_alert(const Condition& done) const;

  Waiting waiting_;
  std::mutex mutex_;
  std::condition_variable posted_;
  std::condition_variable idle_;
  Job job_;
  std::atomic<uint64_t> job_number_ = 0;  // this and the next change only under the mutex
  std::atomic<int> busy_helpers_ = 0;
  bool closing_ = false;
  std::exception_ptr failure_;
  std::atomic<int> next_task_ = 0;
  std::vector<std::thread> helpers_;
};

}  // namespace stonezero
