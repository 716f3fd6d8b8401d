"""New games: those that one player sets up, and those that pair two who wait."""

import secrets
from dataclasses import replace

from stonezero._game import Game
from stonezero._server.common.limits import Refusal
from stonezero._server.games import engine
from stonezero._server.games.engine import Json
from stonezero._server.games.stored_game import Clock, Mode, Player, StoredGame, full_clocks
from stonezero._server.live.manager import RoomManager
from stonezero._server.live.messages import NewGame, Terms
from stonezero._server.network.client import Client
from stonezero._server.storage.store import LISTED


def _hosted(
    mode: Mode, game: Game, host: Player, first: bool, clock: Clock | None = None, other: str = ""
) -> StoredGame:
    """The other seat is free, or is that of a bot with the name `other`."""
    play, names = engine.played_from(game.initial_state()), (host.name, other)
    new = StoredGame(mode, game, play, (host.id, None), names, clock=clock, left=full_clocks(clock))
    return new if first else new.with_seats_swapped()


class Lobby:
    def __init__(self, manager: RoomManager) -> None:
        self._manager = manager
        self._seekers: dict[tuple[str, Clock | None], tuple[Player, Client]] = {}

    async def set_up(self, new: NewGame, player: Player, address: str | None) -> StoredGame:
        game, bots = self._manager.catalog.named(new.game), self._manager.bots
        first = secrets.randbelow(2) == 0 if new.seat == "random" else new.seat == "first"
        if new.mode == "online":
            stored = _hosted("online", game, player, first, new.clock)
        elif new.clock:
            raise Refusal("Only online games have clocks.")
        elif new.mode == "local":
            play = engine.played_from(game.initial_state())
            stored = StoredGame("local", game, play, (player.id,) * 2, engine.players(game))
        else:
            bots.check_free()
            bot = bots.names(game.name)[0] if new.bot is None else new.bot
            game = bots.game_of(game.name, bot)
            stored = _hosted("bot", game, player, first, other=f"{bot}, level {new.level}")
            stored = replace(stored, bot=bot, level=new.level)
        await self._manager.open(stored, address)
        return stored

    async def seek(self, terms: Terms, player: Player, client: Client) -> None:
        """Pairs the client with whoever waits on the same terms, or else makes it wait."""
        game = self._manager.catalog.named(terms.game)
        self._manager.check_room_for((player.id,), client.address)
        key = terms.game, terms.clock
        rival, waiting = self._seekers.pop(key, (None, None))
        if rival is None or waiting is None or rival.id == player.id:
            if waiting:
                waiting.refuse(Refusal("You are now waiting in another window.", 409))
            self._seekers[key] = player, client
            return client.tell(type="waiting")
        first = secrets.randbelow(2) == 0
        stored = _hosted("online", game, rival, first, terms.clock).seated(player)
        try:
            await self._manager.open(stored, client.address)
        except Refusal as refusal:
            waiting.refuse(refusal)
            raise
        for each in (waiting, client):
            each.tell(type="paired", id=stored.id)

    def leave(self, client: Client) -> None:
        self._seekers = {key: each for key, each in self._seekers.items() if each[1] is not client}

    def waiting(self) -> list[Json]:
        return [
            {"game": game, "name": player.name}
            | dict(zip(("seconds", "increment"), clock or (None, 0), strict=True))
            for (game, clock), (player, _) in list(self._seekers.items())[:LISTED]
        ]

    def playing(self) -> list[Json]:
        """The newest online games, for spectators."""
        games = (room.stored for room in reversed(self._manager.rooms.values()))
        live = [each for each in games if each.mode == "online" and each.status == "playing"]
        return [
            {"id": stored.id, "game": stored.game.name, "names": stored.names}
            for stored in live[:LISTED]
        ]
