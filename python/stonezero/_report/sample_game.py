"""A report's sample game."""

from typing import NamedTuple

from stonezero import _drawing
from stonezero._bot import Bot
from stonezero._game import State

NODES = 400
MAX_MOVES = 400


class Frame(NamedTuple):
    state: State
    score: float  # the first player's, from -1 to 1
    words: str


class SampleGame(NamedTuple):
    first_player: str
    nodes: int
    frames: list[Frame]


def sample_game(bot: Bot) -> SampleGame:
    """The bot against itself from the start."""
    assert bot.game is not None
    players = bot.game._native.players
    state, frames = bot.game.initial_state(), list[Frame]()
    while state.result == "none" and len(frames) < MAX_MOVES:
        analysis = bot.analyze(state, nodes=NODES)
        assert analysis.value is not None
        win, draw, loss = analysis.value.win, analysis.value.draw, analysis.value.loss
        words = (
            f"{players[state.player]} plays {analysis.best_move}, and expects to "
            f"win {win:.0%}, draw {draw:.0%} and lose {loss:.0%}."
        )
        frames.append(Frame(state, (win - loss) * (1 - 2 * state.player), words))
        state = state.play(analysis.best_move)
    ending = "The rest is left out." if state.result == "none" else f"{_drawing.status(state)}."
    frames.append(Frame(state, {"p1win": 1, "p2win": -1}.get(state.result, 0), ending))
    return SampleGame(players[0], NODES, frames)
