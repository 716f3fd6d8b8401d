import json
import os
import random
import re
import resource
import shlex
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager

import numpy as np
import pytest
from tensorboard.backend.event_processing import event_accumulator, plugin_event_accumulator

SETTINGS = """net=mlp:16 selfplay.games=48 selfplay.simulations=8 learner.window=2500
    rating.games=2 baseline.games=0"""
SMALL = [f"--set={setting}" for setting in SETTINGS.split()]

pytestmark = pytest.mark.skipif(
    not shutil.which("stonezero-train"), reason="built without LibTorch"
)


def lines(folder):
    path = folder / "metrics.jsonl"
    return path.read_text().split("\n")[:-1] if path.exists() else []


def iterations(folder):
    return [json.loads(line)["iteration"] for line in lines(folder)]


def model(folder):
    return (folder / "model.safetensors").read_bytes()


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*.*")}


def train(iterations, out="run"):
    return ["train", "stones", *SMALL, f"--iterations={iterations}", f"--out={out}"]


@contextmanager
def running(cli, arguments, until):
    with subprocess.Popen(
        [cli.path, *arguments], cwd=cli.folder, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            limit = time.monotonic() + 60
            while not until() and process.poll() is None:
                assert time.monotonic() < limit
                time.sleep(0.001)
            yield process
        finally:
            process.kill()


@pytest.fixture
def run(tmp_path):
    return tmp_path / "run"


def test_kills_at_any_moment_change_nothing(cli, tmp_path, run):
    cli(*train(50, "whole"))
    generator, kills = random.Random(1), 0
    for more in (0, 0, 1, 1, 1, 1, 1, 1):  # each start saves its first iteration at once
        before = lines(run)
        wanted = len(before) + more
        command = [*train(50), "--resume"]
        with running(
            cli, command, lambda n=wanted: run.exists() and len(lines(run)) >= n
        ) as process:
            time.sleep(generator.uniform(0, 0.03))
            kills += process.poll() is None
        assert lines(run)[: len(before)] == before
    before = lines(run)
    assert cli.run(*train(50), "--resume").stderr == ""
    assert kills >= 4
    assert model(run) == model(tmp_path / "whole")
    assert iterations(run) == list(range(1, 51))
    assert lines(run)[: len(before)] == before
    assert not list(run.rglob("*.tmp"))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_the_command_printed_after_a_signal_finishes_the_run(cli, tmp_path, run, number):
    cli(*train(60, "whole"))
    with running(cli, train(60), lambda: lines(run)) as process:
        process.send_signal(number)
        text = process.communicate(timeout=60)[0].splitlines()
    assert process.returncode == 0
    assert "Resuming after" in cli(*shlex.split(text[text.index("Go on with it:") + 1])[1:])
    assert model(run) == model(tmp_path / "whole")


@pytest.mark.parametrize("lost", [1, 30, "line"])
def test_what_follows_a_checkpoint_is_made_again_from_it(cli, run, lost):
    cli(*train(3))
    text, bot = (run / "metrics.jsonl").read_text(), model(run)
    cut = len(lines(run)[-1]) + 1 if lost == "line" else lost
    (run / "metrics.jsonl").write_text(text[:-cut])
    (run / "model.safetensors").unlink()
    assert "That is its whole length" in cli("train", "run", "--resume")
    assert ((run / "metrics.jsonl").read_text(), model(run)) == (text, bot)


def test_lines_that_cannot_be_read_are_never_deleted(cli, run):
    cli(*train(2))
    text = (run / "metrics.jsonl").read_text() + "my note\n"
    (run / "metrics.jsonl").write_text(text)
    cli(*train(3), "--resume")
    assert (run / "metrics.jsonl").read_text().startswith(text + '{"iteration":3,')


@pytest.mark.parametrize("name", ["checkpoints/0000000005", "shards/0000000005"])
def test_a_damaged_checkpoint_falls_back_to_the_one_before(cli, run, name):
    cli(*train(4))
    cli(*train(5), "--resume")
    bot, before = model(run), lines(run)
    path = run / f"{name}.safetensors"
    path.write_bytes(path.read_bytes()[:-1] + b"!")
    done = cli.run("train", "run", "--resume")
    assert f"{name}.safetensors: the file is damaged" in done.stderr
    assert "going back to iteration 4" in done.stderr
    assert (iterations(run), lines(run)[:4]) == ([1, 2, 3, 4, 5], before[:4])
    assert model(run) == bot
    assert (run / "model-kept-1.safetensors").read_bytes() == bot

    scalars = event_accumulator.EventAccumulator(str(run)).Reload().Scalars("loss/policy")
    tensors = plugin_event_accumulator.EventAccumulator(
        str(run), tensor_size_guidance={"scalars": 0}
    )
    for points in (scalars, tensors.Reload().Tensors("loss/policy")):
        assert [point.step for point in points] == [1, 2, 3, 4, 5]


@pytest.mark.parametrize("fate", ["deleted", "damaged"])
def test_the_checkpoint_before_may_be_many_iterations_older(cli, run, fate):
    cli(*train(12))
    bot = model(run)
    older, newest = sorted((run / "checkpoints").iterdir())
    newest.unlink() if fate == "deleted" else newest.write_bytes(b"")
    assert (
        f"Resuming after iteration {int(older.stem)}" in cli.run("train", "run", "--resume").stdout
    )
    assert (model(run), iterations(run)) == (bot, list(range(1, 13)))
    assert (run / "model-kept-1.safetensors").read_bytes() == bot


def test_a_kill_between_a_checkpoint_and_its_model_loses_nothing(cli, root, run):
    shutil.copytree(root / "tests/data/formats/skipped-checkpoints", run)
    assert iterations(run) == [1]
    done = cli.run("train", "run", "--resume")
    assert ("after iteration 4" in done.stdout, done.stderr) == (True, "")
    assert iterations(run) == [1, 2, 3, 4]


def test_an_auto_net_is_picked_once(cli, run):
    (cli.folder / "mine.yaml").write_text("game: stones\nnet: auto\n")
    start = ["train", "mine.yaml", *SMALL[1:]]
    cli(*start, "--out=run", "--iterations=1")
    assert "net: mlp:256-64\n" in (run / "config.yaml").read_text()
    longer = [*start, "--out=run", "--resume", "--minutes=600"]  # a new run would get a larger net
    with running(cli, longer, until=lambda: len(lines(run)) > 1):
        assert "net: mlp:256-64\n" in (run / "config.yaml").read_text()
    assert cli.run(*start, "--out=next", "--iterations=1", "--from=run").stderr == ""


def test_a_run_goes_on_without_its_shards_or_ratings(cli, run):
    cli(*train(3))
    shutil.rmtree(run / "shards")
    (run / "ratings.json").write_text("{")
    done = cli.run(*train(5), "--resume")
    assert "what is left of its replay window" in done.stderr
    assert "the ratings begin again" in done.stderr
    assert iterations(run) == [1, 2, 3, 4, 5]


@pytest.mark.parametrize(
    ("file", "key"), [("ratings.json", "wins"), ("history.json", "first_iteration")]
)
def test_a_count_that_no_integer_holds_is_damage(cli, run, file, key):
    cli(*train(2))
    text = re.sub(rf'"{key}": ?\d+', f'"{key}": 1e300', (run / file).read_text())
    (run / file).write_text(text)
    assert f"{file} cannot be read" in cli.run(*train(3), "--resume").stderr
    assert (run / f"{file}.unread").read_text() == text


@pytest.mark.parametrize("fate", ["deleted", "damaged"])
def test_a_run_with_no_checkpoint_left_is_not_overwritten(cli, run, fate):
    cli(*train(2))
    for path in (run / "checkpoints").iterdir():
        path.unlink() if fate == "deleted" else path.write_bytes(b"")
    before = contents(run)
    assert "--from" in cli.refusal(*train(4), "--resume")
    assert contents(run) == before


@pytest.mark.parametrize("case", ["cleared", "swapped", "old checkpoints"])
def test_a_model_that_no_checkpoint_continues_is_never_replaced(cli, tmp_path, run, case):
    cli(*train(1))
    shutil.copytree(run, tmp_path / "early")
    cli(*train(4), "--resume")
    if case == "swapped":
        shutil.copy(tmp_path / "early/model.safetensors", run)
    else:
        shutil.rmtree(run / "checkpoints")
    if case == "cleared":
        (run / "metrics.jsonl").write_text("")
    if case == "old checkpoints":
        for name in ("checkpoints", "shards"):
            shutil.copytree(tmp_path / "early" / name, run / name, dirs_exist_ok=True)
    before = contents(run)
    assert "--from" in cli.refusal(*train(5), "--resume")
    assert contents(run) == before


def test_a_finished_run_is_extended_with_its_own_settings(cli, tmp_path):
    for _ in range(2):
        cli("train", "stones", *SMALL, "--iterations=2", "--seed=7", "--rule=end=at-once")
    first, second = (tmp_path / f"runs/stones-{number}" for number in (1, 2))
    cli("train", "STONES", "--resume", "--iterations=4", "--set=learner.reuse=1")
    assert (iterations(first), iterations(second)) == ([1, 2], [1, 2, 3, 4])
    for setting in ("seed: 7", "end: at-once", "games: 48", "reuse: 1", "iterations: 4"):
        assert setting in (second / "config.yaml").read_text()

    cli("train", first / "config.yaml", "--resume", "--minutes=0.03")
    rows = [json.loads(line) for line in lines(first)]
    assert [row["iteration"] for row in rows] == list(range(1, len(rows) + 1))
    assert [row["seconds"] for row in rows] == sorted(row["seconds"] for row in rows)
    cli("train", first, "--resume", f"--iterations={len(rows) + 2}")
    assert len(lines(first)) == len(rows) + 2


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("connect-four", "game is connect-four, and the run to resume has stones"),
        ("stones --seed 2", "--seed: seed is 2, and the run to resume has 1"),
        ("stones --set net=mlp:32", "--set: net is mlp:32, and the run to resume has mlp:16"),
        ("stones --rule end=at-once", "--rule: rules.end is at-once"),
        ("mine.yaml", "mine.yaml:3: learner.window is 7, and the run to resume has 2500"),
        ("other.yaml", "other.yaml:1: game is fal-dachai"),
    ],
)
def test_a_config_that_does_not_fit_names_the_key(cli, tmp_path, root, run, line, cause):
    cli(*train(1), "--set=rating.games=0")
    (tmp_path / "mine.yaml").write_text("game: stones\nlearner:\n  window: 7\n")
    (tmp_path / "other.yaml").write_text("game: fal-dachai\n")
    before = contents(run)
    assert cause in cli.refusal("train", *line.split(), "--resume", "--out=run")
    assert contents(run) == before


