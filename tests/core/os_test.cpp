#include <sys/resource.h>

#include <csignal>
#include <fstream>

#include "core/os/cgroups.h"
#include "core/os/files.h"
#include "core/os/line_file.h"
#include "core/os/subprocess.h"
#include "tests/support/support.h"

namespace stonezero {
namespace {

constexpr int64_t kNone = CgroupLimits().cores;

// The cores and the memory, on a machine with this /proc/self/cgroup and these files of groups.
std::pair<int64_t, int64_t> limits(const std::string& groups,
                                   const std::map<std::string, std::string>& files) {
  const TemporaryFolder root;
  const auto put = [](const std::filesystem::path& path, const std::string& text) {
    create_directories(path.parent_path());
    std::ofstream(path) << text << '\n';
  };
  put(root / "proc/self/cgroup", groups);
  for (const auto& [name, text] : files) put(root / "sys/fs/cgroup" / name, text);
  const CgroupLimits found = cgroup_limits(root / "");
  return {found.cores, found.memory_bytes};
}

TEST(Cgroups, TheTightestGroupOnTheWayToTheRootCounts) {
  EXPECT_EQ(limits("0::/slurm/job:1/step", {{"cpu.max", "800000 100000"},
                                            {"slurm/cpu.max", "250000 100000"},
                                            {"slurm/memory.max", "9000"},
                                            {"slurm/job:1/memory.max", "5000"},
                                            {"slurm/job:1/step/cpu.max", "max 100000"},
                                            {"slurm/job:1/step/memory.max", "max"},
                                            {"slurm/other/memory.max", "1"}}),
            std::pair(int64_t{3}, int64_t{5000}));
  EXPECT_EQ(limits("0::/", {{"cpu.max", "max 100000"}}), std::pair(kNone, kNone));
}

TEST(Cgroups, Version1HasAMountForEachController) {
  for (const std::string cpu : {"cpu", "cpu,cpuacct"}) {
    EXPECT_EQ(limits("5:cpu,cpuacct:/a/b\n4:memory:/docker/unseen\n1:name=systemd:/\n0::/",
                     {{cpu + "/cpu.cfs_quota_us", "-1"},
                      {cpu + "/cpu.cfs_period_us", "100000"},
                      {cpu + "/a/cpu.cfs_quota_us", "50000"},
                      {cpu + "/a/cpu.cfs_period_us", "100000"},
                      {"memory/memory.limit_in_bytes", "7000"}}),
              std::pair(int64_t{1}, int64_t{7000}));
  }
}

TEST(LineFile, ALineNeverJoinsATornOne) {
  const TemporaryFolder folder;
  for (const std::string before : {"", "whole\n", "whole\nto"}) {
    write_file_atomically(folder / "log", before);
    LineFile file(folder / "log");
    file.add("a\n");
    file.add("b\n");
    EXPECT_EQ(read_file(folder / "log", 100),
              before + (before.ends_with("to") ? "\n" : "") + "a\nb\n");
  }
}

TEST(LineFile, AFailedWriteLeavesNoPartOfItsLine) {
  const TemporaryFolder folder;
  LineFile file(folder / "log");
  file.add("first\n");
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit nearly_full = {10, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &nearly_full);
  EXPECT_THROW(file.add("a longer second line\n"), RunError);
  setrlimit(RLIMIT_FSIZE, &usual);
  static_cast<void>(std::signal(SIGXFSZ, handler));
  file.add("third\n");
  EXPECT_EQ(read_file(folder / "log", 100), "first\nthird\n");
}

TEST(Subprocess, ALargeWriteReturnsWhetherItIsEchoedOrNobodyReads) {
  const std::string block(1 << 20, 'x');
  const std::atomic<bool> never = false;
  Subprocess echo({"cat"}, 1);
  echo.write(block, never);
  EXPECT_TRUE(echo.read(block.size(), never) == block);

  Subprocess dead({"echo", "last words"}, 1);
  dead.write(block, never);
  EXPECT_TRUE(dead.gone());
  EXPECT_EQ(dead.read_line(0), "last words");
  EXPECT_THROW(Subprocess({"no-such-program"}, 1), RunError);
}

}  // namespace
}  // namespace stonezero
