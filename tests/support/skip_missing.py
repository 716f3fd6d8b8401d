"""A pytest plug-in for an offline machine: it skips a test that needs an optional package."""

import re
from collections.abc import Generator
from importlib.util import find_spec
from typing import TypeVar

import pytest

Report = TypeVar("Report", pytest.CollectReport, pytest.TestReport)
# Any other absent module is a fault, and fails its test.
OPTIONAL = {"cryptography", "dask", "distributed", "fastapi", "h11", "matplotlib", "onnx"}
OPTIONAL |= {"onnxruntime", "pandas", "PIL", "playwright", "pydantic", "sb3_contrib"}
OPTIONAL |= {"stable_baselines3", "tensorboard", "torch", "tqdm", "uvicorn", "websockets", "yaml"}
OPTIONAL |= {"tensordict", "torchrl"}


def skipped_if_absent(report: Report) -> Report:
    # The text covers an import that failed in a test's child process too.
    found = report.failed and re.search(r"Error: No module named '(\w+)", report.longreprtext)
    if found and found[1] in OPTIONAL and not find_spec(found[1]):
        report.outcome = "skipped"
        report.longrepr = (report.fspath, 0, f"this machine has no {found[1]}")
    return report


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report() -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
    return skipped_if_absent((yield))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport() -> Generator[None, pytest.TestReport, pytest.TestReport]:
    return skipped_if_absent((yield))
