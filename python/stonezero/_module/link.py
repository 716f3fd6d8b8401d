"""The socket from the trainer, whose end is in train/module/link.cpp.

A message is a line of JSON, then blocks of bytes with the lengths in its "sizes". The trainer sends
a request with a "kind", and waits for the answer. `server.Server` has a method for each kind.
"""

import contextlib
import json
import socket
from collections.abc import Callable, Sequence
from typing import Any

Fields = dict[str, Any]
Answer = tuple[Fields, Sequence[bytes]]


class Link:
    def __init__(self, answer: Callable[[Fields, list[bytearray]], Answer]) -> None:
        self._answer = answer
        self.socket, self.trainers_end = socket.socketpair()
        self._reader = self.socket.makefile("rb")

    def serve(self) -> bool:
        """Answers one request. False if the trainer has gone, whose status will say why."""
        try:
            line = self._reader.readline()
            if not line.endswith(b"\n"):
                return False
            request = json.loads(line)
            blocks = [bytearray(size) for size in request.pop("sizes")]
            if any(self._reader.readinto(block) < len(block) for block in blocks):
                return False
        except ConnectionError:
            return False
        fields, results = self._answer(request, blocks)
        header = json.dumps(fields | {"sizes": [len(each) for each in results]})
        with contextlib.suppress(ConnectionError):
            self.socket.sendall(b"".join([header.encode(), b"\n", *results]))
        return True

    def close(self) -> None:
        for each in (self._reader, self.socket, self.trainers_end):
            each.close()
