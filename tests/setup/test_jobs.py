import os
import runpy
import sys

import pytest
from checkout import ROOT, put

build_jobs = runpy.run_path(str(ROOT / "scripts/lib/jobs.py"))["build_jobs"]
GB = 10**9
V1_NO_LIMIT = 9223372036854771712


@pytest.fixture(autouse=True)
def large_machine(monkeypatch):
    """64 cores, of which this process may use 32, and 1,000 GB."""
    monkeypatch.delenv("CMAKE_BUILD_PARALLEL_LEVEL", raising=False)
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(32), raising=False)
    monkeypatch.setattr(os, "sysconf", {"SC_PAGE_SIZE": 1000, "SC_PHYS_PAGES": GB}.get)


def v1_quota(folder, quota):
    return {f"{folder}/cpu.cfs_quota_us": quota, f"{folder}/cpu.cfs_period_us": 100000}


CASES = {
    "no limit": ("0::/", {"cpu.max": "max 100000", "memory.max": "max"}, 32),
    "v2 root": ("0::/", {"memory.max": 6 * GB}, 4),
    "v2 soft limit": ("0::/a", {"a/memory.max": "max", "a/memory.high": 3 * GB}, 2),
    "v2 own group": ("0::/a/b:c", {"a/b:c/cpu.max": "250000 100000", "z/cpu.max": "1 100"}, 3),
    "v2 parent": ("0::/a/b", {"a/memory.max": 8 * GB, "a/b/memory.max": 30 * GB}, 5),
    "too small for one": ("0::/", {"memory.max": GB}, 1),
    "v1 no limit": (
        "4:memory:/\n1:cpu:/",
        {"memory/memory.limit_in_bytes": V1_NO_LIMIT, **v1_quota("cpu", -1)},
        32,
    ),
    "v1 parent": ("4:memory:/a/b\n0::/", {"memory/a/memory.limit_in_bytes": 9 * GB}, 6),
    "v1 joint mount": ("2:cpu,cpuacct:/a", v1_quota("cpu,cpuacct/a", 700000), 7),
    "v1 container": ("2:cpuacct,cpu:/docker/id", v1_quota("cpu", 200000), 2),
}


@pytest.mark.parametrize(("groups", "files", "jobs"), CASES.values(), ids=CASES)
def test_jobs_follow_the_least_limit(tmp_path, groups, files, jobs):
    put(tmp_path / "proc/self/cgroup", f"{groups}\n")
    for name, value in files.items():
        put(tmp_path / "sys/fs/cgroup" / name, f"{value}\n")
    assert build_jobs(tmp_path) == jobs


def test_cmakes_variable_comes_first(tmp_path, monkeypatch):
    for level, jobs in (("", 32), ("50", 50)):
        monkeypatch.setenv("CMAKE_BUILD_PARALLEL_LEVEL", level)
        assert build_jobs(tmp_path) == jobs
    for level in ("0", "-2", "many"):
        monkeypatch.setenv("CMAKE_BUILD_PARALLEL_LEVEL", level)
        with pytest.raises(SystemExit, match="must be 1 or more"):
            build_jobs(tmp_path)