def test_an_edited_config_must_still_fit_the_checkpoint(cli, run):
    cli(*train(1))
    config = run / "config.yaml"
    config.write_text(config.read_text().replace("mlp:16", "mlp:32"))
    assert "net is mlp:32, and the checkpoint" in cli.refusal("train", "run", "--resume")


def test_two_runs_cannot_share_a_folder(cli, run):
    with running(cli, train(10**6), lambda: lines(run)):
        assert "another run is using" in cli.refusal(*train(10**6), "--resume")
        assert "already holds" in cli.refusal(*train(1))
    assert "add --resume" in cli.refusal("train", "run")


@pytest.mark.parametrize("streams", [[1], [0, 1, 2]])
def test_closed_streams_corrupt_nothing(cli, tmp_path, run, streams):
    warned = ["--set=cluster.staleness=2", "--verbose"]
    cli.run(*train(3), *warned, preexec_fn=lambda: [os.close(each) for each in streams])
    assert iterations(run) == [1, 2, 3]
    assert (run / "lock").read_bytes() == b""
    match = ["arena", "stones", "random", "random", "--games=4", "--save=games"]
    cli.run(*match, status=1, preexec_fn=lambda: [os.close(each) for each in streams])
    assert len([json.loads(line) for line in (tmp_path / "games").read_text().splitlines()]) == 4


