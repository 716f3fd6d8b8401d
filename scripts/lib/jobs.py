"""Prints how many compilers to run at once: one for each usable core, as far as memory allows."""

import math
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

BYTES_PER_JOB = 1_500_000_000  # a file that includes LibTorch takes over a gigabyte


def words(file: Path) -> list[str]:
    with suppress(OSError):  # a controller that is off has no files
        return file.read_text().split()
    return []


def cgroups(root: Path) -> Iterator[Path]:
    """The folder of each cgroup of this process, and of each above it: all their limits apply.

    A container may see its own group at the top of the mount, and the longer paths not at all.
    """
    with suppress(OSError):  # only Linux has them
        for line in os.fsdecode((root / "proc/self/cgroup").read_bytes()).splitlines():
            _, controllers, path = line.split(":", 2)
            group = Path(path.lstrip("/"))
            # Version 2 names no controller. Version 1 mounts "cpu,cpuacct", or each apart.
            for mount in {controllers, *controllers.split(",")}:
                for folder in (group, *group.parents):
                    yield root / "sys/fs/cgroup" / mount / folder


def build_jobs(root: Path = Path("/")) -> int:
    if level := os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL"):
        if not level.isdecimal() or int(level) < 1:
            sys.exit(
                f"stonezero: error: CMAKE_BUILD_PARALLEL_LEVEL must be 1 or more, not {level!r}"
            )
        return int(level)
    cores = [len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1]
    memory = [os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")]
    for folder in cgroups(root):
        # No limit is "max" in version 2, and -1 or a huge number in version 1.
        match words(folder / "cpu.max") or (
            words(folder / "cpu.cfs_quota_us") + words(folder / "cpu.cfs_period_us")
        ):
            case [quota, period] if quota.isdecimal():
                cores.append(math.ceil(int(quota) / int(period)))
        for name in ("memory.max", "memory.high", "memory.limit_in_bytes"):
            memory += [int(limit) for limit in words(folder / name) if limit.isdecimal()]
    return max(1, min(*cores, min(memory) // BYTES_PER_JOB))


if __name__ == "__main__":
    print(build_jobs())
