"""New games: those that one player sets up, and those that pair two who wait."""

import secrets

from stonezero._game import Game
from stonezero._server.common.limits import Refusal
from stonezero._server.games import engine
from stonezero._server.games.engine import Json
from stonezero._server.games.stored_game import Clock, Player, StoredGame, full_clocks
from stonezero._server.live.manager import RoomManager
from stonezero._server.live.messages import NewGame, Terms
from stonezero._server.network.client import Client
from stonezero._server.storage.store import LISTED


def _online(game: Game, terms: Terms, player: Player, first: bool) -> StoredGame:
    """With the other seat free."""
    order = 1 if first else -1
    players, names = (player.id, None)[::order], (player.name, "")[::order]
    return StoredGame(
        "online",
        game,
        engine.played_from(game.initial_state()),
        (players[0], players[1]),
        (names[0], names[1]),
        clock=terms.clock,
        left=full_clocks(terms.clock),
    )


class Lobby:
    def __init__(self, manager: RoomManager) -> None:
        self._manager = manager
        self._seekers: dict[tuple[str, Clock | None], tuple[Player, Client]] = {}

    async def set_up(self, new: NewGame, player: Player, address: str | None) -> StoredGame:
        game, bots = self._manager.catalog.named(new.game), self._manager.bots
        first = secrets.randbelow(2) == 0 if new.seat == "random" else new.seat == "first"
        if new.mode == "online":
            stored = _online(game, new, player, first)
        elif new.clock:
            raise Refusal("Only online games have clocks.")
        elif new.mode == "local":
            play = engine.played_from(game.initial_state())
            stored = StoredGame("local", game, play, (player.id,) * 2, engine.players(game))
        else:
            bots.check_free()
            bot = bots.names(game.name)[0] if new.bot is None else new.bot
            game = bots.game_of(game.name, bot)
            stored = StoredGame(
                "bot",
                game,
                engine.played_from(game.initial_state()),
                (player.id, None),
                (player.name, f"{bot}, level {new.level}"),
                bot=bot,
                level=new.level,
            )
            stored = stored if first else stored.with_seats_swapped()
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
        stored = _online(game, terms, rival, secrets.randbelow(2) == 0).seated(player)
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
