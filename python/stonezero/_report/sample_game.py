"""A report's sample game."""

from typing import NamedTuple

from stonezero._bot import Bot
from stonezero._drawing import caption, svg
from stonezero._drawing.picture import picture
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


def sample_game(bot: Bot) -> SampleGame:
    """The bot against itself from the start."""
    assert bot.game is not None
    players = bot.game._native.players
    state, frames = bot.game.initial_state(), list[Frame]()
    while state.result == "none" and len(frames) < MAX_MOVES:
        analysis = bot.analyze(state, nodes=NODES)
        assert analysis.score is not None
        outlook = f"scores it {analysis.score:+.2f}"
        if chances := analysis.value:
            outlook = (
                f"expects to win {chances.win:.0%}, draw {chances.draw:.0%} "
                f"and lose {chances.loss:.0%}"
            )
        words = f"{players[state.player]} plays {analysis.best_move}, and {outlook}."
        frames.append(Frame(state, analysis.score * (1 - 2 * state.player), words))
        state = state.play(analysis.best_move)
    ending = "The rest is left out." if state.result == "none" else _ending(state)
    frames.append(Frame(state, {"p1win": 1, "p2win": -1}.get(state.result, 0), ending))
    return SampleGame(players[0], NODES, frames)
