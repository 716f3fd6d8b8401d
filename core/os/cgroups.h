// The limits that Linux's control groups put on this process: a container's, a Slurm job's or a
// systemd unit's.
#pragma once

#include <cstdint>
#include <filesystem>
#include <limits>

namespace stonezero {

struct CgroupLimits {
  int64_t cores = std::numeric_limits<int64_t>::max();  // the quota, rounded up
  int64_t memory_bytes = std::numeric_limits<int64_t>::max();
};

// The tightest of the process's groups and all above them, under v1 and v2. `root` holds proc/ and
// sys/.
CgroupLimits cgroup_limits(const std::filesystem::path& root = "/");

}  // namespace stonezero
