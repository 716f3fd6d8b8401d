import shutil

import numpy as np
import onnx
import onnxruntime
import pytest
from stonezero import Bot, Game

needs_libtorch = pytest.mark.skipif(
    not shutil.which("stonezero-train"), reason="built without LibTorch"
)


def check_export(cli, source, states):
    assert "Wrote my bot.ONNX" in cli("export", source, "--out", "my bot.ONNX")
    path = cli.folder / "my bot.ONNX"
    onnx.checker.check_model(path.read_bytes(), full_check=True)
    session = onnxruntime.InferenceSession(path)
    metadata = session.get_modelmeta().custom_metadata_map
    assert metadata["game"] == states[0].game.name
    for batch in (states[:1], states):
        expected = Bot.load(source).evaluate(batch)
        features = np.stack([state.features() for state in batch])
        logits, chances = session.run(["logits", "chances"], {"features": features})
        legal = np.isfinite(expected.logits)
        assert np.allclose(logits[legal], expected.logits[legal], atol=1e-4, rtol=1e-5)
        assert np.allclose(chances, expected.chances, atol=1e-4)
    return metadata


def test_a_shipped_bot_answers_the_same_under_onnx_runtime(cli, root, game, random_states):
    check_export(cli, root / f"models/{game}.safetensors", random_states(game, 1000))


def train_briefly(cli, game, net, rate=0.1):
    settings = f"""net={net} selfplay.games=4 selfplay.simulations=4 rating.games=0
        baseline.games=0 learner.batch_size=16 learner.learning_rate={rate} learner.reuse=2"""
    cli("train", game, "--iterations=2", "--out=run", *(f"--set={s}" for s in settings.split()))
    return cli.folder / "run"


@needs_libtorch
def test_so_does_a_residual_net(cli, game, random_states):
    check_export(cli, train_briefly(cli, game, "resnet:2x16"), random_states(game, 200))


@needs_libtorch
def test_so_does_a_cell_net(cli, game, random_states):
    check_export(cli, train_briefly(cli, game, "cell:2x32"), random_states(game, 200))


@needs_libtorch
def test_so_does_a_net_with_patterns(cli, game, random_states):
    run = train_briefly(cli, game, "mlp:16-8+pairs+lines8")
    check_export(cli, run, random_states(game, 200))


@needs_libtorch
@pytest.mark.parametrize("net", ["mlp:16x3", "mlp:16-8+pairs8+lines", "resnet:1x16", "cell:2x32"])
def test_so_does_a_game_files_net(cli, root, net, random_states):
    file = root / "tests/data/games/assorted.cpp"
    metadata = check_export(cli, train_briefly(cli, file, net), random_states(file, 50))
    assert metadata["game_fingerprint"] == Game(file).fingerprint


@needs_libtorch
@pytest.mark.parametrize(
    ("name", "net", "output"),
    [
        ("2048", "mlp:16+lines8", "payoff"),
        ("2048", "resnet:1x16", "payoff"),
        ("ludo", "mlp:16", "shares"),
        ("pig", "mlp:16", "chances"),
    ],
)
def test_so_does_a_game_with_dice_and_any_seats(cli, name, net, output, random_states):
    run, states = train_briefly(cli, name, net, rate=0.001), random_states(name, 100)
    cli("export", run, "--out=bot.onnx")
    onnx.checker.check_model((cli.folder / "bot.onnx").read_bytes(), full_check=True)
    session = onnxruntime.InferenceSession(cli.folder / "bot.onnx")
    assert [each.name for each in session.get_outputs()] == ["logits", output]
    logits, values = session.run(None, {"features": np.stack([s.features() for s in states])})
    expected = Bot.load(run).evaluate(states)
    legal = np.isfinite(expected.logits)
    assert 0 < legal.any(axis=1).sum() < len(states)  # some are before the dice
    assert np.allclose(logits[legal], expected.logits[legal], atol=1e-4, rtol=1e-5)
    native = expected.value[:, None] if output == "payoff" else getattr(expected, output)
    assert np.ptp(native, axis=0).min() > 0
    assert np.allclose(values, native, atol=1e-4, rtol=1e-3)


def test_a_failed_export_leaves_the_old_file(cli, root):
    (cli.folder / "bot.onnx").write_text("old")
    (cli.folder / "bad.safetensors").write_text("no model")
    assert "bad.safetensors" in cli.refusal("export", "bad.safetensors", "--out", "bot.onnx")
    assert (cli.folder / "bot.onnx").read_text() == "old"
    done = cli.run(
        "export", root / "models/stones.safetensors", "--out", "bot.onnx/a.onnx", status=1
    )
    assert "bot.onnx/a.onnx" in done.stderr


def test_a_finished_game_has_no_features():
    with pytest.raises(ValueError, match="the game is over"):
        Game("connect-four").state("7/7/7/7/OOO4/XXXX3 o").features()
