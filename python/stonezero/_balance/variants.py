"""The variants of a study, from its games and flags."""

import hashlib
import itertools
import math
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from stonezero import _checks
from stonezero._game import Game, resolve_game

MAX_VARIANTS = 64
LONGEST_FOLDER = 80


class Variant(NamedTuple):
    name: str  # what tells it from the others
    game: Game

    @property
    def folder(self) -> str:
        """The same in any study, and new after any edit to a game file's code."""
        return self._named(self.game._native.code)

    @property
    def first_releases_folder(self) -> str:
        return self._named(self.game.fingerprint)

    def _named(self, digits: str) -> str:
        rules = self.game._native.rules
        usual = self.game._native.with_rules({}).rules
        changed = [f"{key}={value}" for key, value in rules.items() if usual[key] != value]
        name = "_".join([self.game.name, *changed, *filter(None, [digits[:8]])])
        if len(name) <= LONGEST_FOLDER and re.fullmatch("[a-z0-9_=.-]+", name):
            return name
        return f"{self.game.name}_{hashlib.sha256(name.encode()).hexdigest()[:12]}"


def varied_options(given: Sequence[str], rules: Mapping[str, str]) -> dict[str, list[str]]:
    """From each KEY=A,B."""
    options: dict[str, list[str]] = {}
    for text in given:
        key, _, listed = (part.strip() for part in text.partition("="))
        values = [value.strip() for value in listed.split(",")]
        if not (key and all(values) and text.isprintable()):
            raise ValueError(f"--vary must be KEY=A,B, not {text!r}")
        if key in rules:
            raise ValueError(f"--vary: {key} is also fixed by --rule; give only one of the two")
        options.setdefault(key, []).extend(values)
    return options


def variants(
    games: Sequence[str], varied: Mapping[str, list[str]], rules: Mapping[str, str]
) -> list[Variant]:
    """Every game under every combination. All are checked here, before any is trained."""
    count = len(games) * math.prod(map(len, varied.values()))
    if count > MAX_VARIANTS:
        raise ValueError(f"a study has at most {MAX_VARIANTS} variants, and these make {count}")
    found: dict[Game, Variant] = {}
    for source in games:
        for values in itertools.product(*varied.values()):
            game = resolve_game(source, {**rules, **dict(zip(varied, values, strict=True))})
            words = [source] if len(games) > 1 or not varied else []
            words += [f"{key}={game._native.rules[key]}" for key in varied]
            name = " ".join(words)
            if game in found:
                _checks.warn(f"{name} is left out, since it is the same game as {found[game].name}")
            found.setdefault(game, Variant(name, game))
    return list(found.values())
