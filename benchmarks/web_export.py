"""Measures a web export in Chromium: its size, its memory, each level's time, and its speed.

The speed is set against the native search with AVX2, on the same positions and back to back. Run it
with scripts/python, on an idle machine. It exits with 1 if a target is not met.
"""

import argparse
import functools
import http.server
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

import stonezero
from measure import short, spread, verdict
from playwright.sync_api import Page, sync_playwright

MODELS = Path(__file__).resolve().parents[1] / "models"
NODES = 10_000
LOAD = """async (name) => {
    const { Bot, Game } = await import("./stonezero.js");
    const instantiate = WebAssembly.instantiateStreaming;
    WebAssembly.instantiateStreaming = async (...given) => {
      const made = await instantiate(...given);
      window.memory = Object.values(made.instance.exports).find((each) => each.buffer);
      return made;
    };
    window.game = await Game.create(name);
    window.bot = await Bot.load(game, await (await fetch("model.safetensors")).arrayBuffer());
}"""
SEARCH = """async ([position, budget]) => {
    game.setPosition(position);
    const start = performance.now();
    const { nodes } = await bot.analyze(game, budget);
    return [nodes, (performance.now() - start) / 1000];
}"""


class QuietFiles(http.server.SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


def early_positions(bot: stonezero.Bot, game: stonezero.Game) -> list[stonezero.State]:
    states = [game.initial_state()]
    while len(states) < 12 and (state := states[-1]).result == "none":
        states.append(state.play(bot.choose(state, nodes=50, seed=0)))
    return [state for state in states if state.result == "none"]


def native_rate(bot: stonezero.Bot, states: list[stonezero.State]) -> float:
    start = time.perf_counter()
    nodes = sum(bot.analyze(state, nodes=NODES, seed=0).nodes for state in states)
    return nodes / (time.perf_counter() - start)


def web_rate(page: Page, states: list[stonezero.State]) -> float:
    searches = [
        page.evaluate(SEARCH, [str(state), {"nodes": NODES, "seed": 0}]) for state in states
    ]
    return float(sum(nodes for nodes, _ in searches) / sum(seconds for _, seconds in searches))


def measure(page: Page, name: str, folder: Path, rounds: int) -> bool:
    game, bot = stonezero.Game(name), stonezero.Bot.load(folder / "model.safetensors")
    states = early_positions(bot, game)
    page.evaluate(LOAD, name)
    size = sum(path.stat().st_size for path in folder.rglob("*.*") if path.suffix != ".safetensors")
    print(f"  Without its model: {size / 1e6:.2f} MB")
    met = [verdict("1.5 MB", size <= 1.5e6)]

    web_rate(page, states)  # for the browser to finish optimizing
    rates = [(web_rate(page, states), native_rate(bot, states)) for _ in range(rounds)]
    shares = [web / native for web, native in rates]
    web, native = (short(statistics.median(column)) for column in zip(*rates, strict=True))
    print(f"  Simulations a second: {web}, against {native}: {spread(shares)}")
    met.append(verdict("40%", statistics.median(shares) >= 0.4))

    budgets = [[str(state), {"level": level}] for level in range(1, 7) for state in states]
    slowest = max(page.evaluate(SEARCH, budget)[1] for budget in budgets)
    print(f"  The slowest move of any level: {slowest:.2f} s")
    met.append(verdict("1 s", slowest <= 1))

    page.evaluate(SEARCH, [str(states[0]), {"movetime": 5000}])  # this fills the graph
    memory = page.evaluate("memory.buffer.byteLength")
    print(f"  WebAssembly's memory: {memory / 1e6:.1f} MB")
    return all([*met, verdict("64 MB", memory <= 64e6)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=["stones", "fal-dachai", "connect-four"])
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    os.environ["STONEZERO_KERNELS"] = "avx2-pext"
    met = []
    with tempfile.TemporaryDirectory() as site, sync_playwright() as playwright:
        files = functools.partial(QuietFiles, directory=site)
        host = http.server.ThreadingHTTPServer(("127.0.0.1", 0), files)
        threading.Thread(target=host.serve_forever, daemon=True).start()
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name in options.games:
            model, folder = MODELS / f"{name}.safetensors", Path(site, name)
            command: list[str | Path] = ["stonezero", "export", model, "--format=web"]
            subprocess.run([*command, "--out", folder], check=True, stdout=subprocess.DEVNULL)
            (folder / "blank.html").touch()
            print(name, flush=True)
            with browser.new_page() as page:
                page.goto(f"http://127.0.0.1:{host.server_port}/{name}/blank.html")
                met.append(measure(page, name, folder, options.rounds))
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
