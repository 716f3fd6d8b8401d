"""What a report, and `compare_runs`, say of several runs."""

import itertools
import json
import shutil
from types import SimpleNamespace

import numpy as np
import pytest
import stonezero
from stonezero._report import page, plots, sweep
from stonezero._report.run import read_logs, read_run
from stonezero._report.sample_game import shard_game
from stonezero._report.trend import trend


def uniform(observation, action_mask):
    return np.zeros(action_mask.shape), np.zeros(len(action_mask))


@pytest.fixture
def make_run(root, tmp_path):
    def make(name, config, model=None):
        folder = shutil.copytree(root / "tests/data/formats/v1/run", tmp_path / name)
        (folder / "config.yaml").write_text(config)
        if model:
            shutil.copy(model, folder / "model.safetensors")
        return folder

    return make


def test_seeds_are_grouped_and_the_last_models_share_one_scale(make_run, root, monkeypatch):
    monkeypatch.setattr(sweep, "GAMES", 40)
    monkeypatch.setattr(sweep, "ROUND", 40)
    monkeypatch.setattr(plots, "PLOTS", ())
    monkeypatch.setattr(page, "read_run", lambda folder: runs[folders.index(folder)])
    config = "game: stones\nseed: {}\nlearner:\n  reuse: {}\n"
    folders = [
        make_run("a1", config.format(1, 2)),
        make_run("b", config.format(1, "<i>"), root / "models/stones.safetensors"),
        make_run("a2", config.format(2, 2)),
    ]
    runs = [read_logs(folder) for folder in folders]
    for run, folder in zip(runs, folders, strict=True):
        run.bot = stonezero.Bot.load(folder)
    page.command("", *map(str, folders))

    weak, strong, twin = (run.sweep_rating for run in runs)
    assert strong.elo > weak.elo + 300
    assert abs(weak.elo - twin.elo) < 100
    assert weak.elo + strong.elo + twin.elo == pytest.approx(0, abs=1e-6)
    assert [run.style for run in runs] == [(0, 0), (1, 0), (0, 1)]
    source = (folders[0] / "report.html").read_text()
    assert source.count('<th scope="col">') == 5
    assert '<th scope="col">learner.reuse</th>' in source
    assert '<td rowspan="2">2</td>' in source
    assert '<td rowspan="1">&lt;i&gt;</td>' in source


@pytest.mark.filterwarnings("error")
def test_the_comparison_is_plain_data_that_no_clock_changes(make_run, root, monkeypatch):
    config = "game: stones\nseed: {}\nlearner:\n  reuse: {}\n"
    folders = [
        make_run("a1", config.format(1, 2)),
        make_run("b", config.format(1, 0.5) + "net: x", root / "models/stones.safetensors"),
        make_run("a2", config.format(2, 2), root / "tests/data/formats/v1/stones.safetensors"),
    ]
    (folders[2] / "ratings.json").unlink()
    rows = stonezero.compare_runs(folders, games=30, nodes=4, threads=1)
    assert json.loads(json.dumps(rows, allow_nan=False)) == rows
    keys = ("run", "learner.reuse", "net", "seed", "group", "games")
    assert [[row[key] for key in keys] for row in rows] == [
        [str(folders[0]), 2, None, 1, 0, 32],
        [str(folders[1]), 0.5, "x", 1, 1, 32],
        [str(folders[2]), 2, None, 2, 0, 32],
    ]
    weak, strong, twin = rows
    assert strong["elo"] > weak["elo"] + 300
    assert weak["group_elo"] == twin["group_elo"] == pytest.approx((weak["elo"] + twin["elo"]) / 2)
    assert (twin["own_elo"], twin["improving"]) == (None, "unknown")

    monkeypatch.setattr(sweep.time, "monotonic", itertools.count(0, 1000).__next__)
    results = {at: SimpleNamespace(folder=at, bot=stonezero.Bot.load(at)) for at in folders}
    assert stonezero.compare_runs(results, games=30, nodes=4, threads=2) == rows
    assert stonezero.compare_runs(folders, games=30, nodes=4, seed=1) != rows


@pytest.mark.parametrize(
    ("runs", "message"),
    [("runs/a", "runs must be a list"), ([], "from 1 to 256"), ([3], r"runs\[0\] must be a run")],
)
def test_a_comparison_names_what_is_no_list_of_runs(runs, message):
    with pytest.raises((TypeError, ValueError), match=message):
        stonezero.compare_runs(runs)


@pytest.fixture
def module_run(make_run):
    """A run as a user's torch module leaves it."""

    def make(name, loss):
        folder = make_run(name, "game: stones\nnet: module\nseed: 1\n")
        (folder / "model.safetensors").write_text("another kind of file")
        settings = {"game": "stones", "net": "module", "seed": "1", "loss": loss}
        history = {"format_version": 1, "stages": [{"first_iteration": 1, "settings": settings}]}
        (folder / "history.json").write_text(json.dumps(history))
        ratings = json.loads((folder / "ratings.json").read_text())
        ratings["checkpoints"][-1] |= {"elo": -50, "margin": 20}
        (folder / "ratings.json").write_text(json.dumps(ratings))
        return folder

    return make


