"""Runs a study in its folder, and goes on from what is already there."""

import dataclasses
import json
import os
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from stonezero import _checks, _core
from stonezero._balance import seat_finding, words
from stonezero._balance.finding import finding, label, limits
from stonezero._balance.measure import TRAINING_SHARE, Measuring, measure_duel, measure_seats
from stonezero._balance.outcome import Outcome, SeatOutcome, training_fields
from stonezero._balance.variants import Variant
from stonezero._report.run import read_logs
from stonezero._report.templates import render
from stonezero._train import train

FORMAT = "stonezero-balance"
FORMAT_VERSION = 3
DUELS_VERSION = 2  # of a study of duels alone, so that earlier releases can go on with it
RESULTS, PAGE, RECORDS = "balance.json", "balance.html", "balance-games.jsonl"
MAX_RESULTS_BYTES = 2**28
LEAST_SECONDS = 3  # for a variant


class Request(NamedTuple):
    variants: Sequence[Variant]
    out: Path
    minutes: float
    nodes: int
    seed: int
    threads: int


def stored_outcomes(path: Path) -> dict[str, Outcome]:
    """By folder. They can be measured again from the bots, so damage costs only time."""
    if not path.exists():
        return {}
    if path.stat().st_size > MAX_RESULTS_BYTES:
        raise ValueError(f"{path}: is over the limit of {MAX_RESULTS_BYTES} bytes")
    try:
        file = json.loads(path.read_bytes())
        ours = isinstance(file, dict) and file.get("format") == FORMAT
        if ours and file["format_version"] in (1, DUELS_VERSION, FORMAT_VERSION):
            outcomes = [
                (SeatOutcome if "payoffs" in each else Outcome)(**each) for each in file["variants"]
            ]
            page(summary(outcomes, len(outcomes)))  # which reads every field
            return {each.folder: each for each in outcomes}
    except Exception:
        _checks.warn(f"{path} cannot be read, so the bots play their games again")
        return {}
    cause = (
        "a newer StoneZero wrote it" if ours else "it is not from a study, and would be replaced"
    )
    raise ValueError(f"{path}: {cause}; name another folder with --out")


def summary(outcomes: Sequence[Outcome], planned: int) -> dict[str, Any]:
    unfinished = [f"Only {len(outcomes)} of {planned} variants are done; run the command again."]
    duels = not any(isinstance(each, SeatOutcome) for each in outcomes)
    return {
        "format": FORMAT,
        "format_version": DUELS_VERSION if duels else FORMAT_VERSION,
        "complete": len(outcomes) == planned,
        "finding": finding(outcomes),
        "limits": (unfinished if len(outcomes) < planned else []) + limits(outcomes),
        "variants": [dataclasses.asdict(each) for each in outcomes],
    }


def by_kind(study: dict[str, Any]) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    """Its variants that are duels, and the others."""
    variants = study["variants"]
    others = [each for each in variants if "payoffs" in each]
    return [each for each in variants if "payoffs" not in each], others


def page(study: dict[str, Any]) -> str:
    duels, others = by_kind(study)
    writers = {
        "share": words.share,
        "score": words.score,
        "label": label,
        "seat_words": seat_finding,
    }
    template = Path(__file__).with_name("balance.html.jinja")
    return render(template, study=study, duels=duels, others=others, **writers)


def _write(path: Path, text: str) -> None:
    _core.write_file(os.fsencode(path), text.encode(errors="replace"))


def trained(folder: Path) -> bool:
    return (folder / _core.RUN_METRICS).exists() and (folder / _core.RUN_MODEL).exists()


def _measure(variant: Variant, request: Request, plan: dict[str, Any]) -> Outcome:
    game, folder, start = variant.game, request.out / variant.folder, time.monotonic()
    seed = (read_logs(folder).settings or {}).get("seed") if trained(folder) else None
    if seed not in (None, str(request.seed)):
        raise ValueError(f"--seed: {folder} was trained with seed {seed}; name another --out")
    bot = train(
        game,
        out=folder,
        minutes=plan["training_minutes"],
        set={"baseline.games": 0},
        resume=True,
        seed=request.seed,
        threads=request.threads,
    ).bot
    assert bot is not None
    training = training_fields(read_logs(folder))
    seconds = 60 * request.minutes / len(request.variants)
    measuring = Measuring(
        seconds, request.nodes, request.seed, request.threads, game, bot, training, start
    )
    fields, played = (measure_duel if game._is_duel else measure_seats)(measuring)
    native, names = game._native, (variant.folder,) * game.num_players
    records = (
        _core.PlayedGame(native, native.initial_state()).played(each.moves).record(names)
        for each in played
    )
    _write(folder / RECORDS, "".join(records))
    return (Outcome if game._is_duel else SeatOutcome)(
        name=variant.name,
        game=game.name,
        rules=native.rules,
        folder=variant.folder,
        players=native.players,
        plan=plan,
        training=training,
        **fields,
    )


def _serves(outcome: Outcome, plan: dict[str, Any], out: Path) -> bool:
    longer = {"training_minutes": max(outcome.plan["training_minutes"], plan["training_minutes"])}
    return outcome.plan == plan | longer and trained(out / outcome.folder)


def run(request: Request) -> dict[str, Any]:
    """The results are written after each variant. A variant that is done is left as it is."""
    variants, out = request.variants, request.out
    if 60 * request.minutes < LEAST_SECONDS * len(variants):
        least = LEAST_SECONDS * len(variants) / 60
        raise ValueError(f"--minutes is for the whole study, and must be at least {least:g} here")
    if out.exists() and not out.is_dir():
        raise ValueError(f"--out: {out} is a file, and a study is a folder")
    plan = {
        "training_minutes": round(TRAINING_SHARE * request.minutes / len(variants), 5),
        "nodes": request.nodes,
        "opening_moves": 0,
        "seed": request.seed,
    }
    stored = stored_outcomes(out / RESULTS)
    for each in variants:  # its bot goes on, under the name that it would get today
        if trained(out / each.first_releases_folder) and not (out / each.folder).exists():
            (out / each.first_releases_folder).rename(out / each.folder)
    done = {
        each: dataclasses.replace(stored[each.folder], name=each.name)
        for each in variants
        if each.folder in stored and _serves(stored[each.folder], plan, out)
    }
    for number, variant in enumerate(variants, 1):
        place = f"{variant.name} ({number} of {len(variants)})"
        step = "done before" if variant in done else "its bot trains, then plays"
        print(f"{place}: {step}", file=sys.stderr, flush=True)
        if variant not in done:
            done[variant] = _measure(variant, request, plan)
        study = summary([done[each] for each in variants if each in done], len(variants))
        _write(out / RESULTS, json.dumps(study, indent=1) + "\n")
        _write(out / PAGE, page(study))
    return study
