"""The commands that run in Python."""

import argparse
import importlib.util
import logging
import os
import re
import sys
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NoReturn

from stonezero import _checks, _core


class _Once(argparse.Action):
    """Left to itself, argparse drops all but the last of a repeated flag's values."""

    given = False

    def __call__(self, _: Any, options: argparse.Namespace, value: Any, flag: Any = None) -> None:
        if self.given:
            raise argparse.ArgumentError(self, "may be given only once")
        self.given = True
        setattr(options, self.dest, value)


class _Parser(argparse.ArgumentParser):
    def __init__(self, command: str, description: str) -> None:
        super().__init__(f"stonezero {command}", description=description, allow_abbrev=False)
        self.add_argument("--version", action="version", version=f"stonezero {_core.__version__}")
        self.add_argument("--verbose", action="store_true", help="log details on standard error")

    def flag(self, name: str, metavar: str, about: str, **how: Any) -> None:
        self.add_argument(
            name, metavar=metavar, help=about, **{"type": _text, "action": _Once, **how}
        )

    def repeatable(self, name: str, metavar: str, about: str) -> None:
        self.flag(name, metavar, f"{about}; repeatable", action="append", default=[])

    def error(self, message: str) -> NoReturn:
        raise ValueError(f"{message}\nRun it with --help for the usage.")

    def read(self, arguments: Sequence[str]) -> argparse.Namespace:
        options = self.parse_intermixed_args(arguments)
        _start_log(options.verbose)
        return options


class _LogLine(logging.Formatter):
    """As the native commands write theirs."""

    def format(self, record: logging.LogRecord) -> str:
        kind = "warning: " if record.levelno >= logging.WARNING else ""
        return f"stonezero: {kind}{super().format(record)}"


def _start_log(verbose: bool) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_LogLine())
    logging.basicConfig(handlers=[handler], level=logging.INFO if verbose else logging.WARNING)
    # The package warns as a library does, with a file and a line that mean nothing to a user.
    warnings.showwarning = lambda message, *_, **__: logging.warning("%s", message)


def _text(given: str) -> str:
    if not given:  # as from an unset shell variable
        raise argparse.ArgumentTypeError("must not be empty")
    return given


def _between(low: int, high: int) -> Callable[[str], int]:
    def number(given: str) -> int:
        if re.fullmatch("[0-9]{1,18}", given.strip()) and low <= int(given) <= high:
            return int(given)
        raise argparse.ArgumentTypeError(
            f"must be a whole number from {low} to {high}, not {given!r}"
        )

    return number


def _load_games(files: Sequence[str]) -> list[_core.Game]:
    """So that stored files find them."""
    return [_core.name_game_file(os.fsencode(file)) for file in files]


def _rule_options(given: Sequence[str]) -> dict[str, str]:
    rules: dict[str, str] = {}
    for text in given:
        key, equals, value = (part.strip() for part in text.partition("="))
        if not (key and equals and text.isprintable()):
            raise ValueError(f"--rule must be KEY=VALUE, not {text!r}")
        if rules.setdefault(key, value) != value:
            raise ValueError(f"--rule: {key} is given twice, with different values")
    return rules


def _report(arguments: Sequence[str]) -> None:
    parser = _Parser("report", "Plot one or more runs on an HTML page.")
    parser.add_argument("runs", metavar="DIR", nargs="+", type=_text, help="run folders")
    parser.flag("--out", "FILE", "the page to write (default: report.html in the first folder)")
    parser.repeatable("--game", "FILE", "a run's game file, where its build is not in the cache")
    options = parser.read(arguments)
    _load_games(options.game)
    from stonezero._report.page import command

    command(options.out or "", *options.runs)


def _minutes(given: str) -> float:
    most = 1e6
    if re.fullmatch(r"[0-9]*\.?[0-9]+", given.strip()) and 0 < float(given) <= most:
        return float(given)
    raise argparse.ArgumentTypeError(f"must be above 0 and at most {most:.0f}, not {given!r}")


