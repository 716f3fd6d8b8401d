"""The render modes that all the environments share."""

from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from stonezero import _checks
from stonezero._game import State

RenderMode: TypeAlias = Literal["ansi", "rgb_array", "human"] | None
Frame: TypeAlias = str | NDArray[np.uint8] | None

MODES = ("ansi", "rgb_array", "human")
FPS = 2


def checked_mode(mode: object) -> str | None:
    return _checks.choice("render_mode", mode, [None, *MODES])


def render(state: State, mode: str | None) -> Frame:
    if mode == "human":
        print(state.ansi(), flush=True)
    elif mode is not None:
        return state.ansi() if mode == "ansi" else state.rgb_array()
    return None
