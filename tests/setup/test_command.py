"""The environment in which the installed command starts the native executable."""

import os
import subprocess
import sys

import pytest
from checkout import ROOT, program, put

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads LD_LIBRARY_PATH")


@pytest.fixture
def site(tmp_path):
    site = tmp_path / "site [packages]"
    put(site / "_stonezero_command.py", (ROOT / "python/_stonezero_command.py").read_text())
    put(site / "torch/__init__.py", "")
    put(site / "torch-2.11.0.dist-info/METADATA", "Name: torch\nVersion: 2.11.0\n")
    put(site / "stonezero/bin/torch-version.txt", "2.11\n")
    program(site / "stonezero/bin/stonezero", 'echo "$LD_LIBRARY_PATH|$STONEZERO_INTERPRETER"')
    return site


def train(site, **variables):
    command = [sys.executable, "-c", "import _stonezero_command as c; c.main()", "train", "stones"]
    env = {"PYTHONPATH": str(site), **variables}
    return subprocess.check_output(command, env=env, text=True, timeout=120).strip().split("|")


def test_training_has_pips_cuda_on_the_library_path(site):
    assert train(site) == [str(site / "torch/lib"), sys.executable]
    folders = [site / "torch/lib", site / "nvidia/cu13/lib", site / "nvidia/cudnn/lib"]
    for folder in folders:
        folder.mkdir(parents=True)
    assert train(site, LD_LIBRARY_PATH="/mine")[0].split(os.pathsep) == [
        *map(str, folders),
        "/mine",
    ]


@pytest.mark.parametrize("command", ["balance", "report", "serve"])
def test_a_command_in_python_starts_no_executable(site, command):
    put(site / "stonezero/bin/run_command.py", (ROOT / "python/run_command.py").read_text())
    put(site / "stonezero/__init__.py", "")
    put(site / "stonezero/_commands.py", "main = print")
    script = [sys.executable, site / "_stonezero_command.py", command, "a b"]
    assert subprocess.check_output(script, env={}, text=True, timeout=120) == f"{command} a b\n"


def test_a_chosen_interpreter_is_kept(site):
    assert train(site, STONEZERO_INTERPRETER="/my/python")[1] == "/my/python"
