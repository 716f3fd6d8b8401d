"""A run folder as plain data."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from stonezero import _checks, _core
from stonezero._bot import Bot
from stonezero._game import Game, GameLike, resolve_game
from stonezero._report.run import MAX_MARGIN, Run, check_is_run, read_logs

if TYPE_CHECKING:
    from torch import nn

TEXT_KEYS = {"game", "game_fingerprint", "game_edition", "net", "start_from", "positions"}


@dataclass(frozen=True)
class TrainResult:
    """A run, as it stands when `train` or `load_run` returns.

    Attributes:
        folder: The run folder.
        metrics: The rows of its metrics.jsonl, one for each iteration since the run began.
        bot: Its newest model. A run of a module has one only if that module was given.
        elo: That model's rating, with the game's baseline at 0, or None if it was not rated.
        elo_margin: Half the width of that rating's 95% interval.
        ratings: A row for each rated checkpoint: its `iteration`, `seconds`, `elo`, `margin`, the
            `games` that it played when it was rated, and its `model` file, or None if that is gone.
        config: Its settings, nested as in a config file.
    """

    folder: Path
    metrics: list[dict[str, Any]] = field(repr=False)
    bot: Bot | None
    elo: float | None
    elo_margin: float | None
    ratings: list[dict[str, Any]] = field(default_factory=list, repr=False)
    config: dict[str, Any] = field(default_factory=dict, repr=False)

    def __setstate__(self, saved: dict[str, Any]) -> None:
        vars(self).update({"ratings": [], "config": {}} | saved)  # the first pickles lack those


def load_run(
    folder: str | os.PathLike[str],
    *,
    net: nn.Module | None = None,
    iteration: int | None = None,
    game: GameLike | None = None,
) -> TrainResult:
    """Reads a run, which may still be going. It unpickles nothing, and runs no code of the run's.

    Args:
        folder: The run folder.
        net: For a run of a torch module, a module like it, which is given the run's weights.
        iteration: Takes the bot and its Elo from this rated checkpoint, whose model must have been
            kept. By default they are the newest.
        game: The run's game file, as in `Bot.load`.
    """
    place = Path(os.fsdecode(_checks.path("folder", folder)))
    check_is_run(place)
    logs = read_logs(place)
    run = run_result(place, logs, net, iteration, game)
    if net is not None:
        _warn_of_another_module(logs, net)
    return run


def _warn_of_another_module(logs: Run, module: nn.Module) -> None:
    """Weights also fit a module that differs only in its code, or in its layers without weights."""
    from stonezero._module.labels import module_label

    now, then = module_label(module), (logs.settings or {}).get("module")
    if then and now.partition("-")[0] != then.partition("-")[0]:
        _checks.warn(f"net ({now}) differs from what trained the run ({then})")


def run_result(
    place: Path,
    logs: Run,
    net: nn.Module | None,
    iteration: int | None = None,
    game: GameLike | None = None,
) -> TrainResult:
    config, last = _config(logs.config, place), logs.iterations
    ratings = _ratings(place, last)
    model = place if not logs.has_module else place / _core.RUN_MODEL
    if iteration is not None:
        last = _checks.integer("iteration", iteration, 0, float("inf"))
        kept = {row["iteration"]: row["model"] for row in ratings if row["model"]}
        if last not in kept:
            raise ValueError(
                f"iteration: {place} has the models of iterations {sorted(kept)}, and not of "
                f"{last}; the key keep.models keeps every rated one"
            )
        model = Path(kept[last])

    if logs.has_module:
        bot = None if net is None else module_bot(model, net, game)
    elif net is not None:
        raise ValueError(
            f"net: {place} trained a net of StoneZero's, which stonezero.torch.Net.load gives"
        )
    else:
        bot = _model_bot(model, game)
    elo = margin = None
    for row in ratings:
        if row["iteration"] == last and row["margin"] < MAX_MARGIN:
            elo, margin = row["elo"], row["margin"]
    return TrainResult(place, logs.metrics, bot, elo, margin, ratings, config)


def _model_bot(model: Path, game: GameLike | None) -> Bot | None:
    try:
        bot = Bot.load(model, game=game)
        assert bot.game is not None
    except _checks.MissingGameFile as error:  # its figures need no game
        _checks.warn(f"the run has no bot: {error}")
        return None
    return bot


def module_bot(file: Path, module: nn.Module, game: GameLike | None = None) -> Bot:
    """Also fills the module with the file's weights."""
    from torch import nn

    from stonezero._module import forward, state

    _checks.instance("net", module, nn.Module)
    if game is not None:
        resolve_game(game, None)  # builds it, so that the file can find it
    with _checks.naming_game_files("load_run(folder, net=module, game=FILE)"):
        native, features, content = _core.read_module_file(os.fsencode(file))
    own, weights = Game._from_native(native), state.decode_weights(content)
    state.fill(module, weights, str(file))
    frozen = forward.Frozen(module, weights, own.num_players)
    return Bot.from_evaluator(own, frozen, features=features)


def _config(text: str, folder: Path) -> dict[str, Any]:
    """YAML's own guesses would make a number of the game 2048, and a text of 1e-08."""
    import yaml

    def typed(key: str, value: Any, section: str = "") -> Any:
        if isinstance(value, dict) and key != "rules":
            return {name: typed(name, each, key) for name, each in value.items()}
        if key in TEXT_KEYS or not isinstance(value, str):
            return value
        if section == "keep":
            return value.lower() in ("true", "yes", "on", "1")
        try:
            number = float(value)
        except ValueError:
            raise ValueError(f"{key} is {value!r}, not a number") from None
        return int(number) if number.is_integer() else number

    try:
        config = dict(typed("", yaml.load(text, yaml.BaseLoader) or {}))
    except (yaml.YAMLError, ValueError, TypeError, RecursionError) as error:
        raise ValueError(f"{folder / _core.RUN_CONFIG}: cannot be read ({error})") from None
    config.pop("format_version", None)
    return {"rules": {}} | config


def _ratings(folder: Path, last_iteration: int) -> list[dict[str, Any]]:
    """Later ones are of iterations that a kill has lost, or that are not yet saved."""
    path = folder / _core.RUN_RATINGS
    rows: list[dict[str, Any]] = []
    if not path.exists():
        return []
    try:
        file = json.loads(path.read_bytes())
        if file["format_version"] != 1:
            raise ValueError("a newer StoneZero wrote it")
        for each in file["checkpoints"]:
            row: dict[str, Any] = {"iteration": int(each["iteration"])}
            row |= {key: float(each[key]) for key in ("seconds", "elo", "margin")}
            matches = (match for match in file["matches"] if match["player"] == each["name"])
            games = sum(match["wins"] + match["draws"] + match["losses"] for match in matches)
            model = folder / _core.RUN_RATED / f"{row['iteration']:010}.safetensors"
            rows.append(row | {"games": games, "model": str(model) if model.exists() else None})
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise ValueError(f"{path}: cannot be read ({error!r})") from None
    return [row for row in rows if row["iteration"] <= last_iteration]
