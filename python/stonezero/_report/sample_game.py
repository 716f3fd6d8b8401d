"""A report's sample game."""

import random
from typing import NamedTuple

import numpy as np

from stonezero._analysis import Analysis
from stonezero._bot import Bot
from stonezero._drawing import caption, svg
from stonezero._drawing.picture import picture
from stonezero._game import State
from stonezero._shard import Samples, Shard

NODES = 400
MAX_MOVES = 400


class Frame(NamedTuple):
    state: State
    score: float  # the first player's, from 0 to 1
    words: str


class SampleGame(NamedTuple):
    first_player: str
    nodes: int | None  # None for a game of self-play
    frames: list[Frame]

    def pictures(self, prefix: str) -> tuple[dict[str, str], list[str]]:
        """The empty boards' SVG elements by their ids, and each frame's SVG, which uses those.

        A large board, repeated in every frame, would add megabytes to the page.
        """
        ids: dict[str, str] = {}
        documents = []
        for frame in self.frames:
            drawn = picture(frame.state.game._native, frame.state._raw)
            board = ids.setdefault(svg.elements(drawn.background), f"{prefix}-board{len(ids)}")
            documents.append(svg.document(drawn, board))
        return {name: elements for elements, name in ids.items()}, documents


def _ending(state: State) -> str:
    native = state.game._native
    return f"{caption.status(native, state._raw)}. {native.view(state._raw)['ending']}".rstrip()


def _outlook(analysis: Analysis, state: State) -> str:
    if analysis.payoffs and len(analysis.payoffs) == 1:
        (payoff,) = analysis.payoffs
        return f"expects a score of {payoff:,.{0 if abs(payoff) >= 100 else 2}f}"
    if analysis.payoffs and len(analysis.payoffs) > 2:
        return f"expects {analysis.payoffs[state.player]:.0%} of the win"
    if chances := analysis.value:
        return (
            f"expects to win {chances.win:.0%}, draw {chances.draw:.0%} and lose {chances.loss:.0%}"
        )
    return f"scores it {analysis.score:+.2f}"


def _first_players_payoff(analysis: Analysis, state: State) -> float:
    if analysis.payoffs:
        return analysis.payoffs[0]
    assert analysis.score is not None
    return (1 + analysis.score * (1 - 2 * state.player)) / 2


def _rolled(state: State, dice: random.Random) -> tuple[State, str]:
    """The state once no outcome is due, and a sentence on those that came."""
    came = []
    while chances := state.chances():
        outcomes, weights = zip(*chances, strict=True)
        came += dice.choices(outcomes, weights)
        state = state.play(came[-1])
    return state, _chance_gave(came)


def _chance_gave(outcomes: list[str]) -> str:
    return f"Chance gave {', '.join(outcomes)}. " if outcomes else ""


def _completed(frames: list[Frame], state: State, rolls: str, nodes: int | None) -> SampleGame:
    """With a last frame for `state`, and a solo game's scores scaled."""
    if state.result == "none":
        frames.append(Frame(state, frames[-1].score, f"{rolls}The rest is left out."))
    else:
        frames.append(Frame(state, state.payoffs()[0], rolls + _ending(state)))
    if state.game.num_players == 1:
        low, high = (each(0, *(frame.score for frame in frames)) for each in (min, max))
        frames = [each._replace(score=(each.score - low) / (high - low or 1)) for each in frames]
    return SampleGame(state.game._native.players[0], nodes, frames)


def sample_game(bot: Bot) -> SampleGame:
    """The bot against itself from the start."""
    assert bot.game is not None
    players, dice, frames = bot.game._native.players, random.Random(0), list[Frame]()
    state, rolls = _rolled(bot.game.initial_state(), dice)
    while state.result == "none" and len(frames) < MAX_MOVES:
        analysis = bot.analyze(state, nodes=NODES)
        outlook = _outlook(analysis, state)
        words = f"{rolls}{players[state.player]} plays {analysis.best_move}, and {outlook}."
        frames.append(Frame(state, _first_players_payoff(analysis, state), words))
        state, rolls = _rolled(state.play(analysis.best_move), dice)
    return _completed(frames, state, rolls, NODES)


def _first_players_target(samples: Samples, row: int, state: State) -> float:
    seats, value = state.game.num_players, float(samples.value[row])
    if seats == 1:
        return state.payoffs()[0] + value
    if seats > 2:
        return float(samples.shares[row, -state.player])
    return (1 + value * (1 - 2 * state.player)) / 2


def shard_game(shard: Shard) -> SampleGame | None:
    """Its first game, which needs no net. None if no player moved in that."""
    rows = np.arange(min(len(shard), 4 * MAX_MOVES))  # outcomes have rows too
    samples = shard.arrays(rows)
    states = shard.states(rows[samples.game_index == 0])
    players, frames, came = shard.game._native.players, list[Frame](), list[str]()
    for row, state in enumerate(states):
        end = state
        if len(frames) == MAX_MOVES:
            break
        if chances := state.chances():  # a shard gives no outcome, but the next position shows it
            leads = (each for each, _ in chances if [state.play(each)] == states[row + 1 : row + 2])
            came += list(leads)[:1]
            continue
        action = int(samples.action[row])
        words = f"{_chance_gave(came)}{players[state.player]} plays {state.move(action)}."
        frames.append(Frame(state, _first_players_target(samples, row, state), words))
        end, came = state.play(action), []
    return _completed(frames, end, _chance_gave(came), None) if frames else None
