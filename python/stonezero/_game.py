"""The rules: games and their positions."""

from __future__ import annotations

import copyreg
import os
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from stonezero import _checks, _core
from stonezero._drawing import caption, svg
from stonezero._drawing.picture import picture

Rules: TypeAlias = Mapping[str, str | float]
Result: TypeAlias = str  # as in State.result


def game_names() -> list[str]:
    """The games that go by name: the built-in ones, and then the library's."""
    return _core.game_names()


class Game:
    """A game under one set of rule options. Immutable, hashable and picklable.

    `name` is one of `game_names()`, such as "stones" or "go", or the path of a game file, such as
    "my_game.cpp". That is compiled unless its build is in the cache. A Game keeps the rules that
    its file had when it was made. `rules` holds the options that differ from their defaults, such
    as ``{"take": "orthogonal"}``.
    """

    __slots__ = ("_key", "_native")

    def __init__(self, name: str | os.PathLike[str], rules: Rules | None = None) -> None:
        self._become(_core.Game(_checks.name_or_game_file("name", name), _checks.rules(rules)))

    @property
    def name(self) -> str:
        """As typed in commands."""
        return self._native.name

    @property
    def rules(self) -> dict[str, str]:
        """Every rule option with its value, as text."""
        return self._native.rules

    @property
    def fingerprint(self) -> str:
        """A hash of how a game file behaves under these options. Empty for a built-in game."""
        return self._native.fingerprint

    @property
    def num_players(self) -> int:
        """From 1 to 6."""
        return self._native.seats

    @property
    def num_actions(self) -> int:
        """The size of the action space."""
        return self._native.actions

    @property
    def observation_shape(self) -> tuple[int, int, int]:
        """(planes, height, width)"""
        return self._native.shape

    @property
    def num_features(self) -> int:
        """The length of `State.features()`, and of each row that ``features=True`` gives."""
        return self._native.features

    @property
    def num_symmetries(self) -> int:
        """The board's symmetries, of which number 0 is the identity."""
        return self._native.symmetries

    def initial_state(self) -> State:
        """The position that a game begins with."""
        return self._wrap(self._native.initial_state())

    def state(self, text: str) -> State:
        """The position that this text gives. Raises ValueError if there is none."""
        return State(self, text)

    def __eq__(self, other: object) -> bool:
        return self._key == other._key if isinstance(other, Game) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._key)

    def __copy__(self) -> Game:
        return self

    def __deepcopy__(self, memo: object) -> Game:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        if not self.fingerprint:
            return Game, (self.name, self.rules)
        # It holds no path, so that opening a pickle never compiles.
        blank = copyreg.__newobj__  # type: ignore[attr-defined]
        return blank, (Game,), (self.name, self.rules, self.fingerprint, self._native.edition)

    def __setstate__(self, saved: tuple[Any, ...]) -> None:
        name, rules, fingerprint, *rest = saved
        edition = rest[0] if rest else ""  # the first pickles have none
        with _checks.naming_game_files():
            self._become(_core.find_game(name, rules, fingerprint, edition))

    def __repr__(self) -> str:
        rules = f", rules={self.rules}" if self.rules else ""
        if self.fingerprint and not self._native.is_standard:
            hashes = f"fingerprint={self.fingerprint}, code={self._native.code}"
            return f"<Game {self.name!r}{rules}, {hashes}>"
        return f"Game({self.name!r}{rules})"

    @classmethod
    def _from_native(cls, native: _core.Game) -> Game:
        """For the game of a model, shard or record. Its name alone could find other rules."""
        return cls.__new__(cls)._become(native)

    def _become(self, native: _core.Game) -> Game:
        self._native = native
        self._key = (native.name, native.fingerprint, native.code, *native.rules.items())
        return self

    @property
    def _is_duel(self) -> bool:
        """Two players and no chance."""
        return self._native.seats == 2 and not self._native.chance

    @property
    def _build(self) -> bytes:
        """Equal games may be two builds of a file, which lay a position's bytes out differently."""
        return self._native.library

    def _inputs(self, raw: bytes, features: bool) -> tuple[NDArray[np.uint8], NDArray[np.bool_]]:
        """The observations or the features of unfinished states, and their masks."""
        native = self._native
        masks = native.legal_masks(raw)
        return native.feature_rows(raw, masks) if features else native.observe(raw), masks

    def _raw_of(self, state: State) -> bytes:
        """The bytes, in this build, of an equal game's state."""
        if state._game is self or state._game._build == self._build:
            return state._raw
        return self._native.parse(state._text_with_history().encode())

    def _wrap(self, raw: bytes) -> State:
        state = State.__new__(State)
        state._game, state._raw = self, raw
        return state

    def _unpack(self, raw: bytes) -> list[State]:
        size = self._native.state_bytes
        return [self._wrap(raw[start : start + size]) for start in range(0, len(raw), size)]

    def _pack_one(self, name: str, state: object) -> bytes:
        if isinstance(state, str):
            try:
                return self._native.parse(_checks.text(name, state))
            except ValueError as error:
                raise ValueError(f"{name}: {error}") from None
        if not isinstance(state, State):
            raise _checks.wrong_type(name, "a State or a position's text", state)
        if state._game is not self and state._game != self:
            raise ValueError(f"{name} must be of {self}, not of {state._game}")
        return self._raw_of(state)

    def _pack(self, name: str, states: object, size: int) -> list[bytes]:
        """From one position for all, or one for each."""
        if isinstance(states, str) or not isinstance(states, Iterable):
            return [self._pack_one(name, states)] * size
        packed = [self._pack_one(f"{name}[{row}]", state) for row, state in enumerate(states)]
        if len(packed) != size:
            raise ValueError(f"{name} must be one position or {size}, not {len(packed)}")
        return packed


