"""A bot's games against itself, from random openings, and its view of the first moves."""

import itertools
import math
import random
import statistics
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from stonezero._bot import Bot
from stonezero._game import Game, State
from stonezero._policy import native_policy

MOST_GAMES = 2000
MOST_AT_ONCE = 64
LONGEST_GAME = 20_000
ENOUGH_OPENINGS = 2000
LONGEST_OPENING = 8
TRIES_FOR_A_NEW_OPENING = 200
FIRST_MOVE_NODES = 60_000  # for all of them together
POINTS = {"p1win": 1.0, "draw": 0.5, "p2win": 0.0}  # the first player's


@dataclass
class Played:
    moves: list[str]  # from the start
    state: State  # after them
    random_first_move: bool = True
    lost_in_opening: bool = False  # the bot's first search proved a win for one side

    def play(self, move: str) -> None:
        self.moves.append(move)
        self.state = self.state.play(move)


def _random_game(
    game: Game, moves: int, generator: random.Random, after: Sequence[str] = ()
) -> Played:
    played = Played([], game.initial_state(), random_first_move=not after)
    for move in after:
        played.play(move)
    while len(played.moves) < len(after) + moves and played.state.result == "none":
        played.play(generator.choice(played.state.legal_moves()))
    return played


def opening_length(game: Game) -> int:
    """Even, so that both sides make as many random moves. At most a quarter of a short game."""
    generator = random.Random(0)
    games = [_random_game(game, 4 * LONGEST_OPENING, generator) for _ in range(20)]
    longest = statistics.mean(len(each.moves) for each in games) / 4
    choices = len(game.initial_state().legal_moves())
    needed = math.log(ENOUGH_OPENINGS, max(choices, 2))
    return max(2, min(2 * math.ceil(needed / 2), 2 * int(longest / 2)))


def _openings(game: Game, length: int, seed: int, best: str) -> Iterator[Played]:
    """Each leads to a new position, since the bot would only repeat its game from an old one.

    The last random move can be punished and earlier ones seldom are, so each side makes it in turn:
    in every second game, the random moves follow the `best` first move.
    """
    generator, seen, failures = random.Random(seed), set[State](), 0
    while failures < TRIES_FOR_A_NEW_OPENING:
        opening = _random_game(game, length, generator, [best] * (len(seen) % 2))
        if opening.state.result != "none" or opening.state in seen:
            failures += 1
            continue
        seen.add(opening.state)
        failures = 0
        yield opening


def _finish(games: Sequence[Played], bot: Bot, nodes: int, threads: int) -> None:
    game = games[0].state.game
    policy = native_policy("bot", bot, game, (nodes, None, None), threads)
    while live := [each for each in games if each.state.result == "none"]:
        if len(live[0].moves) > LONGEST_GAME:
            raise RuntimeError(f"a game reached {LONGEST_GAME} actions; give it a turn limit")
        actions = policy(b"".join(each.state._raw for each in live), np.zeros(len(live), np.uint64))
        for each, action in zip(live, actions.tolist(), strict=True):
            each.play(each.state.move(action))


def play_itself(
    game: Game, bot: Bot, nodes: int, length: int, seed: int, threads: int, seconds: float
) -> tuple[list[Played], bool]:
    """The games, and whether the openings ran out.

    Every game that is begun is finished, or short games would count for too much.
    """
    openings = _openings(game, length, seed, bot.choose(game.initial_state(), nodes=nodes, seed=0))
    games, count, start = list[Played](), 2 * threads, time.monotonic()
    while count > 0:
        if not (batch := list(itertools.islice(openings, count))):
            # A game that two moves decide has no opening to vary.
            games = games or [Played([], game.initial_state())]
            _finish(games, bot, nodes, threads)
            return games, True
        for each in batch:
            proof = bot.analyze(each.state, nodes=nodes, seed=0).proof
            each.lost_in_opening = proof is not None and proof.result != "draw"
        _finish(batch, bot, nodes, threads)
        games += batch
        spent = time.monotonic() - start
        room = int(len(games) * (seconds - spent) / spent)
        count = min(room, len(games), max(MOST_AT_ONCE, 2 * threads), MOST_GAMES - len(games))
    return games, False


def first_moves(game: Game, bot: Bot) -> dict[str, float]:
    """The first player's score that the bot expects after each, the best first."""
    start = game.initial_state()
    moves = start.legal_moves()

    def expected(state: State) -> float:
        if state.result != "none":
            return POINTS[state.result]
        value = bot.analyze(state, nodes=max(1, FIRST_MOVE_NODES // len(moves)), seed=0).value
        assert value is not None
        return value.draw / 2 + (value.loss if state.player else value.win)

    scores = {move: expected(start.play(move)) for move in moves}
    return dict(sorted(scores.items(), key=lambda item: item[1], reverse=start.player == 0))
