#include <atomic>
#include <cstdlib>

#include "env/batch/batch_env.h"
#include "tests/support/support.h"

namespace {
std::atomic<int64_t> allocations = 0;
}

[[gnu::noinline]] void* operator new(size_t size) {
  ++allocations;
  void* memory = std::malloc(size);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, size_t /*size*/) noexcept {
  std::free(memory);
}

#ifndef __APPLE__
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker's names
extern "C" {
void* __real_malloc(size_t size);
void* __real_calloc(size_t count, size_t size);
void* __real_realloc(void* memory, size_t size);
void* __real_aligned_alloc(size_t alignment, size_t size);

void* __wrap_malloc(size_t size) { return ++allocations, __real_malloc(size); }
void* __wrap_calloc(size_t count, size_t size) { return ++allocations, __real_calloc(count, size); }
void* __wrap_realloc(void* memory, size_t size) {
  return ++allocations, __real_realloc(memory, size);
}
void* __wrap_aligned_alloc(size_t alignment, size_t size) {
  return ++allocations, __real_aligned_alloc(alignment, size);
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
#endif

namespace stonezero {
namespace {

TEST(BatchEnv, AStepAllocatesNothing) {
  for (const std::string& name : built_in_names()) {
    const auto game = make_game(name);
    const int64_t at_first = allocations;
    BatchEnv env(game, 1000, 1, 2);
    StepArrays arrays(game->info(), 1000);
    std::vector<Action> actions(1000);
    const int64_t when_ready = allocations;
    ASSERT_GT(when_ready, at_first) << "the counter does not work";

    env.reset(arrays.output());
    for (int step = 0; step < 300; ++step) {
      env.random_actions(actions);
      env.step(actions, arrays.output());
    }
    EXPECT_EQ(allocations, when_ready) << name;
  }
}

}  // namespace
}  // namespace stonezero