class State:
    """A position. Immutable, hashable and picklable; `str` gives its text."""

    __slots__ = ("_game", "_raw")

    def __init__(self, game: Game, text: str) -> None:
        self._game = _checks.instance("game", game, Game)
        self._raw = game._native.parse(_checks.text("text", text))

    @property
    def game(self) -> Game:
        """The game and rules that it belongs to."""
        return self._game

    @property
    def player(self) -> int:
        """Whose turn it is, from 0 for the first player. Turns need not alternate."""
        return self._game._native.player(self._raw)

    @property
    def result(self) -> Result:
        """One of "p1win" to "p6win" and "draw", or "none" while the game goes on.

        A shared win is such as "p1p3win". A solo game that has a score, or is not won, is "over".
        """
        return self._game._native.result(self._raw)

    def payoffs(self) -> list[float]:
        """Of a finished game, by seat: shares of the win, which add up to 1.

        A solo game's is its score, which it has before the end too.
        """
        if self._game.num_players > 1 and self.result == "none":
            raise ValueError(f"the game has no payoffs yet, at position {self}")
        return self._game._native.payoffs(self._raw)

    def chances(self) -> list[tuple[str, float]]:
        """Each outcome that may come, and its probability. Empty unless an outcome is due."""
        return self._game._native.chances(self._raw)

    def legal_moves(self) -> list[str]:
        """In ASCII order. Where an outcome is due, the outcomes. A finished game has none."""
        return self._game._native.legal_moves(self._raw)

    def play(self, move: str | int) -> State:
        """The state after a move, given as text or as an action. Raises ValueError if illegal.

        An outcome of chance is played in the same way, but only as text.
        """
        native = self._game._native
        if isinstance(move, str):
            action = native.parse_move(self._raw, _checks.text("move", move))
        else:
            action = self._legal("move", move)
        return self._game._wrap(native.after(self._raw, action))

    def action(self, move: str) -> int:
        """A legal move's number in the action space."""
        action = self._game._native.parse_move(self._raw, _checks.text("move", move))
        if action >= self._game.num_actions:
            raise self._outcome_is_due("move")
        return action

    def move(self, action: int) -> str:
        """A legal action's text."""
        return self._game._native.move_text(self._raw, self._legal("action", action))

    def observation(self, player: int | None = None) -> NDArray[np.uint8]:
        """Planes of shape `game.observation_shape`, from the mover's side or the given player's."""
        last = self._game.num_players - 1
        viewer = self.player if player is None else _checks.integer("player", player, 0, last)
        return self._game._native.observe_as(self._raw, viewer)

    def action_mask(self) -> NDArray[np.bool_]:
        """True for each legal action. There is none where an outcome is due."""
        return self._game._native.legal_masks(self._raw).reshape(-1)

    def features(self) -> NDArray[np.float32]:
        """A net's inputs, each 0 or 1, as an exported ONNX model takes them."""
        native = self._game._native
        native.check_unfinished(self._raw, "state")
        features = np.zeros(native.features, np.float32)
        features[native.list_features(self._raw)] = 1
        return features

    def ansi(self) -> str:
        """The board in letters, and who is to move."""
        native = self._game._native
        return f"{native.picture(self._raw)}{caption.status(native, self._raw)}\n"

    def svg(self) -> str:
        """The board as an SVG document, which is how a notebook shows a state."""
        return svg.document(picture(self._game._native, self._raw))

    def rgb_array(self) -> NDArray[np.uint8]:
        """The same picture in pixels: (height, width, 3)."""
        from stonezero._drawing import pixels

        return pixels.rgb_array(picture(self._game._native, self._raw))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, State):
            return NotImplemented
        return self._game == other._game and self._raw == self._game._raw_of(other)

    def __hash__(self) -> int:
        return hash(str(self) if self._game.fingerprint else self._raw)

    def __copy__(self) -> State:
        return self

    def __deepcopy__(self, memo: object) -> State:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return State, (self._game, self._text_with_history())

    def __str__(self) -> str:
        return self._game._native.text(self._raw)

    def __repr__(self) -> str:
        return f"<{self._game.name} {self}>"

    def _repr_svg_(self) -> str:
        return self.svg()

    def _text_with_history(self) -> str:
        """It parses to an equal state, even under a rule of repetition."""
        return self._game._native.text_with_history(self._raw)

    def _legal(self, name: str, action: object) -> int:
        number = _checks.integer(name, action, -(2**63), 2**63)
        native = self._game._native
        if not (0 <= number < native.actions and native.is_legal(self._raw, number)):
            if native.is_due(self._raw):
                raise self._outcome_is_due(name)
            raise ValueError(f"action {number} is illegal in position {self}")
        return number

    def _outcome_is_due(self, name: str) -> ValueError:
        return ValueError(
            f"{name}: an outcome of chance is due at position {self}, and has no action number; "
            f"play it as text, such as {self.chances()[0][0]!r}"
        )


GameLike: TypeAlias = Game | str | os.PathLike[str]


def resolve_game(game: GameLike, rules: Rules | None) -> Game:
    if isinstance(game, str | os.PathLike):
        return Game(game, rules)
    if not isinstance(game, Game):
        raise _checks.wrong_type("game", "a Game, a game's name or a game file", game)
    if rules is None:
        return game
    options = _checks.rules(game.rules) | _checks.rules(rules)
    return Game._from_native(game._native.with_rules(options))


def unfinished(name: str, states: Iterable[State]) -> tuple[Game, bytes]:
    """The one game of these states, and their bytes end to end."""
    if isinstance(states, str) or not isinstance(states, Iterable):
        raise _checks.wrong_type(name, "a list of State", states)
    states = list(states)
    if not states:
        raise ValueError(f"{name} must hold at least one State")
    game = _checks.instance(f"{name}[0]", states[0], State).game
    raw = b"".join(game._pack(name, states, len(states)))
    game._native.check_unfinished(raw, name)
    return game, raw
