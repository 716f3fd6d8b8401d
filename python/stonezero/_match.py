"""Rates one player against another, or many against one another."""

import itertools
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

from stonezero import _checks, _core
from stonezero._bot import Bot, Budget, budget
from stonezero._game import Game, GameLike, Rules, State, resolve_game
from stonezero._match_result import MatchResult
from stonezero._players import signature
from stonezero._policy import Player, Resolved, match_policy, resolve_player, warn_of_unused
from stonezero._records import Packer

Positions: TypeAlias = str | os.PathLike[str] | Iterable[State | str]

DEFAULT_GAMES = 100
DEFAULT_MOVETIME = 10
USUAL_OPENING = -1  # as a number of opening moves
MAX_PLAYERS = 256
STANDING = ("elo", "elo_margin", "score", "wins", "draws", "losses")  # as _core.standings has them


class _Side(NamedTuple):
    name: str  # in the records
    policy: "_core.MatchPolicy"
    sees_history: bool


def _name_of(player: Player) -> str:
    if isinstance(player, str | os.PathLike):
        return os.fspath(player)
    if isinstance(player, Bot):
        return player._name
    return str(getattr(player, "__name__", type(player).__name__))


def _side(
    role: str, name: str, player: Resolved, game: Game, limits: Budget, threads: int
) -> _Side:
    """`role` is for errors."""
    sees_history = not isinstance(player, Bot) and signature.takes_history(player)
    return _Side(name, match_policy(role, player, game, limits, threads), sees_history)


def _starts(game: Game, positions: Positions) -> bytes:
    if isinstance(positions, str | os.PathLike):
        try:
            return _core.load_start_positions(game._native, _checks.path("positions", positions))
        except ValueError as error:
            raise ValueError(f"positions must be a list, or a file of them: {error}") from None
    if not isinstance(positions, Iterable):
        raise _checks.wrong_type("positions", "a list of positions or a file's path", positions)
    listed = list(itertools.islice(positions, _core.MAX_START_POSITIONS + 1))
    if not 1 <= len(listed) <= _core.MAX_START_POSITIONS:
        raise ValueError(f"positions must hold from 1 to {_core.MAX_START_POSITIONS} positions")
    raw = b"".join(game._pack("positions", listed, len(listed)))
    game._native.check_unfinished(raw, "positions")
    return raw


