"""The games on offer. Whatever a client, a record or a database row names is looked up here."""

import json
import threading
from collections.abc import Iterable, Mapping

from stonezero._game import Game, game_names
from stonezero._server.common.limits import Limits, Refusal
from stonezero._server.games import engine


class NotOnOffer(Refusal):
    """For a game that a server with other arguments could play."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"That game cannot be played here: {cause}.", 404)


class Catalog:
    """Nothing in it compiles or loads a game. Threads may share it.

    Attributes:
        games: By name, under the rules that two people play by. The user's own come first.
    """

    def __init__(
        self, files: Iterable[Game], trained: list[Game], rules: Mapping[str, str], limits: Limits
    ) -> None:
        """A game file takes the options of its first model in `trained`, then any of `rules`.

        One that has the name of a library game takes that game's place.
        """
        by_name = {name: Game(name) for name in game_names()}
        built_in = {name: game for name, game in by_name.items() if not game.fingerprint}
        own: dict[str, Game] = {}
        for game in files:
            if game.name in built_in or own.setdefault(game.name, game) != game:
                raise ValueError(f"--game: two games are named {game.name}; rename one in its file")
        for game in trained:
            own.setdefault(game.name, built_in.get(game.name, game))
        unused = set(rules)
        for name, game in own.items():
            if game.fingerprint:
                first = next((each for each in trained if each.name == name), game)
                given = {key: rules[key] for key in rules.keys() & game.rules.keys()}
                unused -= given.keys()
                own[name] = engine.with_rules(game, first.rules | given)
        if unused:
            raise ValueError(f"--rule: no game of --game or --bot has the option {min(unused)!r}")
        self.games = own | {name: game for name, game in by_name.items() if name not in own}
        self._most_variants = limits.variants
        self._variants: dict[tuple[str, str], Game] = {}  # of game files
        self._lock = threading.Lock()

    def named(self, name: str) -> Game:
        if name not in self.games:
            raise Refusal(f"There is no game {name!r}; there is {', '.join(self.games)}.")
        return self.games[name]

    def seated(self, game: Game, seats: int) -> Game:
        """The same game for so many players."""
        seatings = engine.seatings(game)
        if seats not in seatings:
            counts = " or ".join(map(str, seatings))
            raise Refusal(f"Bad input in seats: {game.name} has {counts} of them, not {seats}.")
        return self._variant(self.games[game.name], seatings[seats])

    def find(self, name: str, rules: Mapping[str, str], fingerprint: str) -> Game:
        """The game that something was stored under. A ValueError says that there can be none."""
        offered = self.games.get(name)
        if not fingerprint and offered is not None and engine.is_standard(offered):
            return self._variant(offered, rules)  # as in a record that was written by hand
        if not fingerprint:
            if offered is None or offered.fingerprint:
                raise ValueError(f"no built-in game is named {name!r:.60}")
            usual = rules.items() <= offered.rules.items()
            return offered if usual else engine.with_rules(offered, rules)
        if offered is None:
            raise NotOnOffer(f"{name!r:.60} is not on offer; give its file with serve --game FILE")
        try:
            game = self._variant(offered, rules)
        except ValueError:  # an option has gone, or has another range
            game = None
        if game is None or game.fingerprint != fingerprint:
            raise NotOnOffer(f"the rules of {name} have been edited since it was played")
        return game

    def _variant(self, offered: Game, rules: Mapping[str, str]) -> Game:
        """Each takes memory for as long as the process runs, so there is a limit to them."""
        if rules == offered.rules:
            return offered
        key = offered.name, json.dumps(rules, sort_keys=True)
        with self._lock:
            if key not in self._variants:
                if len(self._variants) >= self._most_variants:
                    raise NotOnOffer(f"the limit of {self._most_variants} variants is reached")
                self._variants[key] = engine.with_rules(offered, rules)
            return self._variants[key]
