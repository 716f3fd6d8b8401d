"""A flag or key takes effect, or the command says why it does not."""

import json
import shlex
import shutil

import pytest

SETTINGS = "net=mlp:16 selfplay.games=8 selfplay.simulations=2 rating.games=0 baseline.games=0"
TRAIN = ["train", "--out=run", *(f"--set={setting}" for setting in SETTINGS.split())]
needs_trainer = pytest.mark.skipif(not shutil.which("stonezero-train"), reason="no trainer")


@pytest.mark.parametrize(
    ("line", "flag"),
    [
        ("analyze stones --bot alphabeta@nodes=5 --nodes 9", "--nodes"),
        ("arena stones random@level=1 random@nodes=5 --movetime 9 --games 2", "--movetime"),
        ("play stones --bot alphabeta@nodes=5 --level 2", "--level"),
        ("analyze stones --bot alphabeta@nodes=5@nodes=9", "@nodes=9 has no effect"),
        ("arena stones random alphabeta@nodes=5 --nodes 9 --games 2", "--nodes"),
        ("perft stones 1 --rule end=at-once --rule end=on-turn", "end=at-once has no effect"),
    ],
)
def test_a_flag_that_is_overruled_is_named(cli, line, flag):
    assert flag in cli.run(*shlex.split(line)).stderr


def test_a_budget_that_one_bot_uses_draws_no_warning(cli):
    assert cli.run("arena", "stones", "alphabeta", "random", "--nodes=5").stderr == ""


@pytest.mark.parametrize("line", ["serve --port 1 --port 2", "report a --out b.html --out c.html"])
def test_a_flag_that_takes_one_value_is_refused_twice(cli, line):
    assert "only once" in cli.refusal(*line.split())


@needs_trainer
@pytest.mark.parametrize(
    ("flags", "keys", "warning"),
    [
        ("--set=minutes=9 --iterations=1", "", "--set: minutes has no effect, since iterations"),
        ("", "minutes: 9", "mine.yaml:3: minutes has no effect"),
        ("--set=seed=2 --seed=3", "", "--set: seed has no effect, since --seed"),
        ("--set=seed=2 --set=seed=3", "", "seed has no effect, since it is given again"),
        ("", "cluster: {staleness: 3}", "there is no --cluster"),
        ("--set=baseline.movetime=3", "", "baseline.games is 0"),
        ("", "selfplay: {draw_margin: 0.5}", "neither player leads"),
        ("", "selfplay: {setup_share: 1, opening_moves: 2}", "opening_moves has no effect"),
        ("--set=selfplay.positions_share=0.5", "", "there are no start positions"),
        ("", "learner.reuse: 1\nlearner: {reuse: 3}", "mine.yaml:4 sets it too"),
        ("--iterations=1", "minutes: 9\nbaseline: {movetime: 3}", None),
    ],
)
def test_a_key_that_another_leaves_idle_is_named(cli, tmp_path, flags, keys, warning):
    (tmp_path / "mine.yaml").write_text(f"game: stones\niterations: 1\n{keys}\n")
    error = cli.run(*TRAIN, "mine.yaml", *flags.split()).stderr
    assert warning in error if warning else error == ""


@needs_trainer
def test_set_minutes_wins_over_a_files_iterations(cli, tmp_path):
    (tmp_path / "mine.yaml").write_text("game: connect-four\niterations: 1\n")
    cli(*TRAIN, "mine.yaml", "--set=minutes=0.02")
    assert "\niterations: 0\n" in (tmp_path / "run/config.yaml").read_text()


@needs_trainer
def test_a_run_resumes_with_the_sizes_that_its_cores_gave_it(cli, tmp_path):
    config = tmp_path / "mine.yaml"
    cli(*TRAIN, "stones", "--iterations=1", "--set=learner.batch_size=64")
    resume = ["train", "mine.yaml", "--out=run", "--resume", "--iterations=2"]
    config.write_text("game: stones\nlearner: {batch_size: 16}")
    assert "learner.batch_size is 16" in cli.refusal(*resume)
    config.write_text("game: stones\nsized_for_cores: 1\nlearner: {batch_size: 24}")
    assert "learner.batch_size is 24" in cli.refusal(*resume)
    config.write_text("game: stones\nsized_for_cores: 1\nlearner: {batch_size: 16}")
    cli(*resume)
    stored = (tmp_path / "run/config.yaml").read_text()
    assert "batch_size: 64" in stored
    assert "sized_for_cores" not in stored


@needs_trainer
def test_a_resume_says_what_it_cannot_change(cli, tmp_path, root):
    model, other = (root / "tests/data/formats/v1/stones.safetensors", root / "models")
    cli(*TRAIN, "stones", "--iterations=1", "--from", model)
    resume = ["train", "--out=run", "--resume"]
    error = cli.refusal(*resume, "stones", "--from", other / "stones.safetensors")
    assert "--from: the run to resume did not start from" in error
    assert "its starting model's" in cli.run(*resume, "stones", "--set=net=mlp:200").stderr

    (tmp_path / "mine.yaml").write_text("game: stones\niterations: 7\n")
    assert "--iterations changes that" in cli.run(*resume, "mine.yaml").stderr
    assert json.loads((tmp_path / "run/metrics.jsonl").read_text())["iteration"] == 1
