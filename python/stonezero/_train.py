"""Training from Python."""

from __future__ import annotations

import contextlib
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from stonezero import _checks, _core
from stonezero._bot import Bot
from stonezero._game import Game, GameLike, Rules
from stonezero._module.link import Link
from stonezero._progress import ProgressBar
from stonezero._report.run import read_logs
from stonezero._run import TrainResult, module_bot, run_result
from stonezero._trainer import run_trainer

if TYPE_CHECKING:
    from torch import Tensor, nn
    from torch.optim import Optimizer


def _source_of(source: object) -> tuple[str, dict[str, str]]:
    """The trainer's CONFIG, and a Game's rules."""
    if not isinstance(source, Game):
        if not isinstance(source, str | os.PathLike):
            raise _checks.wrong_type("source", "a game, a game file or a config's path", source)
        return os.fsdecode(_checks.path("source", source)), {}
    if not source.fingerprint or source._native.is_standard:
        return source.name, source._native.rules
    file = os.fsdecode(source._native.source)
    if not file or Game(file, source.rules) != source:
        cause = f"{file} was edited since it was made" if file else "it came from a stored file"
        raise ValueError(f"source: make this Game again from its game file, since {cause}")
    return file, source.rules


def _pairs(name: str, values: object, prefix: str = "") -> Iterator[str]:
    """KEY=VALUE, where a dict in a dict gives dotted keys."""
    if not isinstance(values, Mapping):
        raise _checks.wrong_type(name, "a dict", values)
    for key, value in values.items():
        dotted = prefix + _checks.instance(f"a key of {name}", key, str)
        if isinstance(value, Mapping):
            yield from _pairs(name, value, f"{dotted}.")
        else:
            yield f"{dotted}={value}"


