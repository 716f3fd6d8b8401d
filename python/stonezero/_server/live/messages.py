"""What clients may send, checked."""

import json
from collections.abc import Iterable
from typing import Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from stonezero._server.common.limits import Refusal
from stonezero._server.games.engine import LEVELS
from stonezero._server.games.stored_game import LONGEST_MOVE, MOST_SEATS, Clock

LONGEST_LINE = 40  # moves tried in a review

Sitter = Literal["you", "bot", "guest"]


class Message(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", frozen=True)


class Naming(Message):
    name: str


class Terms(Message):
    game: str
    seconds: int | None = Field(None, ge=1, le=3 * 3600)
    increment: int = Field(0, ge=0, le=60)

    @property
    def clock(self) -> Clock | None:
        if self.increment and not self.seconds:
            raise Refusal("An increment needs a clock: give seconds too.")
        return (self.seconds, self.increment) if self.seconds else None


class NewGame(Terms):
    mode: Literal["bot", "local", "online"]
    seat: Literal["first", "second", "random"] = "first"
    seats: tuple[Sitter, ...] = Field((), max_length=MOST_SEATS)  # in place of `seat`
    bot: str | None = None  # the game's first
    level: int = Field(LEVELS, ge=1, le=LEVELS)

    @property
    def warning(self) -> str | None:
        unused = set() if self.mode == "bot" or "bot" in self.seats else {"bot", "level"}
        unused |= {"seat"} if self.mode == "local" or self.seats else set()
        return _unused(self.model_fields_set & unused, f"the mode {self.mode}")


class Seek(Terms):
    token: str


class Hello(Message):
    token: str | None = None


class Act(Message):
    """`ply` is the number of moves that the sender has seen. It makes a repeat harmless."""

    type: Literal[
        "move",
        "undo",
        "hint",
        "resign",
        "draw",
        "decline",
        "rematch",
        "join",
        "review",
        "ping",
        "explore",
    ]
    ply: int | None = Field(None, ge=0)
    move: str = Field("", max_length=LONGEST_MOVE)
    line: tuple[str, ...] = Field((), max_length=LONGEST_LINE)

    @property
    def warning(self) -> str | None:
        """Any message may carry a `ply`, which asks for nothing."""
        users = {"move": "move", "line": "explore"}
        unused = {key for key, user in users.items() if getattr(self, key) and self.type != user}
        return _unused(unused, self.type)


def _unused(keys: set[str], by: str) -> str | None:
    """Programs send such keys, and get the game that they meant, so they are not refused."""
    return f"Ignored, since {by} has no use for it: {', '.join(sorted(keys))}." if keys else None


M = TypeVar("M", bound=Message)


def parse(kind: type[M], text: str | bytes) -> M:
    try:
        message = kind.model_validate_json(text)
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"])) or "the message"
        raise Refusal(f"Bad input in {place}: {fault['msg']}.") from None
    check_unambiguous(json.loads(text, object_pairs_hook=list))
    return message


def check_unambiguous(pairs: Iterable[tuple[str, object]]) -> None:
    """Parsers keep only the last value of a key that is repeated."""
    seen: dict[str, object] = {}
    for key, value in pairs:
        if seen.setdefault(key, value) != value:
            raise Refusal(f"Bad input in {key}: it is given twice, with different values.")