def test_a_modules_report_leaves_out_only_what_needs_the_net(module_run, cli):
    folders = [module_run("a", "default"), module_run("b", "my_loss")]
    for named in (folders[:1], folders):
        assert cli.run("report", *named).stderr == ""
        source = (folders[0] / "report.html").read_text()
        assert "trained a torch module" in source
        assert 'class="note"' not in source
        assert ("<h2>Policy loss" in source, "<h2>Value calibration" in source) == (True, False)
        assert source.count("A game of self-play from the newest shard") == len(named)
        assert "<td>stones</td>" in source
    assert '<th scope="col">loss</th>' in source

    max((folders[0] / "shards").iterdir()).write_text("torn")
    assert "its newest shard cannot be read" in read_run(folders[0]).notes[0]


@pytest.mark.filterwarnings("error")
def test_a_modules_run_joins_the_round_robin_with_its_bot(module_run, make_run, root):
    bot = stonezero.Bot.from_evaluator("stones", uniform)
    runs = [
        SimpleNamespace(folder=module_run("a", "default"), bot=bot),
        module_run("b", "my_loss"),
        make_run("c", "game: stones", root / "models/stones.safetensors"),
    ]
    with_bot, without, native = stonezero.compare_runs(runs, games=10, nodes=4)
    assert with_bot["elo"] == pytest.approx(-native["elo"])
    assert with_bot["elo"] < -100
    assert (without["elo"], without["games"], without["own_elo"]) == (None, 0, -50)
    assert [(row["loss"], row["group"]) for row in (with_bot, without, native)] == [
        ("default", 0),
        ("my_loss", 1),
        (None, 2),
    ]


@pytest.mark.parametrize(
    ("name", "rules"), [("hex", {"size": 3}), ("pig", {"players": 3, "goal": 30})]
)
@pytest.mark.parametrize("seed", range(3))
def test_a_shards_sample_game_is_its_first_game(name, rules, seed):
    game = stonezero.Game(name, rules)
    shard = stonezero.self_play(game, uniform, games=2, simulations=4, value_lambda=1, seed=seed)
    frames = shard_game(shard).frames
    state = shard.states([0])[0]
    for frame in frames:
        if "Chance gave" in frame.words:
            state = state.play(frame.words.split()[2].rstrip("."))
        assert frame.state == state
        assert frame.score == pytest.approx(frames[-1].state.payoffs()[0], abs=0.01)
        if state.result == "none":
            state = state.play(frame.words.split()[-1].rstrip("."))


def test_a_run_with_a_damaged_config_is_a_group_of_its_own(make_run):
    runs = [read_logs(make_run(name, text)) for name, text in (("a", "a: ["), ("b", "net: x"))]
    compared = sweep.compare(runs)
    assert (compared.keys, len(compared.groups), compared.games) == ([], 2, 0)


@pytest.mark.parametrize(
    ("late_score", "games", "improving"),
    [(0.7, 400, "yes"), (0.5, 400, "no"), (0.6, 10, "unclear")],
)
def test_a_run_was_still_improving_if_it_surely_gained_in_its_second_half(
    late_score, games, improving
):
    names = [f"iteration {i}" for i in range(5)]
    checkpoints = [{"name": name, "iteration": i, "seconds": i} for i, name in enumerate(names)]
    pairs = [(1, 0, 0.99), (2, 1, 0.9), (3, 2, 0.5), (4, 3, late_score), (4, 2, late_score)]
    matches = [
        {"player": names[a], "opponent": names[b], "score": score, "sample_size": games}
        for a, b, score in pairs
    ]
    ratings = {"checkpoints": checkpoints, "matches": matches}
    assert trend(ratings, 4).improving == improving
    assert trend(ratings, 1) is None


@pytest.mark.skipif(not shutil.which("stonezero-train"), reason="no trainer")
def test_a_run_is_credited_to_the_settings_and_files_that_trained_it(tmp_path, monkeypatch):
    def train(name, iterations, simulations, seed=1, position="7/7/7/7/7/7 x"):
        (tmp_path / "starts").write_text(position)
        small = {"games": 4, "simulations": simulations, "positions": tmp_path / "starts"}
        settings = {"selfplay": small, "net": "mlp:8", "rating.games": 0, "baseline.games": 0}
        how = {"iterations": iterations, "seed": seed, "threads": 1, "resume": True}
        stonezero.train("connect-four", out=tmp_path / name, set=settings, **how)
        return read_logs(tmp_path / name)

    config = train("plain", 3, 4).config
    plain = train("plain", 3, 800)  # it is finished, so this trains nothing
    assert (plain.config, plain.settings["selfplay.simulations"], plain.changes) == (
        config,
        "4",
        [],
    )

    train("changed", 2, 9)
    changed = train("changed", 3, 4)
    assert changed.changes == [
        "iterations 1 to 2: iterations=2, selfplay.simulations=9",
        "iterations 3 to 3: iterations=3, selfplay.simulations=4",
    ]
    twin, elsewhere = train("twin", 3, 4, 2), train("elsewhere", 3, 4, 2, "7/7/7/7/7/3X3 o")
    groups = sweep.compare([plain, changed, twin, elsewhere]).groups
    assert [group.runs for group in groups] == [[plain, twin], [changed], [elsewhere]]
    monkeypatch.setattr(plots, "PLOTS", ())
    page.command("", str(tmp_path / "changed"))
    assert "Iterations 1 to 2: iterations=2" in (tmp_path / "changed/report.html").read_text()


def test_the_sample_of_a_history_opens(make_run, root):
    folder = make_run("run", "")
    shutil.copy(root / "tests/data/formats/history/history.json", folder)
    assert [change.split(": ")[0] for change in read_logs(folder).changes] == [
        "iterations 1 to 1",
        "iterations 2 to 2",
    ]
