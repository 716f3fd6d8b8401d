"""The server's and the page's folders use only those before them, with no import cycle."""

import graphlib
import re

SERVER = ["common", "games", "storage", "network", "live"]
PAGE = ["ui", "game", "board", "skins", "review", "guide", "play", "puzzle"]
PAGE += ["router", "server", "lobby", "static"]


def check(top, folders, imports):
    def layer(file):
        name = file.stem if file.parent == top else file.parent.name
        return folders.index(name) if name in folders or file.parent != top else len(folders)

    assert sum(map(len, imports.values())) > len(imports)
    for file, used in imports.items():
        assert [each for each in used if layer(each) > layer(file)] == [], file
    graphlib.TopologicalSorter(imports).prepare()


def test_the_server(root):
    top = root / "python/stonezero/_server"

    def used(text):
        for module, names in re.findall(
            r"^from stonezero\._server\.?(\S*) import (.*)", text, re.M
        ):
            path = top / module.replace(".", "/")
            parts = [path / name for name in names.split(", ")] if path.is_dir() else [path]
            yield from (part.with_suffix(".py") for part in parts)

    texts = {file: file.read_text() for file in top.rglob("*.py")}
    check(top, SERVER, {file: list(used(text)) for file, text in texts.items()})
    private = [file.name for file in texts if re.search(r"\b_(native|raw|core)\b", texts[file])]
    assert private == ["engine.py"]


def test_the_page(root):
    top = root / "web"
    imports = {
        file: [
            (file.parent / to).resolve()
            for to in re.findall(r'from "(\..*?)"', file.read_text())
            if to not in ("../engine.js", "../native.js")  # an export puts these beside the page
        ]
        for file in top.rglob("*.js")
    }
    check(top, PAGE, imports)
