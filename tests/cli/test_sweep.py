"""What a report says of several runs."""

import shutil

import pytest
import stonezero
from stonezero._report import page, plots, sweep
from stonezero._report.run import read_logs
from stonezero._report.trend import trend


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
