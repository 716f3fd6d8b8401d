"""Chances are those of the real rules, however training scored its draws."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import onnxruntime
import pytest
from stonezero import Bot, Game, Shard

DATA = Path(__file__).resolve().parents[1] / "data"
CENTRE = DATA / "games/centre.cpp"
OLD = DATA / "formats/v1/fal-dachai.safetensors"
SETTINGS = """net=mlp:32-16 selfplay.games=256 selfplay.simulations=16 learner.batch_size=64
    rating.games=0 baseline.games=0 threads=1"""
TRAIN = ["train", CENTRE, *(f"--set={each}" for each in SETTINGS.split())]

needs_trainer = pytest.mark.skipif(not shutil.which("stonezero-train"), reason="no trainer")


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    run = tmp_path_factory.mktemp("chances") / "run"
    subprocess.run(["stonezero", *TRAIN, "--iterations=10", "--out", run], check=True)
    return run


def onnx_outputs(cli, model, state):
    cli("export", model, "--out", "bot.onnx")
    session = onnxruntime.InferenceSession(cli.folder / "bot.onnx")
    outputs = session.run(None, {"features": state.features()[None]})
    return {each.name: rows[0] for each, rows in zip(session.get_outputs(), outputs, strict=True)}


@needs_trainer
def test_a_lead_in_a_drawn_game_is_no_chance_of_a_win(cli, trained):
    bot, start = Bot.load(trained), Game(CENTRE).initial_state()
    analysis, answers = bot.analyze(start, nodes=30), bot.evaluate([start])
    assert (analysis.best_move, analysis.proof) == ("b2", None)
    assert min(analysis.score, analysis.moves[0].score, answers.value[0]) > 0.6
    assert min(each.value.draw for each in (analysis, *analysis.moves)) > 0.99
    assert answers.chances[0, 1] > 0.99
    outputs = onnx_outputs(cli, trained, start)
    assert np.allclose(outputs["chances"], answers.chances[0], atol=1e-4)
    assert outputs["value"] @ [1, 0, -1] == pytest.approx(answers.value[0], abs=1e-4)
    assert "draws 100%" in cli("analyze", CENTRE, "--bot", trained, "--nodes=5")


@needs_trainer
def test_a_run_is_calibrated_once_even_if_it_was_killed_just_before(cli, trained, stored):
    run = shutil.copytree(trained, cli.folder / "run")
    path = max((run / "checkpoints").iterdir())
    metadata, tensors = stored.read(path)
    model = (run / "model.safetensors").read_bytes()
    cli("train", run, "--resume")
    assert (run / "model.safetensors").read_bytes() == model

    del metadata["calibrated"]
    tensors["chances.weight"] *= 0
    tensors["chances.bias"] *= 0
    stored.write(path, metadata, tensors)
    cli("train", run, "--resume")
    start = Game(CENTRE).initial_state()
    assert Bot.load(run).evaluate([start]).chances[0, 1] > 0.4  # it was a third
    assert stored.read(path)[0]["calibrated"] == "1"


def test_a_model_without_chances_shows_its_score_alone(cli):
    start = Game("fal-dachai").initial_state()
    said = cli("analyze", "fal-dachai", "--bot", OLD, "--nodes=20")
    assert "Red has a score of " in said
    assert "draw" not in said
    analysis = Bot.load(OLD).analyze(start, nodes=20)
    assert {each.value for each in (analysis, *analysis.moves)} == {None}
    assert analysis.score == analysis.moves[0].score
    assert Bot.load(OLD).evaluate([start]).chances is None
    assert list(onnx_outputs(cli, OLD, start)) == ["logits", "value"]


@needs_trainer
def test_a_run_from_such_a_model_learns_them(cli):
    settings = ["selfplay.games=4", "selfplay.simulations=4", "rating.games=0", "baseline.games=0"]
    train = ["train", "fal-dachai", "--from", OLD, "--iterations=1", "--out=run"]
    cli(*train, *(f"--set={each}" for each in settings))
    assert "draws" in cli("analyze", "fal-dachai", "--bot=run", "--nodes=20")


def test_without_margins_the_score_is_the_lead_in_chances():
    analysis = Bot.shipped("stones").analyze(Game("stones").initial_state(), nodes=50)
    assert analysis.score == pytest.approx(analysis.value.win - analysis.value.loss, abs=1e-6)


@needs_trainer
def test_the_sample_of_version_2_opens_and_resumes(cli):
    start = Game(CENTRE).initial_state()
    run = shutil.copytree(DATA / "formats/chances", cli.folder / "run")
    answers = Bot.load(run).evaluate([start])
    recorded = np.loadtxt(run / "answers.txt")
    assert np.allclose([answers.value[0], *answers.chances[0]], recorded, atol=1e-4)
    assert not Shard.load(min((run / "shards").iterdir())).arrays().outcome.any()
    assert cli.run("train", CENTRE, "--resume", "--out=run", "--iterations=3").stderr == ""


@needs_trainer
def test_a_draw_that_is_edited_into_a_win_stops_a_resume(cli, trained, stored):
    run = shutil.copytree(trained, cli.folder / "run")
    path = max((run / "shards").iterdir())
    metadata, tensors = stored.read(path)
    tensors["result"][0] = 1
    stored.write(path, metadata, tensors)
    (cli.folder / "centre.cpp").write_text(CENTRE.read_text().replace("0.8F :", "0.80F :"))
    resume = ["train", "centre.cpp", "--resume", "--out=run", "--iterations=11"]
    assert "has another result" in cli.refusal(*resume)
