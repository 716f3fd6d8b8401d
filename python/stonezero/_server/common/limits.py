"""What the server allows, and how it says no."""

import time
from collections.abc import Hashable
from dataclasses import dataclass


class Refusal(Exception):
    """Its text is for the player. `status` is the HTTP one."""

    def __init__(self, text: str, status: int = 400) -> None:
        super().__init__(text)
        self.status = status


@dataclass(frozen=True)
class Limits:
    """docs/web.md states each of these. A rate is (burst, seconds to earn it back)."""

    message_bytes: int = 2048
    record_bytes: int = 1 << 20
    record_moves: int = 2000
    chance_record_moves: int = 10_000  # with its outcomes
    name_characters: int = 24
    variants: int = 100  # of game files, beyond the rules that they are offered under

    message_rate: tuple[int, float] = (100, 2)  # of a connection
    address_message_rate: tuple[int, float] = (500, 2)
    request_rate: tuple[int, float] = (300, 15)  # of an address
    creation_rate: tuple[int, float] = (60, 120)  # players and games, of an address

    connections: int = 5000
    address_connections: int = 100
    spectators: int = 200
    open_games: int = 10_000
    player_games: int = 50
    address_games: int = 200

    searches: int = 64  # waiting or running
    reviews: int = 4
    hint_milliseconds: int = 500
    review_nodes: int = 10_000  # in a duel; another game has more positions, and gets a fifth

    greeting_seconds: float = 10  # for a request's head, its body, or a WebSocket's first message
    away_seconds: float = 120
    idle_seconds: float = 30 * 60  # for a move online, while no clock runs
    invitation_seconds: float = 24 * 3600
    offline_seconds: float = 7 * 24 * 3600

    outage_seconds: float = 3  # a stall as long as this may have cost players their connections
    retry_seconds: float = 1  # after a failure that no client will try again
    resume_seconds: float = 5  # from the end of a failure until the clocks run again


class Rate:
    """A token bucket for each key."""

    def __init__(self, rate: tuple[int, float], what: str) -> None:
        self._burst, self._seconds = rate
        self._what = what
        self._full_at: dict[Hashable, float] = {}
        self._swept = time.monotonic()

    def spend(self, key: Hashable = None) -> None:
        now = time.monotonic()
        if now > self._swept + self._seconds:
            self._full_at = {each: at for each, at in self._full_at.items() if at > now}
            self._swept = now
        owed = max(0, self._full_at.get(key, now) - now) + self._seconds / self._burst
        if owed > self._seconds * (1 + 1e-9):
            raise Refusal(
                f"Too many {self._what}: the limit is {self._burst} in {self._seconds:g} seconds. "
                "Wait a moment.",
                429,
            )
        self._full_at[key] = now + owed