class _Arena:
    """Plays matches that all have the same openings and dice."""

    def __init__(
        self,
        game: Game,
        games: int | None,
        opening_moves: int | None,
        positions: Positions | None,
        seed: int | None,
    ) -> None:
        self._game, self._seed, self._packer = game, _checks.seed(seed), Packer()
        self._starts = b"" if positions is None else _starts(game, positions)
        starts = len(self._starts) // game._native.state_bytes
        if games is None:
            games = min(starts * game.num_players, _core.MAX_MATCH_GAMES) or DEFAULT_GAMES
        self._games = _checks.integer("games", games, 1, _core.MAX_MATCH_GAMES)
        self._opening = USUAL_OPENING
        if opening_moves is not None:
            self._opening = _checks.opening_moves(opening_moves)
        if (used := -(-self._games // game.num_players)) < starts:
            _checks.warn(f"games={games} plays only the first {used} of the {starts} positions")

    def play(self, first: _Side, second: _Side | None) -> tuple[MatchResult, tuple[float, float]]:
        """With the score and sample size that an Elo fit takes."""
        sides = (first, second or first)
        fields, head_to_head = _core.match(
            self._game._native,
            first.policy,
            second.policy if second else None,
            self._games,
            self._opening,
            self._seed,
            starts=self._starts,
            histories=[side.sees_history for side in sides],
            names=[_checks.text("a player's name", side.name) for side in sides],
            keep=self._packer.keep,
        )
        result = MatchResult(**fields)
        result._keep(self._packer.finish_match(max(self._game.num_players, 2) if second else 1))
        if 3 * result.distinct_games < self._games and not self._game._native.chance:
            _checks.warn(
                f"only {result.distinct_games} of {self._games} games differ, and repeats tell "
                "nothing new; raise opening_moves"
            )
        return result, head_to_head


def match(
    game: GameLike,
    player: Player,
    opponent: Player | None = None,
    *,
    games: int | None = None,
    nodes: int | None = None,
    movetime: int | None = None,
    opponent_nodes: int | None = None,
    opponent_movetime: int | None = None,
    opening_moves: int | None = None,
    positions: Positions | None = None,
    rules: Rules | None = None,
    seed: int | None = None,
    threads: int = 1,
) -> MatchResult:
    """Plays random openings, each with `player` in every seat in turn, and the same dice.

    Copies of the opponent take the other seats. In a solo game, each bot plays `games` games.

    Args:
        game: A Game, its name or a game file, with `rules` as in `Game`.
        player, opponent: A Bot, anything that `Bot.load` takes, or a function. A function of
            (observation, action_mask) gets a batch of each and returns an action for each row,
            and one of (*, features, action_mask) gets a net's features instead. A function of one
            State returns a move's text or an action. A further parameter `history`, with no
            default, gets a tuple of the game's moves and outcomes so far, or in a batch a list of
            those. An illegal move, in any form, loses that game. The default opponent is
            alphabeta, or mcts in a game with no heuristic. A solo game needs none.
        games: How many; by default 100, or one a seat for each of `positions`.
        nodes, movetime: A bot's budget for each action; by default 10 milliseconds.
        opponent_nodes, opponent_movetime: The opponent's, where it differs.
        opening_moves: The length of an opening; by default enough for 2,000 different ones,
            which keep the game's result if a short search can prove it. A solo game, one with
            chance, or one from `positions` has none by default.
        positions: Where the openings start, in turn: a list of States or their texts, or the path
            of a file with one on each line.
        seed: Decides the openings, the dice and the bots' random choices.
        threads: How many a bot thinks on, each in its own game.
    """
    game = resolve_game(game, rules)
    limits = budget(nodes, movetime, DEFAULT_MOVETIME)
    theirs = {"opponent_nodes": opponent_nodes, "opponent_movetime": opponent_movetime}
    apart = opponent_nodes is not None or opponent_movetime is not None
    their_limits = budget(opponent_nodes, opponent_movetime, DEFAULT_MOVETIME, prefix="opponent_")
    threads = _checks.threads(threads)
    if opponent is None and game.num_players > 1:
        opponent = _core.baseline_name(game._native)
    sides = [resolve_player("player", player)]
    first, second = _side("player", _name_of(player), sides[0], game, limits, threads), None
    if opponent is not None:
        sides.append(resolve_player("opponent", opponent))
        limits = their_limits if apart else limits
        second = _side("opponent", _name_of(opponent), sides[1], game, limits, threads)
    arena = _Arena(game, games, opening_moves, positions, seed)
    warn_of_unused(sides, threads)
    warn_of_unused(sides[:1] if apart else sides, 1, nodes=nodes, movetime=movetime)
    if second is None:
        _checks.no_effect("there is no opponent", **theirs)
    else:
        warn_of_unused(sides[1:], 1, **theirs)
    return arena.play(first, second)[0]


@dataclass(frozen=True)
class RoundRobinResult:
    """What `round_robin` found. `str` gives a table, with the best player first.

    Attributes:
        standings: A dict for each player, in the order given: its `name`; its `elo`, with the
            first player at 0; `elo_margin`, half the 95% interval of that difference; its `score`
            as between two; and its `wins`, `draws` and `losses`.
        matches: Each pair's result by their names, of which the first is the one given earlier.
    """

    standings: list[dict[str, Any]]
    matches: dict[tuple[str, str], MatchResult] = field(repr=False)

    def __str__(self) -> str:
        line = "{score:7.1%}{wins:7}{draws:7}{losses:7}{elo:+7.0f}{elo_margin:7.0f}  {name}"
        ranked = sorted(self.standings, key=lambda each: -each["score"])
        lines = (line.format(**each) for each in ranked)
        return "\n".join(["  score   wins  draws losses    Elo    +/-  player", *lines])


def _named(players: Iterable[Player] | Mapping[str, Player]) -> dict[str, Player]:
    if isinstance(players, str) or not isinstance(players, Iterable):
        raise _checks.wrong_type("players", "a list, or a dict of names to players", players)
    listed: list[Any] = list(itertools.islice(players, MAX_PLAYERS + 1))
    if not 2 <= len(listed) <= MAX_PLAYERS:
        raise ValueError(f"players must hold from 2 to {MAX_PLAYERS} players")
    if isinstance(players, Mapping):
        return {_checks.instance("a key of players", key, str): players[key] for key in listed}
    named: dict[str, Player] = {}
    for player in listed:
        name = _name_of(player)
        choices = itertools.chain([name], (f"{name} ({copy})" for copy in itertools.count(2)))
        named[next(each for each in choices if each not in named)] = player
    return named


def round_robin(
    game: GameLike,
    players: Iterable[Player] | Mapping[str, Player],
    *,
    games: int | None = None,
    nodes: int | None = None,
    movetime: int | None = None,
    opening_moves: int | None = None,
    positions: Positions | None = None,
    rules: Rules | None = None,
    seed: int | None = None,
    threads: int = 1,
) -> RoundRobinResult:
    """Plays a match between each pair of players, on the same openings, and fits their Elo.

    `players` is a list of 2 to 256, or a dict of names to them. In a list, a name that recurs is
    numbered, as in "mcts (2)". The rest is as in `match`, with `games` for each pair. A bot has a
    budget of its own if its name gives one, such as "mcts@nodes=1000".
    """
    game = resolve_game(game, rules)
    limits, threads = budget(nodes, movetime, DEFAULT_MOVETIME), _checks.threads(threads)
    resolved = {
        name: resolve_player(f"players[{name!r}]", each) for name, each in _named(players).items()
    }
    sides = [
        _side(f"player {name}", name, each, game, limits, threads)
        for name, each in resolved.items()
    ]
    arena = _Arena(game, games, opening_moves, positions, seed)
    warn_of_unused(resolved.values(), threads, nodes=nodes, movetime=movetime)
    matches, meetings = {}, []
    for (i, first), (j, second) in itertools.combinations(enumerate(sides), 2):
        result, head_to_head = arena.play(first, second)
        matches[first.name, second.name] = result
        meetings.append((i, j, *head_to_head, result.wins, result.draws, result.losses))
    standings = [
        {"name": side.name, **dict(zip(STANDING, row, strict=True))}
        for side, row in zip(sides, _core.standings(len(sides), meetings), strict=True)
    ]
    return RoundRobinResult(standings, matches)
