import os
import random
import signal
import threading
import time
from contextlib import contextmanager

import pytest
import stonezero


@pytest.fixture
def env_id(game):
    names = {"stones": "Stones", "fal-dachai": "FalDachai", "connect-four": "ConnectFour"}
    return f"stonezero/{names[game]}-v0"


@pytest.fixture
def random_states():
    """Unfinished positions along seeded random games."""

    def make(game, count):
        generator = random.Random(1)
        state = start = stonezero.Game(game).initial_state()
        states = []
        while len(states) < count:
            state = state.play(generator.choice(state.legal_moves()))
            if state.result != "none":
                state = start
            elif generator.random() < 0.3:
                states.append(state)
        return states

    return make


@pytest.fixture
def interrupted():
    """Presses Ctrl-C during the block, which would otherwise run for hours."""

    @contextmanager
    def block():
        previous = signal.signal(signal.SIGINT, signal.default_int_handler)
        timer = threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT))
        start = time.monotonic()
        timer.start()
        try:
            with pytest.raises(KeyboardInterrupt):
                yield
        finally:
            timer.cancel()
            signal.signal(signal.SIGINT, previous)
        assert time.monotonic() - start < 30

    return block