def train(
    source: GameLike,
    *,
    out: str | os.PathLike[str] | None = None,
    minutes: float | None = None,
    iterations: int | None = None,
    set: Mapping[str, object] | None = None,
    rules: Rules | None = None,
    resume: bool = False,
    start_from: str | os.PathLike[str] | Bot | None = None,
    net: nn.Module | None = None,
    loss: Callable[..., Tensor] | None = None,
    optimizer: Optimizer | Callable[[Iterable[nn.Parameter]], Optimizer] | None = None,
    features: bool = False,
    seed: int | None = None,
    threads: int | None = None,
    device: str = "auto",
    cluster: str | None = None,
    on_iteration: Callable[[dict[str, Any]], object] | None = None,
    progress: bool | None = None,
) -> TrainResult:
    """Trains a bot by self-play, as the command ``stonezero train`` does.

    After an interrupt or any other exception, the run has stopped and its last whole iteration is
    saved. The same call with ``resume=True`` goes on from there.

    Args:
        source: A Game, its name, a game file, a YAML config, or with `resume` a run folder.
        out: The run folder; by default a new runs/<game>-<n>.
        minutes, iterations: The run's whole length, by one or the other; by default the config's.
        set: Config keys, such as ``{"selfplay.games": 512}``.
        rules: Rule options, as in `Game`.
        resume: Goes on with the run in `out`, or begins it if there is none.
        start_from: A model file, a run folder or a Bot, whose weights a new run starts with.
        net: A torch module to train in place of one of our nets, on its own device:
            ``logits, value = net(observation, action_mask)``. It ends with the run's saved weights.
        loss: For that module, ``loss(logits, value, batch)`` gives the number to lower.
        optimizer: A torch optimizer of its parameters, or a function that makes one from them. Its
            own rates are the peaks of the run's schedule. The default is AdamW.
        features: Gives the module the game's features in place of the observation.
        seed, threads, device, cluster: As the command's flags. The default is all cores.
        on_iteration: Called on this thread with each iteration's metrics, while the learner waits.
            The run folder then holds that iteration's model. Returning False stops the run there.
        progress: Whether to show a bar; by default, in a terminal or a notebook.
    """
    config, own_rules = _source_of(source)
    if minutes is not None and iterations is not None:
        raise ValueError("minutes and iterations cannot both be given")
    if on_iteration is not None and not callable(on_iteration):
        raise _checks.wrong_type("on_iteration", "a function", on_iteration)
    options = _checks.rules(own_rules) | _checks.rules(rules)
    arguments = [f"--rule={key.decode()}={value.decode()}" for key, value in options.items()]
    pairs = list(_pairs("set", {} if set is None else set))
    arguments += [f"--set={pair}" for pair in pairs]
    if out is not None:
        arguments.append(f"--out={os.fsdecode(_checks.path('out', out))}")
    plain = {"minutes": minutes, "iterations": iterations, "seed": seed, "threads": threads}
    plain_text = plain | {"device": device, "cluster": cluster}
    arguments += [f"--{name}={value}" for name, value in plain_text.items() if value is not None]
    arguments += ["--resume"] * _checks.flag("resume", resume)
    arguments += ["--save-each"] * (on_iteration is not None)

    shown = None if progress is None else _checks.flag("progress", progress)
    features = _checks.flag("features", features)

    folder = None
    try:
        with contextlib.ExitStack() as stack:
            if start_from is not None:
                arguments.append(f"--from={stack.enter_context(_starting_file(start_from))}")
            link = None
            if net is None:
                _refuse_without_net(loss=loss, optimizer=optimizer, features=features or None)
            else:
                from stonezero._module.server import Server

                server = Server(net, loss, optimizer, features)
                _check_keys_for_module(pairs, loss, optimizer)
                stack.enter_context(server.serving(threads and _checks.threads(threads)))
                link = stack.enter_context(contextlib.closing(Link(server.answer)))
            bar = stack.enter_context(contextlib.closing(ProgressBar(shown)))
            events = run_trainer([*arguments, "--", config], bar.say, link)
            for kind, event in stack.enter_context(contextlib.closing(events)):
                bar.show(kind, event)
                if kind == "start":  # JSON cannot hold every name that a folder can have
                    folder = Path(event["folder"] if out is None else os.path.expanduser(out))  # noqa: PTH111
                elif kind == "iteration" and on_iteration and _is_false(on_iteration(event)):
                    break
    except BaseException:
        if net is not None and folder is not None:  # it may be in mid-step, or have diverged
            module_bot(folder / _core.RUN_MODEL, net)
        raise
    if folder is None:
        raise RuntimeError("the trainer was stopped before the run began")
    return run_result(folder, read_logs(folder), net)


@contextlib.contextmanager
def _starting_file(start_from: object) -> Iterator[str]:
    if not isinstance(start_from, Bot):
        yield os.fsdecode(_checks.path("start_from", start_from))
        return
    if start_from._model is None:
        raise ValueError(f"start_from: {start_from!r} holds no model; a Net gives one by net.bot()")
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "start-model.safetensors")  # a run keeps a copy of a file of this name
        file.write_bytes(start_from._model.encode())
        yield str(file)


def _refuse_without_net(**given: object) -> None:
    for name, value in given.items():
        if value is not None:
            raise ValueError(f"{name} is for a torch module, so give one as net")


def _check_keys_for_module(pairs: list[str], loss: object, optimizer: object) -> None:
    keys = {pair.partition("=")[0] for pair in pairs}
    if "net" in keys:
        raise ValueError("net cannot be both a module and a key of set")
    for key, cause, given in (
        ("learner.value_weight", "loss", loss),
        ("learner.learning_rate", "optimizer", optimizer),
        ("learner.weight_decay", "optimizer", optimizer),
    ):
        if key in keys and given is not None:
            _checks.warn(f"set: {key} has no effect, since {cause} is given")


def _is_false(answer: object) -> bool:
    """NumPy's too, which a comparison of its numbers gives."""
    return isinstance(answer, bool | np.bool_) and not answer
