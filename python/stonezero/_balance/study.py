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
from stonezero._balance import games
from stonezero._balance.finding import finding, label, limits, share
from stonezero._balance.outcome import Outcome, game_fields, skill_fields, training_fields
from stonezero._balance.variants import Variant
from stonezero._balance.verdict import PROVEN, verdict
from stonezero._report.run import read_logs
from stonezero._report.templates import render
from stonezero._train import train

FORMAT = "stonezero-balance"
FORMAT_VERSION = 2
RESULTS, PAGE, RECORDS = "balance.json", "balance.html", "balance-games.jsonl"
MAX_RESULTS_BYTES = 2**28
LEAST_SECONDS = 3  # for a variant
# Of a variant's time. The games get what training leaves, within these bounds.
TRAINING_SHARE, LEAST_GAMES_SHARE = 0.75, 0.15
SKILL_SHARES = (0.05, 0.1, 0.25, 0.6)  # of the games' time, from the lowest skill
SOLVER_SHARE, SOLVER_SECONDS = 0.03, (1, 10)  # of a variant's time, within those bounds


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
        if ours and file["format_version"] in (1, FORMAT_VERSION):
            outcomes = [Outcome(**each) for each in file["variants"]]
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
    return {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "complete": len(outcomes) == planned,
        "finding": finding(outcomes),
        "limits": (unfinished if len(outcomes) < planned else []) + limits(outcomes),
        "variants": [dataclasses.asdict(each) for each in outcomes],
    }


def page(study: dict[str, Any]) -> str:
    return render(
        Path(__file__).with_name("balance.html.jinja"), study=study, share=share, label=label
    )


def _write(path: Path, text: str) -> None:
    _core.write_file(os.fsencode(path), text.encode(errors="replace"))


def trained(folder: Path) -> bool:
    return (folder / _core.RUN_METRICS).exists() and (folder / _core.RUN_MODEL).exists()


def _measure(variant: Variant, request: Request, plan: dict[str, Any]) -> Outcome:
    game, folder, start = variant.game, request.out / variant.folder, time.monotonic()
    whole = 60 * request.minutes / len(request.variants)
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
    prover = games.Prover(
        game, min(max(SOLVER_SHARE * whole, SOLVER_SECONDS[0]), SOLVER_SECONDS[1])
    )
    first_moves = games.first_moves(game, bot, prover)
    left = whole - (time.monotonic() - start)
    seconds = min(max(left, LEAST_GAMES_SHARE * whole), (1 - TRAINING_SHARE) * whole)
    skills = list(
        zip(games.skills(game, bot, request.nodes, request.threads), SKILL_SHARES, strict=True)
    )
    if prover.proven:
        skills.append((prover.perfect_play(), SKILL_SHARES[1]))
    rows = []
    for skill, part in skills:  # the last one's games are the variant's own
        most = games.MOST_GAMES if part > SKILL_SHARES[1] else games.MOST_CASUAL_GAMES
        played = games.play_itself(game, skill, most, request.seed, request.threads, part * seconds)
        figures = skill_fields(played, perfect=skill.name == "perfect")
        rows.append({"skill": skill.name, **figures})
    training = training_fields(read_logs(folder))
    found, doubt = (
        (PROVEN[prover.proven], "")
        if prover.proven
        else verdict(rows, training, next(iter(first_moves.values())))
    )
    native, names = game._native, (variant.folder,) * 2
    records = (
        _core.PlayedGame(native, native.initial_state()).played(each.moves).record(names)
        for each in played
    )
    _write(folder / RECORDS, "".join(records))
    return Outcome(
        name=variant.name,
        game=game.name,
        rules=native.rules,
        folder=variant.folder,
        players=native.players,
        plan=plan,
        training=training,
        proven=prover.proven,
        verdict=found,
        doubt=doubt,
        skills=rows,
        **figures,
        **game_fields(played, first_moves),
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
