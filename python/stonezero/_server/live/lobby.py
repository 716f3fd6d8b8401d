"""New games: those that one player sets up, and those that pair two who wait."""

import asyncio
import secrets

from stonezero._game import Game
from stonezero._server.common.limits import Refusal
from stonezero._server.games import engine
from stonezero._server.games.bots import MCTS
from stonezero._server.games.engine import Json
from stonezero._server.games.stored_game import Clock, Player, StoredGame, full_clocks
from stonezero._server.live.manager import RoomManager
from stonezero._server.live.messages import NewGame, Sitter, Terms
from stonezero._server.network.client import Client
from stonezero._server.storage.store import LISTED


def _sitters(new: NewGame, count: int) -> tuple[Sitter, ...]:
    """Who takes each seat."""
    you, bots, guests = (new.seats.count(each) for each in ("you", "bot", "guest"))
    fit, need = {
        "bot": (you and bots and not guests, "you and a bot, and no guest"),
        "local": (not bots and not guests, "you in every seat"),
        "online": (you == 1 and guests, "you in one seat, and a guest"),
    }[new.mode]
    if new.seats and not fit:
        raise Refusal(f"Bad input in seats: the mode {new.mode} needs {need}.")
    if count == 1 and new.mode != "local":
        raise Refusal(f"{new.game} is a solo game, so its mode is local.")
    others: dict[str, Sitter] = {"bot": "bot", "local": "you", "online": "guest"}
    own = {"first": 0, "second": 1, "random": secrets.randbelow(count)}[new.seat]
    return new.seats or tuple("you" if seat == own else others[new.mode] for seat in range(count))


def _hosted(new: NewGame, game: Game, host: Player, bot: str | None) -> StoredGame:
    """Several people on one device go by their seats' names."""
    own_names = engine.players(game)
    sitters = _sitters(new, len(own_names))
    names = {"bot": f"{bot}, level {new.level}", "guest": ""}
    if sitters.count("you") == 1:
        names["you"] = host.name
    bots = tuple(seat for seat, sitter in enumerate(sitters) if sitter == "bot")
    return StoredGame(
        new.mode,
        game,
        engine.played_from(game.initial_state()),
        tuple(host.id if sitter == "you" else None for sitter in sitters),
        tuple(map(names.get, sitters, own_names)),
        bot=bot,
        level=new.level if bots else None,
        clock=new.clock,
        left=full_clocks(new.clock),
        online_bots=bots if new.mode == "online" else (),
    ).begun()


class Lobby:
    def __init__(self, manager: RoomManager) -> None:
        self._manager = manager
        self._seekers: dict[tuple[str, Clock | None], tuple[Player, Client]] = {}

    async def set_up(self, new: NewGame, player: Player, address: str | None) -> StoredGame:
        catalog, bots = self._manager.catalog, self._manager.bots
        game, bot = catalog.named(new.game), None
        if new.clock and new.mode != "online":
            raise Refusal("Only online games have clocks.")
        if new.mode == "bot" or "bot" in new.seats:
            bots.check_free()
            bot = bots.names(game.name)[0] if new.bot is None else new.bot
            game = bots.game_of(game.name, bot)
        if new.seats and len(new.seats) != len(engine.players(game)):
            game = await asyncio.to_thread(catalog.seated, game, len(new.seats))
            bot = bot and MCTS  # a model plays only its own number of seats
        stored = _hosted(new, game, player, bot)
        await self._manager.open(stored, address)
        return stored

    async def seek(self, terms: Terms, player: Player, client: Client) -> None:
        """Pairs the client with whoever waits on the same terms, or else makes it wait."""
        game = self._manager.catalog.named(terms.game)
        if len(engine.players(game)) != 2:
            raise Refusal("Opponents are found only for games of two players.")
        self._manager.check_room_for((player.id,), client.address)
        key = terms.game, terms.clock
        rival, waiting = self._seekers.pop(key, (None, None))
        if rival is None or waiting is None or rival.id == player.id:
            if waiting:
                waiting.refuse(Refusal("You are now waiting in another window.", 409))
            self._seekers[key] = player, client
            return client.tell(type="waiting")
        new = NewGame(mode="online", seat="random", **terms.model_dump(exclude={"token"}))
        stored = _hosted(new, game, rival, None).seated(player)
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
