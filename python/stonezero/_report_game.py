"""A report's sample game. Radio buttons step through it, so the page needs no script."""

import html

from stonezero import _drawing
from stonezero._bot import Bot
from stonezero._game import State

NODES = 400
MAX_MOVES = 400


def _frame(group: str, ply: int, state: State, move: str, score: float, words: str) -> str:
    """`score` is the first player's, from -1 to 1. With no `move`, this is the last frame."""
    button = '<label class="button {}" for="{}-{}">{}</label>'
    buttons = button.format("back", group, ply - 1, "&larr; Back") if ply > 0 else ""
    buttons += button.format("next", group, ply + 1, "Next &rarr;") if move else ""
    return (
        f'<input type="radio" name="{group}" id="{group}-{ply}" aria-label="After {ply} moves" '
        f'style="--score:{50 + 50 * score:.0f}%"{" checked" * (ply == 0)}>'
        f'<div class="frame">{state.svg()}<div><div class="buttons">{buttons}</div>'
        f"<p><b>After {ply} move{'s' * (ply != 1)}</b></p><p>{html.escape(words)}</p>"
        f"<p><code>{html.escape(str(state))}</code></p></div></div>"
    )


def sample_game(bot: Bot, group: str) -> str:
    """The bot against itself from the start. `group` must differ for each game on a page."""
    assert bot.game is not None
    state, frames = bot.game.initial_state(), list[str]()
    while state.result == "none" and len(frames) < MAX_MOVES:
        analysis = bot.analyze(state, nodes=NODES)
        assert analysis.value is not None
        win, draw, loss = analysis.value.win, analysis.value.draw, analysis.value.loss
        words = (
            f"{bot.game._native.players[state.player]} plays {analysis.best_move}, and expects to "
            f"win {win:.0%}, draw {draw:.0%} and lose {loss:.0%}."
        )
        score = (win - loss) * (1 - 2 * state.player)
        frames.append(_frame(group, len(frames), state, analysis.best_move, score, words))
        state = state.play(analysis.best_move)
    ending = "The rest is left out." if state.result == "none" else f"{_drawing.status(state)}."
    score = {"p1win": 1, "p2win": -1}.get(state.result, 0)
    frames.append(_frame(group, len(frames), state, "", score, ending))
    return (
        f'<p class="caption">The newest net against itself, at {NODES} simulations a move. Each '
        f"bar is a move, and its height is {bot.game._native.players[0]}'s expected score. Click "
        f'one, then step with the arrow keys.</p><div class="game">{"".join(frames)}</div>'
    )
