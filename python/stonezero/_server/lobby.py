"""New games: those that one player sets up, and those that pair two who wait."""

import secrets

from stonezero._game import Game
from stonezero._server.hall import Hall
from stonezero._server.limits import Refusal
from stonezero._server.messages import NewGame, Terms
from stonezero._server.room import Guest
from stonezero._server.store import LISTED
from stonezero._server.table import Clock, Player, Table, full_clocks
from stonezero._server.view import Json


def _online(terms: Terms, player: Player, first: bool) -> Table:
    """With the other seat free."""
    order = 1 if first else -1
    players, names = (player.id, None)[::order], (player.name, "")[::order]
    return Table(
        "online",
        (Game(terms.game).initial_state(),),
        (players[0], players[1]),
        (names[0], names[1]),
        clock=terms.clock,
        left=full_clocks(terms.clock),
    )


class Lobby:
    def __init__(self, hall: Hall) -> None:
        self._hall = hall
        self._seekers: dict[tuple[str, Clock | None], tuple[Player, Guest]] = {}

    async def set_up(self, new: NewGame, player: Player, address: str | None) -> Table:
        first = secrets.randbelow(2) == 0 if new.seat == "random" else new.seat == "first"
        if new.mode == "online":
            table = _online(new, player, first)
        elif new.clock:
            raise Refusal("Only online games have clocks.")
        elif new.mode == "local":
            game = Game(new.game)
            colours = game._native.players
            table = Table(
                "local", (game.initial_state(),), (player.id,) * 2, (colours[0], colours[1])
            )
        else:
            self._hall.bots.check_free()
            table = Table(
                "bot",
                (self._hall.bots.game_of(new.game, new.bot).initial_state(),),
                (player.id, None),
                (player.name, f"{new.bot}, level {new.level}"),
                bot=new.bot,
                level=new.level,
            )
            table = table if first else table.return_game()
        await self._hall.open(table, address)
        return table

    async def seek(self, terms: Terms, player: Player, guest: Guest) -> None:
        """Pairs the guest with whoever waits on the same terms, or else makes it wait."""
        self._hall.check_room_for((player.id,), guest.address)
        key = terms.game, terms.clock
        rival, waiting = self._seekers.pop(key, (None, None))
        if rival is None or waiting is None or rival.id == player.id:
            if waiting:
                waiting.refuse(Refusal("You are now waiting in another window.", 409))
            self._seekers[key] = player, guest
            return guest.tell(type="waiting")
        table = _online(terms, rival, secrets.randbelow(2) == 0).seated(player)
        try:
            await self._hall.open(table, guest.address)
        except Refusal as refusal:
            waiting.refuse(refusal)
            raise
        for each in (waiting, guest):
            each.tell(type="paired", id=table.id)

    def leave(self, guest: Guest) -> None:
        self._seekers = {key: each for key, each in self._seekers.items() if each[1] is not guest}

    def waiting(self) -> list[Json]:
        return [
            {"game": game, "name": player.name}
            | dict(zip(("seconds", "increment"), clock or (None, 0), strict=True))
            for (game, clock), (player, _) in list(self._seekers.items())[:LISTED]
        ]

    def playing(self) -> list[Json]:
        """The newest online games, for spectators."""
        tables = (room.table for room in reversed(self._hall.rooms.values()))
        live = [each for each in tables if each.mode == "online" and each.status == "playing"]
        return [
            {"id": table.id, "game": table.game.name, "names": table.names}
            for table in live[:LISTED]
        ]