def test_a_suspension_is_not_counted_in_a_runs_time(cli, run):
    started = time.monotonic()
    with running(cli, train(10**6), lambda: lines(run)) as process:
        process.send_signal(signal.SIGSTOP)
        time.sleep(1.5)
        done = len(lines(run))
        process.send_signal(signal.SIGCONT)
        while len(lines(run)) < done + 3:
            assert process.poll() is None
            time.sleep(0.01)
    assert json.loads(lines(run)[-1])["seconds"] < time.monotonic() - started - 1.4


def test_the_closing_elo_is_the_last_checkpoints_or_none(cli, run):
    def closing_lines(margin_games):
        ratings = json.loads((run / "ratings.json").read_text())
        ratings["checkpoints"] = [{"iteration": 2, "seconds": 1}]
        match = {"player": "iteration 2", "opponent": "alphabeta", "wins": 1, "draws": 0}
        ratings["matches"] = [match | {"losses": 3, "score": 0.25, "sample_size": margin_games}]
        (run / "ratings.json").write_text(json.dumps(ratings))
        return cli("train", "run", "--resume")

    cli(*train(2))
    assert "Elo" not in closing_lines(1)
    assert "Elo -191 +/- 25 in quick games" in closing_lines(1000)
    longer = cli("train", "run", "--resume", "--iterations=3", "--set=rating.games=0")
    assert "Elo" not in longer.split("Trained for")[1]  # a line of progress shows the older rating


def test_a_failed_write_ends_the_run_with_its_checkpoint_intact(cli, tmp_path, run):
    cli(*train(60, "whole"))
    with running(cli, train(60), lambda: lines(run)):
        pass
    done = len(lines(run))

    def nearly_full():  # a model fits, and a checkpoint does not
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(model(run)) + 1000,) * 2)

    error = cli.run(*train(60), "--resume", status=1, preexec_fn=nearly_full).stderr
    assert "cannot be written: File too large" in error
    assert f"The checkpoint of iteration {len(lines(run))} in run is intact" in error
    assert len(lines(run)) >= done
    assert not list(run.rglob("*.tmp"))
    cli(*train(60), "--resume")
    assert model(run) == model(tmp_path / "whole")


