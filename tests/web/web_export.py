"""Web exports, and a static host for them."""

import functools
import http.server
import json
import os
import shutil
import subprocess
import threading
from contextlib import contextmanager
from pathlib import Path

from stonezero._web import engine

ROOT = Path(__file__).resolve().parents[2]
SAMPLES = ROOT / "tests/data/formats"
PRELUDE = """
    import { readFileSync as read } from "node:fs";
    import { Bot, Game } from "./stonezero.js";
    const given = JSON.parse(read(0));
    const model = read("model.safetensors");
    const tell = (answer) => console.log(JSON.stringify(answer));
    const failure = async (work) => { try { await work(); } catch (e) { return e.message; } };
"""


def export(model, out, *flags):
    """The first one installs the toolchain and builds the engine, which takes minutes."""
    command = [shutil.which("stonezero"), "export", model, "--format", "web", "--out", out, *flags]
    done = subprocess.run(command, capture_output=True, text=True, timeout=1800)
    assert done.returncode == 0, done.stdout + done.stderr
    return out


def node(folder, script, given=None):
    path = f"{engine.work_folder() / 'tools/bin'}{os.pathsep}{os.environ['PATH']}"
    command = [shutil.which("node", path=path), "--input-type=module", "--eval", PRELUDE + script]
    options = {"capture_output": True, "text": True, "timeout": 100}
    done = subprocess.run(command, cwd=folder, input=json.dumps(given), **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


class PlainFiles(http.server.SimpleHTTPRequestHandler):
    """A host that knows nothing of WebAssembly, and lets browsers keep files for a day."""

    def guess_type(self, path):
        return "application/octet-stream" if path.endswith(".wasm") else super().guess_type(path)

    def end_headers(self):
        self.send_header("Cache-Control", "max-age=86400")
        super().end_headers()

    def log_message(self, *_):
        pass


@contextmanager
def static_host(folder):
    """Gives its address."""
    handler = functools.partial(PlainFiles, directory=folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()
