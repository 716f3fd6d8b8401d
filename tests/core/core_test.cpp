#include <algorithm>
#include <set>
#include <sstream>

#include "core/bits.h"
#include "core/buffer.h"
#include "core/checksum.h"
#include "core/lines.h"
#include "core/os/files.h"
#include "core/thread_pool.h"
#include "tests/support/support.h"

namespace stonezero {
namespace {

TEST(Text, NumbersMustFillTheWholeText) {
  EXPECT_EQ(parse_integer("-12"), -12);
  EXPECT_EQ(parse_real("1e-3"), 0.001);
  for (const char* bad : {"", "1x", "1.5", "99999999999999999999"})
    EXPECT_FALSE(parse_integer(bad));
  for (const char* bad : {"", "1,5", "nan", "inf", "1e999", "2 3"}) EXPECT_FALSE(parse_real(bad));
}

TEST(Text, QuotesAreShortAndPrintable) {
  EXPECT_EQ(quote("a\nb\033"), "'a\\x0ab\\x1b'");
  EXPECT_LT(quote(std::string(10'000, 'x')).size(), 100U);
}

TEST(Text, SuggestsOnlyNearNames) {
  EXPECT_EQ(suggestion("Stnes", {"stones", "connect-four"}), " (did you mean 'stones'?)");
  EXPECT_EQ(suggestion("window", {"learner.window"}), " (did you mean 'learner.window'?)");
  EXPECT_EQ(suggestion("chess", {"stones", "connect-four"}), "");
}

TEST(Lines, AnOverlongLineIsRefusedAndReadingGoesOn) {
  std::istringstream in("\xEF\xBB\xBFone\n" + std::string(kLongestLine + 5, 'x') + "\nlast");
  std::string line;
  EXPECT_TRUE(read_line(in, line) && line == "one");
  EXPECT_TRUE(refuses([&] { read_line(in, line); }, "the line is over"));
  EXPECT_TRUE(read_line(in, line) && line == "last");
  EXPECT_FALSE(read_line(in, line));
}

TEST(Bits, FlipsAgreeWithSquareBySquareWork) {
  Random random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const Bitboard board = random.next();
    for (int square = 0; square < 64; ++square) {
      ASSERT_EQ(has(flip_files(board), square ^ 7), has(board, square));
      ASSERT_EQ(has(flip_ranks(board), square ^ 56), has(board, square));
    }
  }
}

TEST(Checksum, IsTheStandardCrc32) {
  EXPECT_EQ(crc32("123456789"), 0xCBF43926);
  EXPECT_EQ(crc32("6789", crc32("12345")), 0xCBF43926);
  EXPECT_EQ(crc32({}, 0xCBF43926), 0xCBF43926);
}

TEST(Random, StreamsDifferAndDrawsAreEven) {
  std::set<uint64_t> firsts;
  for (int i = 0; i < 10'000; ++i) firsts.insert(Random(substream(i / 100, i % 100)).next());
  EXPECT_EQ(firsts.size(), 10'000U);

  Random random(1);
  std::array<int, 7> counts{};
  for (int i = 0; i < 70'000; ++i) ++counts.at(random.below(7));
  for (const int times : counts) EXPECT_NEAR(times, 10'000, 400);
}

TEST(ThreadPool, RunsEveryTaskOnce) {
  for (const auto waiting : {ThreadPool::Waiting::kAsleep, ThreadPool::Waiting::kAlert}) {
    ThreadPool pool(3, waiting);
    for (int tasks = 0; tasks < 300; ++tasks) {
      std::vector<int> runs(tasks);
      pool.run(tasks, [&](int task) { ++runs[task]; });
      ASSERT_EQ(std::ranges::count(runs, 1), tasks);
    }
  }
}

TEST(ThreadPool, AFailedTaskReachesTheCallerAndThePoolGoesOn) {
  for (int trial = 0; trial < 100; ++trial) {
    ThreadPool pool(3);
    const auto fail_once = [&](int task) {
      if (task == trial) throw InputError("task failed");
    };
    ASSERT_TRUE(refuses([&] { pool.run(100, fail_once); }, "task failed"));
    std::atomic<int> runs = 0;
    pool.run(10, [&](int /*task*/) { ++runs; });
    ASSERT_EQ(runs, 10);
  }
}

TEST(Files, AWriteReplacesTheWholeFileAndLeavesNothingElse) {
  const TemporaryFolder folder;
  write_file_atomically(folder / "file", "a longer first text");
  write_file_atomically(folder / "file", "second");
  EXPECT_EQ(read_file(folder / "file", 6), "second");

  std::filesystem::create_directory(folder / "taken");
  EXPECT_THROW(write_file_atomically(folder / "taken", "text"), RunError);
  EXPECT_EQ(std::ranges::distance(std::filesystem::directory_iterator(folder / ".")), 2);
}

TEST(Files, RefusalsNameTheFile) {
  const TemporaryFolder folder;
  write_file_atomically(folder / "big", "1234567");
  EXPECT_TRUE(refuses([&] { read_file(folder / "big", 6); }, "big: is over the limit"));
  EXPECT_TRUE(refuses([&] { read_file(folder / "none", 6); }, "none: cannot be read"));
  EXPECT_TRUE(refuses([] { read_file("/dev/zero", 1000); }, "over the limit"));
}

TEST(Buffer, OneThatIsMovedFromIsEmpty) {
  std::vector<Buffer<int>> buffers(2);
  buffers[0] = Buffer<int>(5);
  buffers[0][4] = 7;
  buffers[1] = std::move(buffers[0]);
  const Buffer<int> last(std::move(buffers[1]));
  EXPECT_EQ(last[4], 7);
  for (const Buffer<int>& left : buffers) EXPECT_TRUE(left.size() == 0 && left.data() == nullptr);
}

}  // namespace
}  // namespace stonezero
