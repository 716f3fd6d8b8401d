"""The sources have no cycle of imports, and each folder uses only those before it."""

import ast
import graphlib
import os
import re
from collections.abc import Iterator
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
LAYERS = ["core", "env", "formats", "nn", "search", "selfplay", "agent", "train", "cli"]
LAYERS += ["embed", "python"]
SERVER = ["common", "games", "storage", "network", "live"]
PAGE = ["ui", "game", "board", "skins", "review", "guide", "play", "puzzle"]
PAGE += ["router", "server", "lobby", "static"]

Edges = set[tuple[Path, Path]]  # a file and one that it uses, both from the root


def python_imports(root: Path) -> Edges:
    """All of them, those inside functions and under TYPE_CHECKING too."""

    def module_file(name: str) -> Path | None:
        stem = Path(*name.split("."))
        files = (stem / "__init__.py", stem.with_suffix(".py"), stem.with_suffix(".pyi"))
        return next((file for file in files if (root / file).is_file()), None)

    def imported(file: Path) -> Iterator[Path | None]:
        for node in ast.walk(ast.parse((root / file).read_bytes())):
            if isinstance(node, ast.Import):
                yield from (module_file(alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                package = file.parts[: -node.level] if node.level else ()
                module = ".".join(filter(None, (*package, node.module)))
                for alias in node.names:
                    yield module_file(f"{module}.{alias.name}") or module_file(module)

    files = (path.relative_to(root) for path in root.rglob("*.py"))
    return {(file, used) for file in files for used in imported(file) if used}


def javascript_imports(root: Path) -> Edges:
    """Those of types in comments too."""
    pattern = re.compile(r"""(?:\bfrom|\bimport)[\s(]*["'](\.[^"']+)["']""")
    return {
        (path.relative_to(root), Path(os.path.relpath(path.parent / used, root)))
        for path in root.rglob("*.js")
        for used in pattern.findall(path.read_text())
    }


def cpp_includes(root: Path) -> Edges:
    pattern = re.compile(r'^\s*#\s*include ["<](.*)[">]', re.MULTILINE)
    paths = [
        path for top in LAYERS for end in ("h", "cpp") for path in root.glob(f"{top}/**/*.{end}")
    ]
    return {
        (path.relative_to(root), (folder / used).relative_to(root))
        for path in paths
        for used in pattern.findall(path.read_text())
        for folder in (root, root / "env/include")
        if (folder / used).is_file()
    }


def find_cycle(edges: Edges) -> list[str]:
    """One among the entries of any folder, where a subfolder stands for all that it holds."""
    graph = graphlib.TopologicalSorter[str]()
    for user, used in edges:
        if user != used:
            depth = len(Path(os.path.commonpath([user, used])).parts) + 1
            graph.add("/".join(user.parts[:depth]), "/".join(used.parts[:depth]))
    try:
        graph.prepare()
    except graphlib.CycleError as error:
        return list(reversed(error.args[1]))
    return []


def upward(edges: Edges, order: list[str] = LAYERS, top: str = "") -> Edges:
    """Among the files under `top`. One that lies there, and is not in the order, comes last."""

    def layer(file: Path) -> int:
        first, *inner = file.relative_to(top).parts
        name = Path(first).stem
        return order.index(name) if inner or name in order else len(order)

    inside = {(a, b) for a, b in edges if a.is_relative_to(top) and b.is_relative_to(top)}
    return {(a, b) for a, b in inside if layer(a) < layer(b)}


@pytest.mark.parametrize(
    ("read", "folder"),
    [(python_imports, "python"), (javascript_imports, "web"), (cpp_includes, "")],
)
def test_no_cycle_joins_files_or_folders(read, folder):
    edges = read(ROOT / folder)
    assert len(edges) > 50
    assert find_cycle(edges) == []


def test_the_search_sees_no_presentation():
    edges = cpp_includes(ROOT)
    seen = {user for user, _ in edges if user.parts[0] == "search"}
    while more := {used for user, used in edges if user in seen} - seen:
        seen |= more
    assert Path("env/game_encoding.h") in seen
    assert Path("env/game_presentation.h") not in seen


def test_a_folder_uses_only_those_before_it():
    assert upward(cpp_includes(ROOT)) == set()
    assert upward(python_imports(ROOT / "python"), SERVER, "stonezero/_server") == set()
    exported = {"engine.js", "native.js", "api.js"}  # an export puts these beside the page
    page = {(a, b) for a, b in javascript_imports(ROOT / "web") if str(b) not in exported}
    assert upward({(a, b) for a, b in page if b.name != "types.js"}, PAGE) == set()


def test_one_module_of_the_server_reaches_into_the_engine():
    files = (ROOT / "python/stonezero/_server").rglob("*.py")
    private = re.compile(r"\b_(native|raw|core)\b")
    assert [file.name for file in files if private.search(file.read_text())] == ["engine.py"]


@pytest.mark.parametrize(
    ("read", "files"),
    [
        (python_imports, {"p/a.py": "from p import b", "p/b.py": "def f():\n import p.a"}),
        (python_imports, {"p/a.py": "from .b import X", "p/b.py": "if TYPES:\n from . import a"}),
        (
            javascript_imports,
            {
                "a.js": 'import {\n b } from "./s/b.js";',
                "s/b.js": '/** @import {A} from "../a.js" */',
            },
        ),
        (  # between two folders, though not between files
            cpp_includes,
            {"nn/a/x.cpp": '#include "nn/b/y.h"', "nn/b/y.cpp": '#include "nn/a/x.h"'}
            | {"nn/a/x.h": "", "nn/b/y.h": ""},
        ),
    ],
)
def test_a_planted_cycle_is_found(tmp_path, read, files):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert len(find_cycle(read(tmp_path))) == 3


def test_a_planted_include_of_a_later_folder_is_found():
    fair, wrong = (Path("nn/a.h"), Path("env/b.h")), (Path("nn/a.h"), Path("agent/c.h"))
    assert upward({fair, wrong}) == {wrong}
    inner = (Path("top/games/a.py"), Path("top/app.py"))
    assert upward({inner, inner[::-1], wrong}, SERVER, "top") == {inner}


def test_no_file_with_libtorch_formats_text():
    """pip's torch has another {fmt} among its headers, so such a file fails only in a wheel."""
    formats = re.compile(r'formatted\(|join\(|Error\(\s*"[^"]*\{')
    assert formats.search('throw RunError("{} nets", name)')
    files = list(ROOT.glob("nn/**/torch/*"))
    assert len(files) > 5
    assert [path.name for path in files if formats.search(path.read_text())] == []
