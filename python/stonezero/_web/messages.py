"""What clients may send, checked."""

import unicodedata
from typing import Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from stonezero import _core
from stonezero._web.bots import SHIPPED
from stonezero._web.limits import Limits, Refusal
from stonezero._web.table import Clock


class Message(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", frozen=True)


class Naming(Message):
    name: str


class Terms(Message):
    game: Literal["stones", "fal-dachai"]
    seconds: int | None = Field(None, ge=1, le=3 * 3600)
    increment: int = Field(0, ge=0, le=60)

    @property
    def clock(self) -> Clock | None:
        return (self.seconds, self.increment) if self.seconds else None


class NewGame(Terms):
    mode: Literal["bot", "local", "online"]
    seat: Literal["first", "second", "random"] = "first"
    bot: str = SHIPPED
    level: int = Field(_core.LEVELS, ge=1, le=_core.LEVELS)


class Seek(Terms):
    token: str


class Hello(Message):
    token: str | None = None


class Act(Message):
    """`ply` is the number of moves that the sender has seen. It makes a repeat harmless."""

    type: Literal[
        "move", "undo", "hint", "resign", "draw", "decline", "rematch", "join", "review", "ping"
    ]
    ply: int | None = Field(None, ge=0)
    move: str = Field("", max_length=16)


M = TypeVar("M", bound=Message)


def parse(kind: type[M], text: str | bytes) -> M:
    try:
        return kind.model_validate_json(text)
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"])) or "the message"
        raise Refusal(f"Bad input in {place}: {fault['msg']}.") from None


def clean_name(name: str, limits: Limits) -> str:
    name = " ".join(unicodedata.normalize("NFC", name).split())
    joiners = "\u200c\u200d"  # Persian and emoji need these two
    if not name.strip(joiners + " ") or len(name) > limits.name_characters:
        raise Refusal(f"A nickname has 1 to {limits.name_characters} characters.")
    if any(unicodedata.category(each) in ("Cc", "Cf") and each not in joiners for each in name):
        raise Refusal("A nickname cannot hold control characters.")
    return name
