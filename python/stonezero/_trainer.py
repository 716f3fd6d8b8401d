"""The trainer is a process of its own, so this one needs no LibTorch, keeps its signal handlers,
and may train from any thread."""

import contextlib
import json
import os
import re
import selectors
import signal
import subprocess
import sys
from collections.abc import Callable, Generator, Iterator
from typing import IO, Any

import _stonezero_command

from stonezero import _checks
from stonezero._module.link import Link

Event = dict[str, Any]

BAD_INPUT = 2
ERROR, WARNING = "stonezero: error: ", "stonezero: warning: "
# The trainer's messages name its flags.
ARGUMENTS = {"--from": "start_from", "--resume": "resume=True", "--rule": "rules"}
ARGUMENTS |= {"--game FILE": "train(FILE, out=FOLDER, resume=True)"}
SAME_NAMES = "set|out|minutes|iterations|threads|seed|device|cluster"
FLAGS = re.compile(rf"(?<!\S)--(game FILE|from|resume|rule|{SAME_NAMES})\b")


def _in_python(message: str) -> str:
    text = FLAGS.sub(lambda flag: ARGUMENTS.get(flag[0], f"{flag[1]}="), message)
    return re.sub(r"^(\w+)=: (\1 )?", lambda start: start[2] or f"{start[1]}: ", text)


def _event_in(line: str) -> Event | None:
    return json.loads(line) if line.startswith('{"event":') and line.endswith("}\n") else None


def _lines(output: IO[bytes], link: Link | None) -> Iterator[str]:
    """Between them, it answers the trainer's requests of a module."""
    with selectors.DefaultSelector() as selector:
        selector.register(output, selectors.EVENT_READ)
        if link is not None:
            selector.register(link.socket, selectors.EVENT_READ)
        rest = b""
        while True:
            if link is not None and all(key.fileobj is not output for key, _ in selector.select()):
                if not link.serve():
                    link = None
            elif block := os.read(output.fileno(), 1 << 16):
                *lines, rest = (rest + block).split(b"\n")
                yield from (_text(line) + "\n" for line in lines)
            else:
                yield from [_text(rest)] if rest else []
                return


def _text(output: bytes) -> str:
    return output.decode(errors="backslashreplace")


def run_trainer(
    arguments: list[str], say: Callable[[str], None], link: Link | None
) -> Generator[tuple[str, Event], None, None]:
    """Gives its events. It waits after an iteration's, and closing this generator stops it."""
    sockets = [] if link is None else [link.trainers_end.fileno()]
    command = [sys.executable, _stonezero_command.__file__, "train", "--json", "--paced"]
    command += [f"--module-socket={number}" for number in sockets]
    # In a session of its own, a terminal's Ctrl-C reaches it only through this process.
    trainer = subprocess.Popen(
        [*command, *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        pass_fds=sockets,
        start_new_session=True,
    )
    assert trainer.stdin is not None
    assert trainer.stdout is not None
    error = ""
    try:
        if link is not None:
            link.trainers_end.close()
        for line in _lines(trainer.stdout, link):
            if event := _event_in(line):
                kind = event.pop("event")
                yield kind, event
                if kind == "iteration":
                    with contextlib.suppress(BrokenPipeError):  # its status will say why
                        os.write(trainer.stdin.fileno(), b"\n")
            elif error or line.startswith(ERROR):
                error += line
            elif line.startswith(WARNING):
                _checks.warn(_in_python(line.removeprefix(WARNING).rstrip()))
            else:
                say(line.rstrip())
        status = trainer.wait()
    finally:
        if trainer.poll() is None:  # it saves its last whole iteration; its compiler just ends
            os.killpg(trainer.pid, signal.SIGTERM)
        if link is not None:
            link.close()
        if failure := _text(trainer.communicate()[0]).partition(ERROR)[2]:
            _checks.warn(_in_python(failure.rstrip()))
    if status != 0:
        cause = _in_python(error.removeprefix(ERROR).rstrip())
        if status == BAD_INPUT:
            raise ValueError(cause)
        raise RuntimeError(cause or f"the trainer ended with status {status}; resume=True goes on")