def test_a_diverged_run_goes_on_at_a_lower_rate(cli, run):
    cli(*train(3))
    bot = model(run)
    wild = ["--set=learner.learning_rate=1000", "--set=learner.weight_decay=1000"]
    error = cli.run(*train(50), "--resume", *wild, "--set=learner.reuse=50", status=1).stderr
    assert "training diverged" in error
    assert "iteration 3 in run is intact" in error
    assert model(run) == bot
    cli(*train(5), "--resume", "--set=learner.learning_rate=1e-3", "--set=learner.weight_decay=0")
    assert iterations(run) == [1, 2, 3, 4, 5]


def test_a_net_that_collapses_is_not_saved(cli, run):
    command = ["train", "connect-four", *SMALL, "--set=net=mlp:16-16", "--out=run"]
    done = cli.run(*command, "--iterations=50", "--set=learner.learning_rate=2", status=1)
    assert "the net has collapsed" in done.stderr


def test_a_ruined_net_is_not_saved_though_it_is_finite(cli, run):
    cli(*train(2))
    bot = model(run)
    error = cli.run(*train(12), "--resume", "--set=learner.learning_rate=100", status=1).stderr
    assert "far worse than chance" in error
    assert (model(run), iterations(run)) == (bot, [1, 2])


def test_a_resume_goes_back_from_checkpoints_that_had_diverged(cli, stored, run):
    def ruin(number):
        path = run / f"checkpoints/{number:010}.safetensors"
        metadata, tensors = stored.read(path)
        stored.write(path, metadata, {name: 300 * values for name, values in tensors.items()})

    cli(*train(2))
    cli(*train(3), "--resume")
    ruin(3)
    error = cli.run("train", "run", "--resume").stderr
    assert "0003.safetensors: had diverged" in error
    assert "going back to iteration 2" in error
    ruin(2)
    ruin(3)
    assert "no sound checkpoint" in cli.refusal("train", "run", "--resume")


def test_a_failed_self_play_thread_ends_the_run(cli, root, stored, tmp_path):
    metadata, tensors = stored.read(root / "tests/data/formats/v1/stones.safetensors")
    huge = {name: np.full_like(values, 1e30) for name, values in tensors.items()}
    stored.write(tmp_path / "huge.safetensors", metadata, huge)
    arguments = [*train(3), "--from=huge.safetensors", "--set=rating.games=0", "--threads=3"]
    assert "outputs overflow" in cli.run(*arguments, status=1).stderr


def test_a_new_run_starts_from_a_model(cli, root, stored, tmp_path, run):
    source = shutil.copy(root / "models/stones.safetensors", tmp_path / "source.safetensors")
    frozen = [*train(1), "--from=source.safetensors", "--set=learner.learning_rate=1e-9"]
    assert "the net is the starting model's" in cli.run(*frozen).stderr
    for name, values in stored.read(source)[1].items():
        assert np.allclose(stored.read(run / "model.safetensors")[1][name], values, atol=1e-6)
    source.unlink()
    cli(*train(2), "--from=source.safetensors", "--resume")
    assert iterations(run) == [1, 2]
    assert "plays stones, not fal-dachai" in cli.refusal("train", "fal-dachai", "--from=run")


def test_disk_and_memory_are_flat_once_the_window_is_full(cli, run):
    quick = ("games=256", "simulations=1", "cache_mb=1")
    settings = [
        *(f"selfplay.{each}" for each in quick),
        "learner.reuse=0.1",
        "learner.window=15000",
    ]
    cli(*train(80), "--threads=1", *(f"--set={setting}" for setting in settings))
    memory = [json.loads(line)["peak_memory_mb"] for line in lines(run)]
    assert memory[-1] - memory[20] < 10  # the samples alone of those iterations take over 100 MB
    counts = [len(list((run / name).iterdir())) for name in ("checkpoints", "shards")]
    assert counts[0] == 2
    assert counts[1] <= 6
    assert len(list(run.glob("rated/*"))) <= 4


def test_a_run_folder_of_version_1_resumes(cli, root, run):
    shutil.copytree(root / "tests/data/formats/v1/run", run)
    before, ratings = lines(run), json.loads((run / "ratings.json").read_text())
    done = cli.run("train", "run", "--resume", "--iterations=3")
    assert ("Resuming after iteration 2" in done.stdout, done.stderr) == (True, "")
    assert (lines(run)[:2], iterations(run)) == (before, [1, 2, 3])
    matches = json.loads((run / "ratings.json").read_text())["matches"]
    assert matches[: len(ratings["matches"])] == ratings["matches"]


def test_a_version_1_residual_run_resumes(cli, root, run):
    shutil.copytree(root / "tests/data/formats/v1/resnet-run", run)
    cli("train", "run", "--resume", "--iterations=3")
    assert iterations(run) == [1, 2, 3]
