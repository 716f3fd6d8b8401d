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
