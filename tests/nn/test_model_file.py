"""The model file against the reference safetensors library and docs/formats.md."""

import json

import numpy as np
import pytest
from stonezero import Bot, Game


def test_a_model_rewritten_by_the_reference_library_is_the_same_model(
    cli, root, stored, tmp_path, game
):
    shipped = root / "models" / f"{game}.safetensors"
    metadata, tensors = stored.read(shipped)
    assert (metadata["format"], metadata["game"]) == ("stonezero-model", game)
    stored.write(tmp_path / "copy.safetensors", metadata, tensors)
    cli("export", "copy.safetensors", "--out", "back.safetensors")
    cli("export", shipped, "--out", "direct.safetensors")
    back = (tmp_path / "back.safetensors").read_bytes()
    assert back == (tmp_path / "direct.safetensors").read_bytes()
    # Its header may have gained rule options, at their defaults.
    assert back.endswith(b"".join(tensors[name].tobytes() for name in sorted(tensors)))
    now, _ = stored.read(tmp_path / "back.safetensors")
    assert set(now.pop("rules").split()) >= set(metadata.pop("rules").split())
    assert now | {"checksum": ""} == metadata | {"checksum": ""}


@pytest.mark.parametrize(
    ("changes", "extra", "cause"),
    [
        ({"feature_version": "99"}, {}, "feature_version is '99'"),
        ({"game": "shogi"}, {}, "unknown game"),
        ({"net": "mlp:4096x8"}, {}, "no tensor hidden.0.weight"),
        ({}, {"spare": np.zeros(2, np.float32)}, "tensors that its net lacks"),
        ({}, {"value.bias": np.zeros(3, np.float16)}, "not of type F32"),
    ],
)
def test_a_whole_file_that_does_not_fit_is_refused(
    cli, root, stored, tmp_path, changes, extra, cause
):
    metadata, tensors = stored.read(root / "tests/data/formats/v1/stones.safetensors")
    stored.write(tmp_path / "odd.safetensors", metadata | changes, tensors | extra)
    message = cli.refusal("analyze", "stones", "--bot", "odd.safetensors")
    assert "odd.safetensors: " in message
    assert cause in message


def test_a_version_1_run_folder_is_a_bot(cli, root):
    folder = root / "tests/data/formats/v1/run"
    assert cli.json("analyze", "stones", "--bot", folder, "--nodes", 5)["nodes"] == 5


# The answers were recorded with the file. If this fails, a game file's derived features, action
# numbers or fingerprint have changed meaning, and users' models would play nonsense.
@pytest.mark.filterwarnings("error")
def test_a_game_files_model_opens_and_answers_as_it_did(root):
    game = Game(root / "tests/data/games/tiny.cpp")
    sample = root / "tests/data/formats/game-file/tiny.safetensors"
    recorded = {
        "3/OO1/XX1 x": (0.3860, [0.489, -0.7518, 0.3108, -0.8725, 0.2336]),
        "X2/1O1/1X1 o": (-0.2463, [0.2776, 0.263, -0.4309, -0.4185, -0.4236, 0.2763]),
        "OX1/1X1/3 o": (-0.1040, [0.3258, -0.5421, 0.2393, -0.5013, -0.3885, 0.3614]),
    }
    answers = Bot.load(sample).evaluate([game.state(position) for position in recorded])
    assert answers.value == pytest.approx([value for value, _ in recorded.values()], abs=1e-3)
    for logits, (_, legal) in zip(answers.logits, recorded.values(), strict=True):
        assert logits[np.isfinite(logits)] == pytest.approx(legal, abs=1e-3)


# If this fails, patterns are numbered otherwise than when the sample was trained.
def test_a_model_with_patterns_opens_and_answers_as_it_did(root):
    game = Game(root / "tests/data/games/tiny.cpp")
    recorded = {
        "3/OO1/XX1 x": (0.3467, [0.2414, -0.0787, 0.174, 0.0721, -0.06]),
        "X2/1O1/1X1 o": (0.2504, [0.2523, 0.2393, -0.2652, -0.0631, 0.1184, -0.0751]),
    }
    answers = Bot.load(root / "tests/data/formats/patterns").evaluate(map(game.state, recorded))
    assert answers.value == pytest.approx([value for value, _ in recorded.values()], abs=2e-4)
    for logits, (_, legal) in zip(answers.logits, recorded.values(), strict=True):
        assert logits[np.isfinite(logits)] == pytest.approx(legal, abs=2e-4)


def test_a_model_of_an_edited_game_file_plays_and_exports_as_itself(cli, root, stored, tmp_path):
    file = root / "tests/data/games/tiny.cpp"
    metadata, tensors = stored.read(root / "tests/data/formats/game-file/tiny.safetensors")
    assert (metadata["board"], metadata["actions"]) == ("3x3", "9")
    old = metadata | {"game_fingerprint": "0123456789abcdef"}
    stored.write(tmp_path / "old.safetensors", old, tensors)
    done = cli.run("analyze", file, "--bot", "old.safetensors", "--nodes", 5)
    assert done.stderr.count("rules of tiny were edited") == 1
    export = ("export", "old.safetensors", "--out", "copy.safetensors")
    assert "--game FILE" in cli.refusal(*export)
    cli(*export, "--game", file)
    assert (
        stored.read(tmp_path / "copy.safetensors")[0]
        == stored.read(tmp_path / "old.safetensors")[0]
    )


def test_the_sample_of_a_cell_net_answers_as_it_did(root):
    game = Game(root / "tests/data/games/tiny.cpp")
    sample = root / "tests/data/formats/cell"
    recorded = json.loads((sample / "answers.json").read_text())
    answers = Bot.load(sample / "tiny.safetensors").evaluate([game.state(recorded["position"])])
    assert np.allclose(answers.policy[0], recorded["policy"], atol=1e-4)
    assert np.allclose(answers.chances[0], recorded["chances"], atol=1e-4)
