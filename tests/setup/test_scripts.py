"""The scripts' settings, lock and log, over mocks of micromamba and what it installs."""

import os
import shutil
import signal
import subprocess
import sys
import time

import pytest
from checkout import Checkout, program, put


@pytest.fixture
def checkout(tmp_path):
    checkout = Checkout(tmp_path)
    mock, build = tmp_path / "mock", checkout.work / "build"
    program(
        mock / "python",
        f'[ "$1" = -m ] || exec {sys.executable} "$@"\n[ "$2" != pip ] || echo pip >>~/installs',
    )
    program(tmp_path / "command", 'echo "$STONEZERO_INTERPRETER|${LD_LIBRARY_PATH:-}"')
    program(
        mock / "cmake",
        f"mkdir -p {build}/bin; cp ~/command {build}/bin/stonezero\n"
        f"cp ~/command {build}/bin/stonezero-train; touch {build}/bin/run_command.py\n"
        'echo "$*" | sed "s/.*_TORCH=//; s/ .*//" >>~/configured\n'
        f'echo "LibTorch_torch:FILEPATH=$HOME/site packages/torch/lib/libtorch.so"'
        f" >{build}/CMakeCache.txt",
    )
    program(
        mock / "ninja",
        'if [ "$3" = -n ]; then [ ! -e "$2/built" ] || echo no work to do\n'
        'else (shift 2; echo "$*") >"$2/built" && echo compiling; fi',
    )
    program(
        checkout.tools / "micromamba",
        "echo conda >>~/installs; echo solving; [ ! -e ~/fail ] || exit 1\n"
        "while [ -e ~/slow ]; do sleep 0.02; done\n"
        'mkdir -p "$4" && cp -R ~/mock "$4/bin" && echo done >>~/installs',
    )
    return checkout


def installs(checkout):
    file = checkout.root.parent / "installs"
    return file.read_text().split() if file.exists() else []


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_the_real_script_is_silent_when_there_is_nothing_to_do(root, tmp_path):
    command = [root / "scripts/stonezero", "perft", "stones", "1"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stdout, done.stderr) == (0, "54\n", "")


def test_the_scripts_never_adopt_a_folder_with_other_files(checkout, tmp_path):
    mine = put(tmp_path / "other/build/mine", "")
    done = checkout.run("scripts/stonezero", 1, STONEZERO_WORK_DIR=str(tmp_path / "other"))
    assert "holds other files" in done.stderr
    assert sorted((tmp_path / "other").rglob("*")) == [mine.parent, mine]


def test_a_bad_setting_is_refused_and_costs_no_installation(checkout):
    checkout.run("scripts/stonezero")
    for name, value, cause in [
        ("STONEZERO_TORCH", "maybe", "STONEZERO_TORCH must be"),
        ("STONEZERO_INSTALLER", "apt", "STONEZERO_INSTALLER must be"),
        ("STONEZERO_INSTALLER", "offline", "run scripts/pack_offline.py"),
        ("CMAKE_BUILD_PARALLEL_LEVEL", "0", "must be 1 or more"),
        ("STONEZERO_WORK_DIR", "scripts/test", "STONEZERO_WORK_DIR must be a folder"),
    ]:
        assert cause in checkout.run("scripts/stonezero", 1, **{name: value}).stderr
    same = {"STONEZERO_TORCH": "on", "STONEZERO_WORK_DIR": "cmake/../.stonezero/"}
    assert checkout.run("scripts/stonezero", STONEZERO_INSTALLER="conda", **same).stderr == ""
    assert installs(checkout) == ["conda", "done"]


def test_a_command_waits_only_for_what_it_runs(checkout, tmp_path):
    def added_by(line):
        before = len(installs(checkout))
        (checkout.work / "build/built").unlink(missing_ok=True)
        said = checkout.run(line).stderr
        built = (checkout.work / "build/built").read_text().split()
        return installs(checkout)[before:], "torch" in said.replace(str(tmp_path), ""), built

    assert added_by("scripts/stonezero play") == (["conda", "done"], False, ["stonezero"])
    assert added_by("scripts/stonezero serve") == (["pip"], False, ["_core"])
    assert added_by("scripts/stonezero train") == (["conda", "done"], True, ["stonezero-train"])
    assert added_by("scripts/stonezero play") == ([], False, ["stonezero"])
    assert added_by("scripts/python -c pass")[:2] == (["pip"], False)
    assert (tmp_path / "configured").read_text().split() == ["OFF", "ON"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("scripts/test tests/web", "usage"),
        ("scripts/lint --fixx", "usage"),
        ("scripts/lint --fix more", "usage"),
        ("STONEZERO_TORCH=OFF scripts/lint", "needs LibTorch"),
        ("STONEZERO_TORCH=OFF scripts/fuzz", "needs LibTorch"),
        ("STONEZERO_DOWNLOAD=OFF scripts/test x", "STONEZERO_DOWNLOAD has no effect"),
    ],
)
def test_what_a_script_cannot_honour_is_named(checkout, line, cause):
    assert cause in checkout.run(line, 1).stderr
    assert installs(checkout) == []


