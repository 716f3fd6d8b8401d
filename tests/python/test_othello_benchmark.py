import subprocess
import sys

import numpy as np
import pytest
from stonezero import Game

# Black must take the corner h1 or a8. Either is an error in one of the two lines.
BOARD = "X" * 6 + "O-" + "X" * 40 + "O" + "X" * 7 + "-" + "X" * 7
POSITIONS = f"{BOARD} X; H1:+2; A8:+0; --:-127;\n{BOARD} X; H1:-2; A8:+0;\n"


@pytest.fixture
def score(root, tmp_path, stored):
    """Runs the script with a net of zeros."""
    game = Game(root / "examples/games/othello.cpp")
    inputs = len(game.initial_state().features())
    sizes = {"hidden.0": ((inputs, 8), 8), "policy": ((game.num_actions, 8), game.num_actions)}
    tensors = {}
    for layer, (weight, bias) in (sizes | {"value": ((3, 8), 3)}).items():
        tensors[f"{layer}.weight"] = np.zeros(weight, np.float32)
        tensors[f"{layer}.bias"] = np.zeros(bias, np.float32)
    metadata = {"format": "stonezero-model", "format_version": "1", "feature_version": "1"}
    metadata |= {
        "game": "othello",
        "rules": "",
        "game_fingerprint": game.fingerprint,
        "net": "mlp:8",
    }
    stored.write(tmp_path / "zeros.safetensors", metadata, tensors)
    command = [sys.executable, root / "benchmarks/othello.py", tmp_path, "--games=0"]
    command += ["--bot", tmp_path / "zeros.safetensors"]
    return lambda: subprocess.run(command, capture_output=True, text=True, timeout=60)


def test_a_move_with_a_worse_result_is_an_error(score, tmp_path):
    (tmp_path / "two.obf").write_text(POSITIONS, "utf-8-sig", newline="\r\n")
    done = score()
    assert (done.returncode, "two: 1 of 2" in done.stdout) == (1, True)


def test_scores_for_other_moves_are_refused(score, tmp_path):
    (tmp_path / "bad.obf").write_text(POSITIONS + f"{BOARD} X; H1:+2;\n")
    done = score()
    assert (done.returncode, "bad.obf, line 3: its scores" in done.stderr) == (2, True)
