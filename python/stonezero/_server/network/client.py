"""A connected client, as the rest of the server sees it."""

import json
from collections.abc import Callable
from dataclasses import dataclass

from stonezero._server.common.limits import Refusal
from stonezero._server.games.stored_game import Player


@dataclass(eq=False)
class Client:
    """`send` takes JSON text, and never waits."""

    player: Player | None
    address: str | None  # None for this machine, which has no limits by address
    send: Callable[[str], None]

    def tell(self, **message: object) -> None:
        self.send(json.dumps(message))

    def refuse(self, refusal: Refusal) -> None:
        self.tell(type="refusal", error=str(refusal), status=refusal.status)