def _balance(arguments: Sequence[str]) -> None:
    parser = _Parser("balance", "Study a game's draws and fairness, and compare its variants.")
    parser.add_argument("games", metavar="GAME", nargs="+", type=_text, help="games or game files")
    flag = parser.flag
    parser.repeatable("--vary", "KEY=A,B", "a rule option, with the values to compare")
    parser.repeatable("--rule", "KEY=VALUE", "a rule option of every variant")
    flag("--minutes", "M", "the whole study's time", type=_minutes, required=True)
    flag("--out", "DIR", "its folder; the same command goes on with it", required=True)
    about = "simulations a move when a bot plays itself (default: %(default)s)"
    flag("--nodes", "N", about, type=_between(1, 1_000_000), default=200)
    about, cores = "threads (default: all cores)", _core.usable_cores()
    flag("--threads", "N", about, type=_between(1, _core.MAX_THREADS), default=cores)
    flag(
        "--seed", "N", "the random seed (default: %(default)s)", type=_between(0, 10**15), default=1
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    options = parser.read(arguments)
    from stonezero._balance import study, terminal, variants

    rules = _rule_options(options.rule)
    found = variants.variants(options.games, variants.varied_options(options.vary, rules), rules)
    out = Path(options.out).expanduser()
    request = study.Request(
        found, out, options.minutes, options.nodes, options.seed, options.threads
    )
    terminal.command(request, options.json)


def _serve(arguments: Sequence[str]) -> None:
    parser = _Parser("serve", "Play in the browser: against a bot, on one device, or online.")
    flag = parser.flag
    flag("--host", "HOST", "the address to listen on (default: %(default)s)", default="127.0.0.1")
    about = "the port (default: %(default)s); 0 picks a free one"
    flag("--port", "N", about, type=_between(0, 65_535), default=8000)
    about = "where games and ratings are kept (default: %(default)s)"
    flag("--db", "FILE", about, default="stonezero.db")
    parser.repeatable("--bot", "MODEL", "also offer this model file or run folder")
    parser.repeatable("--game", "FILE", "offer first the game of this file, or a library game")
    parser.repeatable("--rule", "KEY=VALUE", "a rule option of those games")
    parser.repeatable("--origin", "URL", "a public address, as behind a proxy")
    about = "bots that think at once (default: all cores but one)"
    spare = max(1, _core.usable_cores() - 1)
    flag("--threads", "N", about, type=_between(1, _core.MAX_THREADS), default=spare)
    options = parser.read(arguments)
    for library in ("fastapi", "uvicorn", "websockets"):
        if importlib.util.find_spec(library) is None:
            raise RuntimeError(f"serve needs {library}: pip install 'stonezero[serve]'")
    from stonezero._server.server import Settings, serve

    settings = Settings(
        options.host,
        options.port,
        Path(options.db),
        options.threads,
        bots=[Path(each) for each in options.bot],
        origins=options.origin,
        game_files=[Path(each) for each in options.game],
        rules=_rule_options(options.rule),
    )
    serve(settings)


def _export(arguments: Sequence[str]) -> None:
    """ONNX and web pages come here, once the native command has checked the format."""
    parser = _Parser("export", "Write a bot as an ONNX graph or a web page.")
    parser.add_argument("source", metavar="DIR_OR_MODEL", type=_text)
    parser.flag("--out", "PATH", "the .onnx file or the folder to write", required=True)
    parser.flag("--format", "NAME", "onnx or web", default="onnx")
    about = "the model's game file, where its build is not in the cache"
    parser.repeatable("--game", "FILE", about)
    options = parser.read(arguments)
    named = _load_games(options.game)
    if options.format.strip().lower() == "web":
        from stonezero._web import export

        return export.command(options.source, Path(options.out), named)
    from stonezero._onnx.export import command

    return command(options.source, options.out)


def _cluster(arguments: Sequence[str]) -> None:
    """No user's command: the trainer starts it."""
    parser = _Parser("cluster", "Be the trainer's client of a Dask cluster.")
    parser.flag("--address", "ADDRESS", "as after --cluster", required=True)
    options = parser.read(arguments)
    from stonezero._cluster import command

    command(options.address)


def main(command: str, *arguments: str) -> None:
    commands = {"balance": _balance, "cluster": _cluster, "export": _export}
    commands |= {"report": _report, "serve": _serve}
    try:
        if command not in ("cluster", "export"):  # a native command has begun those two
            _core.check_cpu_settings()
        commands[command](arguments)
    except (ValueError, OSError, RuntimeError) as error:
        cause = error.__cause__ if isinstance(error, _checks.MissingGameFile) else error
        print(f"stonezero: error: {cause}", file=sys.stderr)
        sys.exit(2 if isinstance(error, ValueError) else 1)
    except KeyboardInterrupt:
        sys.exit(130)
