"""A report's sample game."""

import random
from typing import NamedTuple

from stonezero._analysis import Analysis
from stonezero._bot import Bot
from stonezero._drawing import caption, svg
from stonezero._drawing.picture import picture
from stonezero._game import State

NODES = 400
MAX_MOVES = 400


class Frame(NamedTuple):
    state: State
    score: float  # the first player's, from 0 to 1
    words: str


class SampleGame(NamedTuple):
    first_player: str
    nodes: int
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
    return state, f"Chance gave {', '.join(came)}. " if came else ""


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
    if state.result == "none":
        frames.append(Frame(state, frames[-1].score, f"{rolls}The rest is left out."))
    else:
        frames.append(Frame(state, state.payoffs()[0], rolls + _ending(state)))
    if len(players) == 1:
        low, high = (each(0, *(frame.score for frame in frames)) for each in (min, max))
        frames = [each._replace(score=(each.score - low) / (high - low or 1)) for each in frames]
    return SampleGame(players[0], NODES, frames)
