"""Spends what training leaves of a variant's time, on a proof and on games."""

import time
from typing import Any, NamedTuple

from stonezero._balance import games, seat_games, seat_verdict
from stonezero._balance.outcome import game_fields, skill_fields
from stonezero._balance.verdict import PROVEN, verdict
from stonezero._bot import Bot
from stonezero._game import Game

# Of a variant's time. The games get what training leaves, within these bounds.
TRAINING_SHARE, LEAST_GAMES_SHARE = 0.75, 0.15
SKILL_SHARES = (0.05, 0.1, 0.25, 0.6)  # of the games' time, from the lowest skill
SOLVER_SHARE, SOLVER_SECONDS = 0.03, (1, 10)  # of a variant's time, within those bounds


class Measuring(NamedTuple):
    """A variant whose bot is trained."""

    seconds: float  # all its time
    nodes: int
    seed: int
    threads: int
    game: Game
    bot: Bot
    training: dict[str, Any]
    start: float  # when its time began

    @property
    def solver_seconds(self) -> float:
        return min(max(SOLVER_SHARE * self.seconds, SOLVER_SECONDS[0]), SOLVER_SECONDS[1])

    def seconds_for_games(self) -> float:
        whole = self.seconds
        left = whole - (time.monotonic() - self.start)
        return min(max(left, LEAST_GAMES_SHARE * whole), (1 - TRAINING_SHARE) * whole)

    def play_itself(self, skill: games.Skill, part: float, seconds: float) -> list[games.Played]:
        most = games.MOST_GAMES if part > SKILL_SHARES[1] else games.MOST_CASUAL_GAMES
        return games.play_itself(self.game, skill, most, self.seed, self.threads, part * seconds)


def measure_duel(at: Measuring) -> tuple[dict[str, Any], list[games.Played]]:
    """An Outcome's measured fields, and the games of its last skill, which are its own."""
    prover = games.Prover(at.game, at.solver_seconds)
    first_moves = games.first_moves(at.game, at.bot, prover)
    seconds = at.seconds_for_games()
    levels = games.skills(at.game, at.bot, at.nodes, at.threads)
    skills = list(zip(levels, SKILL_SHARES, strict=True))
    if prover.proven:
        skills.append((prover.perfect_play(), SKILL_SHARES[1]))
    rows = []
    for skill, part in skills:
        played = at.play_itself(skill, part, seconds)
        figures = skill_fields(played, perfect=skill.name == "perfect")
        rows.append({"skill": skill.name, **figures})
    found, doubt = (
        (PROVEN[prover.proven], "")
        if prover.proven
        else verdict(rows, at.training, next(iter(first_moves.values())))
    )
    fields = {"proven": prover.proven, "verdict": found, "doubt": doubt, "skills": rows}
    return fields | figures | game_fields(played, first_moves), played


def measure_seats(at: Measuring) -> tuple[dict[str, Any], list[games.Played]]:
    """The same for a SeatOutcome."""
    game, chance = at.game, at.game._native.chance
    proof = seat_games.prove(game.initial_state(), at.solver_seconds)
    first_moves = seat_games.first_moves(game, at.bot, at.solver_seconds if proof else 0)
    expected = proof.payoffs if proof else seat_games.estimate(at.bot, game.initial_state())
    skills = seat_games.skills(game, at.bot, at.nodes, at.threads)
    rivals = skills[: seat_games.RIVALS] if game.num_players > 1 else []
    parts = sum(seat_games.SKILL_SHARES) + len(rivals) * seat_games.MATCH_SHARE
    seconds = at.seconds_for_games() / parts
    rows = []
    for skill, part in zip(skills, seat_games.SKILL_SHARES, strict=True):
        played = at.play_itself(skill, part, seconds)
        figures = seat_games.skill_fields(played)
        rows.append({"skill": skill.name, **figures})
    seed, each = at.seed, seat_games.MATCH_SHARE * seconds
    found, doubt = (
        (seat_verdict.proven_verdict(proof.payoffs), "")
        if proof
        else seat_verdict.verdict(rows, at.training, expected, chance)
    )
    fields = {
        "proven": proof.result if proof else None,
        "proven_payoffs": proof.payoffs if proof else None,
        "verdict": found,
        "doubt": doubt,
        "skills": rows,
        "chance": chance,
        "matches": [seat_games.match_fields(game, skills[-1], one, seed, each) for one in rivals],
    }
    return fields | figures | game_fields(played, first_moves), played