def test_the_build_begins_again_if_torch_changes_a_library(checkout):
    checkout.run("scripts/stonezero")
    stale = put(checkout.work / "build/stale.o", "")
    program(
        checkout.tools / "micromamba", 'mkdir "$4/conda-meta"; touch "$4/conda-meta/fmt-9.json"'
    )
    checkout.run("scripts/stonezero train")
    assert not stale.exists()


def test_settings_take_effect(checkout):
    done = checkout.run(
        "scripts/stonezero", STONEZERO_INTERPRETER="/my/python", CMAKE_BUILD_PARALLEL_LEVEL="7"
    )
    assert done.stdout == "/my/python|\n"
    assert (checkout.work / "build/built").read_text() == "-j 7 stonezero\n"


def test_a_pack_does_not_take_its_own_machine_offline(checkout):
    checkout.run("scripts/stonezero")
    put(checkout.root / "offline/contents.txt", "")
    checkout.run("scripts/stonezero", STONEZERO_TORCH="OFF")
    assert installs(checkout).count("conda") == 2


def test_the_scripts_put_pips_cuda_on_the_library_path(checkout, tmp_path):
    cuda = put(tmp_path / "site packages/nvidia/cu13/lib/libnvrtc.so.13", "").parent
    show = "scripts/python -c 'import os; os.system(\"scripts/stonezero\")'"
    assert checkout.run(show, LD_LIBRARY_PATH="/mine").stdout.endswith(f"|{cuda}:/mine\n")


@pytest.mark.parametrize("closed", ["<&- >&- 2>&-", ">&-", "2>&-"])
def test_set_up_works_with_closed_streams(checkout, closed):
    checkout.run(f"scripts/stonezero {closed}")
    assert checkout.run("scripts/stonezero").stderr == ""
    assert (checkout.work / "setup.lock").read_text() == ""


def test_the_log_keeps_a_failure_after_the_next_run(checkout, tmp_path):
    put(tmp_path / "fail", "")
    assert "solving" in checkout.run("scripts/stonezero", 1).stderr
    (tmp_path / "fail").unlink()
    checkout.run("scripts/stonezero")
    assert (checkout.work / "setup.log").read_text().count("solving\n") == 2


@pytest.mark.parametrize("locker", ["flock", "perl"])
def test_the_lock_lasts_as_long_as_a_killed_scripts_installer(checkout, tmp_path, locker):
    if not shutil.which(locker):
        pytest.skip(f"needs {locker}")
    needed = "bash cat cksum cp cut dirname ls mkdir rm sed sleep tail touch uname wc"
    for name in (*needed.split(), locker):
        (checkout.tools / name).symlink_to(shutil.which(name))
    options = {"cwd": checkout.root, "env": checkout.env | {"PATH": str(checkout.tools)}}
    slow = put(tmp_path / "slow", "")
    try:
        with subprocess.Popen("scripts/stonezero", **options) as first:
            wait_until(lambda: installs(checkout) or first.poll() is not None)
            os.kill(first.pid, signal.SIGKILL)
        second = subprocess.Popen("scripts/stonezero", stderr=subprocess.PIPE, **options)
        said = second.stderr.readline()
    finally:
        slow.unlink()
    second.communicate(timeout=60)
    assert b"waiting for another set-up" in said
    assert (second.returncode, installs(checkout)) == (0, ["conda", "done"] * 2)


@pytest.mark.parametrize(("status", "expected"), [(0, ""), (1, "/the/projects/c++")])
def test_a_compiler_that_is_too_old_gives_way_to_the_projects(checkout, status, expected):
    checkout.run("scripts/stonezero")
    program(checkout.tools / "c++", f"exit {status}")
    program(checkout.work / "build/bin/stonezero", 'printf %s "${CXX:-}"')
    put(checkout.work / "build/CMakeCache.txt", "CMAKE_CXX_COMPILER:STRING=/the/projects/c++\n")
    assert checkout.run("scripts/stonezero").stdout == expected
