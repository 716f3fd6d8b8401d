"""Puts together the folder of a web export, which docs/web-export.md describes."""

import hashlib
import html
import json
import os
import re
import shlex
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from stonezero import _checks, _core
from stonezero._web.engine import SOURCES, engine_files

MODEL = "model.safetensors"
OWN_FILES = {"index.html", MODEL, "package.json", "service_worker.js"}
OWN_FILES |= {"stonezero.js", "stonezero.d.ts"}
# All else is in a folder named by its contents, so that no cache can mix two exports.
APP = re.compile(r"app-[0-9a-f]{12}")
SERVER_ONLY = ("server", "lobby", "main.js")


def _compact(path: Path) -> bytes:
    """Without its indents, and the comments that have lines to themselves."""
    text = re.sub(r"(?m)^[ ]+", "", path.read_text(encoding="utf-8"))
    return re.sub(r"(?m)^(//.*|/\*((?!\*/)[\s\S])*\*/)?\n", "", text).encode()


def _page_files() -> dict[str, bytes]:
    page, files = SOURCES / "web", {}
    for path in sorted(page.rglob("*")):
        name = path.relative_to(page)
        script = path.suffix == ".js" and name.parts[0] not in SERVER_ONLY
        if path.suffix in (".css", ".svg") or (script and path.stem != "types"):
            files[name.as_posix()] = _compact(path)
    for module in ("engine.js", "stonezero.js"):
        files[module] = _compact(SOURCES / "embed/js" / module)
    return files


def _index(app: str, game: _core.Game) -> str:
    """The page of `serve`, with another host for its games."""
    text = (SOURCES / "web/index.html").read_text(encoding="utf-8")
    text = re.sub(r'(href|src)="(?!#)', rf'\1="{app}/', text)
    facts = {"game": game.name, "rules": json.dumps(game.rules), "model": f"{app}/{MODEL}"}
    attributes = "".join(f' data-{key}="{html.escape(value)}"' for key, value in facts.items())
    changes = {
        f'{app}/main.js"></script>': f'{app}/static/main.js"></script>\n'
        f'    <script src="{app}/static/from_disk.js"></script>',
        "<main>": '<main><p class="card">Loading the bot…</p>',
        "<body>": f"<body{attributes}>",
        "<title>StoneZero": f"<title>{html.escape(game.board['title'])}",
    }
    return re.sub("|".join(map(re.escape, changes)), lambda found: changes[found[0]], text)


def _files(game: _core.Game, model: bytes) -> dict[str, bytes]:
    """By name, in an order in which a host can be given them while people play."""
    # The page has a model of its own: a CDN may ignore a version that is only in a query string.
    inner = _page_files() | engine_files(game) | {MODEL: model}
    digest = hashlib.sha256(_index("", game).encode())
    for name, contents in inner.items():
        digest.update(name.encode() + contents)
    version = digest.hexdigest()[:12]
    app = f"app-{version}"
    worker = inner.pop("static/service_worker.js").decode()
    files = {f"{app}/{name}": contents for name, contents in inner.items()}
    listing = json.dumps({"version": version, "files": list(files)})
    texts = {
        "package.json": '{"type": "module"}\n',  # or Node would take the modules for CommonJS
        "stonezero.d.ts": (SOURCES / "embed/js/api.d.ts").read_text(encoding="utf-8"),
        "stonezero.js": f'export * from "./{app}/stonezero.js";\n',
        "service_worker.js": worker.replace('{ version: "", files: [] }', listing),
        "index.html": _index(app, game),
    }
    return files | {MODEL: model} | {name: text.encode() for name, text in texts.items()}


def _earlier_apps(out: Path) -> list[Path]:
    """Refuses a folder in which something that no export wrote would be replaced."""
    if not out.exists():
        return []
    if not out.is_dir():
        raise ValueError(f"--out: {out} is a file, and a web export is a folder")
    apps = [path for path in out.iterdir() if APP.fullmatch(path.name) and path.is_dir()]
    taken = sorted(name for name in OWN_FILES if os.path.lexists(out / name))
    if taken and not apps:
        raise ValueError(
            f"--out: {out} holds {taken[0]}, which is not from a web export and would be "
            "replaced; name another folder"
        )
    return apps


def _game_to_play(model: _core.Model, source: str, named: Sequence[_core.Game]) -> _core.Game:
    """The page is built from the file as it is now, so the model must still fit that."""
    for file in named:
        if file.name == model.game.name and file.source != model.game.source:
            game = file.with_rules(model.game.rules)
            if warning := _core.Agents(game, os.fsencode(source), model, {}).warning:
                _checks.warn(os.fsdecode(warning))
            return game
    return model.game


def command(source: str, out: Path, named: Sequence[_core.Game]) -> None:
    model = _core.Model.load(os.fsencode(source))
    earlier = _earlier_apps(out)
    files = _files(_game_to_play(model, source, named), model.encode())
    for name, contents in files.items():
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        _core.write_file(os.fsencode(out / name), contents)
    for app in earlier:
        if f"{app.name}/engine.js" not in files:
            shutil.rmtree(app)
    megabytes = sum(map(len, files.values())) / 1e6
    serve = shlex.join(["python3", "-m", "http.server", "--bind", "127.0.0.1", "-d", str(out)])
    said = (
        f"Wrote {out}: {model.game.name}, {model.metadata()['net']}, {megabytes:.1f} MB\n"
        f"Put it on any static host, or try it at http://127.0.0.1:8000/ with:\n  {serve}\n"
    )
    sys.stdout.buffer.write(os.fsencode(said))
