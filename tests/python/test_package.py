import ast
import inspect
import re
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
import stonezero

ROOT = Path(__file__).resolve().parents[2]
needs_torch = pytest.mark.skipif(not find_spec("torch"), reason="torch is not installed")
needs_trainer = pytest.mark.skipif(not shutil.which("stonezero-train"), reason="no trainer")


def python(*arguments, cwd=None, status=0):
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=240)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


PLAY = "print(stonezero.match('stones', stonezero.Bot.shipped('stones'), 'random', nodes=8).wins)"


def test_importing_loads_no_torch():
    code = f"import sys, stonezero; stonezero.pettingzoo.env('stones'); {PLAY}; print(*sys.modules)"
    assert not {"torch", "PIL"} & set(python("-c", code).split())


# Each library throws C++ exceptions, formats numbers and does arithmetic in the other's presence.
BESIDE_TORCH = """
import sys
from pathlib import Path

if sys.argv[1] == "torch":
    import torch
import stonezero

if sys.argv[1] == "stonezero":
    maps = Path("/proc/self/maps").read_text() if sys.platform == "linux" else ""
    assert "libtorch" not in maps and "libc10" not in maps, "the package loaded LibTorch"
    assert 5e-324 * len(sys.argv) > 0, "the package made the processor flush small numbers to zero"
    import torch


def failure(call):
    try:
        call()
    except Exception as error:
        return f"{type(error).__name__}: {error}"


def search(logit):
    def evaluator(observation, mask):
        return torch.full(mask.shape, logit, requires_grad=True), torch.zeros(len(mask))

    return stonezero.search([start], evaluator, seed=0).policy.sum().round(3)


start = stonezero.Game("stones").initial_state()
print(search(0.0))
print(failure(lambda: search(float("inf"))))
print(failure(lambda: stonezero.search([start], lambda *_: torch.ones(2) @ torch.ones(3))))
print(stonezero.match("stones", stonezero.Bot.shipped("stones"), "random", nodes=8, seed=0).wins)
"""


@needs_torch
@pytest.mark.parametrize("first", ["stonezero", "torch"])
def test_it_works_before_and_after_torch(first):
    total, ours, theirs, wins = python("-c", BESIDE_TORCH, first).splitlines()
    assert total == "1.0"
    assert ours.startswith("ValueError: the evaluator's logits: inf for the legal action")
    assert theirs.startswith("RuntimeError: inconsistent tensor size")
    assert int(wins) > 90


def test_everything_public_is_documented():
    manual = "".join(page.read_text() for page in (ROOT / "docs").glob("python*.md"))
    for name in set(stonezero.__all__) - {"__version__"}:
        item = getattr(stonezero, name)
        assert item.__doc__
        assert re.search(rf"[`.]{name}\b", manual), name
        for member_name, member in vars(item).items():
            if not member_name.startswith("_") and not inspect.isdatadescriptor(member):
                assert getattr(item, member_name).__doc__, member_name


def test_the_stub_lists_what_the_native_module_has():
    def compare(stub, owner):
        declared = {}
        for node in stub.body:
            if isinstance(node, ast.AnnAssign):
                if ast.unparse(node.annotation) != "TypeAlias":
                    declared[node.target.id] = node
            elif isinstance(node, ast.FunctionDef | ast.ClassDef):
                declared[node.name] = node
        public = [{name for name in names if name[0] != "_"} for names in (declared, vars(owner))]
        assert public[0] == public[1]
        for name in public[0]:
            if isinstance(declared[name], ast.ClassDef):
                compare(declared[name], getattr(owner, name))

    compare(ast.parse((ROOT / "python/stonezero/_core.pyi").read_text()), stonezero._core)


@pytest.mark.parametrize(
    "page", ["README.md", *(ROOT / "docs").glob("python*.md")], ids=lambda p: Path(p).name
)
def test_the_snippets_of_a_page_run(page, tmp_path):
    blocks = re.findall(
        r"^```python\n(.*?)^```", (ROOT / page).read_text(), re.MULTILINE | re.DOTALL
    )
    assert "stonezero" in "".join(blocks)
    needs = {"sb3|torch|nn\\.": "torch", "torchrl": "torchrl"}
    for words, package in needs.items():
        blocks = [block for block in blocks if find_spec(package) or not re.search(words, block)]
    code = "\n".join(blocks)
    shutil.copytree(ROOT / "tests/data/formats/v1/run", tmp_path / "runs/stones-1")
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    python("-W", "error::UserWarning", "-c", code, cwd=tmp_path)


@needs_torch
@pytest.mark.parametrize(
    "example", ["maskable_ppo.py --steps 30000", "own_net.py --iterations 3 --games 128"]
)
def test_an_example_learns_in_a_short_run(example):
    name, *arguments = example.split()
    score = re.search(r"random: .*: ([\d.]+)% \(", python(ROOT / "examples" / name, *arguments))
    assert float(score[1]) > 65


@needs_torch
@pytest.mark.parametrize(
    "game", ["pig --rule players=3 --rule goal=10", "tests/data/games/tiny.cpp"]
)
def test_the_own_net_example_takes_any_game(game):
    short = ["--iterations", 1, "--games", 4]
    said = python("examples/own_net.py", *game.split(), *short, cwd=ROOT)
    assert re.search(r"loss \d.*against random: .*%", said, re.DOTALL)


def test_the_module_runs_the_command():
    assert python("-m", "stonezero", "--version") == f"stonezero {stonezero.__version__}\n"
    assert "unknown game" in python("-m", "stonezero", "perft", "shogi", 1, status=2)


@needs_trainer
def test_train_says_what_to_install():
    def train_after(patch, *arguments, status=1):
        code = f"import sys, importlib.metadata as m, _stonezero_command as c; {patch}; c.main()"
        return python("-c", code, "train", *arguments, status=status)

    absent = "sys.modules['torch'] = None"
    assert re.search(
        r"stonezero\[train\].*pip install 'torch==2\.\d+\.\*'", train_after(absent, "x")
    )
    assert "--minutes" in train_after(absent, "--help", status=0)
    assert "and 2.1.0 is installed" in train_after("m.version = lambda _: '2.1.0'", "x")
    assert "STONEZERO_TORCH=OFF" in train_after("c.BIN = 'absent'", "x")
    assert "no such config" in train_after("pass", "x", status=2)


def test_a_failed_build_prints_the_readmes_line():
    (line,) = re.findall(r"sudo apt-get install .*", (ROOT / "pyproject.toml").read_text())
    assert f"\n{line}\n" in (ROOT / "README.md").read_text()
