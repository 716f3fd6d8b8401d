#include "core/os/cgroups.h"

#include <algorithm>
#include <fstream>
#include <string>

#include "core/text.h"

namespace stonezero {
namespace {

namespace fs = std::filesystem;

// A group has the files of one version, or none. "max" and -1 both mean no limit.
void tighten(const fs::path& group, CgroupLimits& limits) {
  int64_t quota = 0;
  int64_t period = 0;
  if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  if (quota > 0 && period > 0) limits.cores = std::min(limits.cores, 1 + ((quota - 1) / period));

  for (const char* name : {"memory.max", "memory.limit_in_bytes"}) {
    int64_t bytes = 0;
    if (std::ifstream(group / name) >> bytes && bytes > 0) {
      limits.memory_bytes = std::min(limits.memory_bytes, bytes);
    }
  }
}

// A container may see its own group as the mount's top, and so none of the folders in `path`.
void tighten_along(fs::path group, const fs::path& path, CgroupLimits& limits) {
  tighten(group, limits);
  for (const fs::path& name : path.relative_path()) tighten(group /= name, limits);
}

}  // namespace

CgroupLimits cgroup_limits(const fs::path& root) {
  const fs::path mounts = root / "sys/fs/cgroup";
  CgroupLimits limits;
  tighten(mounts, limits);
  std::ifstream groups(root / "proc/self/cgroup");
  std::string number;
  std::string controllers;  // none under v2
  std::string path;
  while (std::getline(groups, number, ':') && std::getline(groups, controllers, ':') &&
         std::getline(groups, path)) {
    // Under v1, controllers that share a mount give it their joint name, or each a link to it.
    tighten_along(mounts / controllers, path, limits);
    for (const std::string_view one : split(controllers, ',')) {
      if (one != controllers) tighten_along(mounts / one, path, limits);
    }
  }
  return limits;
}

}  // namespace stonezero
