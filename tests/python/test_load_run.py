"""Ratings on a schedule, what a run can keep, and a run as plain data."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import stonezero

pytestmark = pytest.mark.skipif(not shutil.which("stonezero-train"), reason="no trainer")

SMALL = {"selfplay.games": 16, "net": "mlp:32", "baseline.games": 0, "learner.window": 50}
KEEPING = SMALL | {"rating": {"every": 2, "games": 30}, "keep": {"models": True, "shards": True}}


@pytest.fixture(scope="module")
def kept(tmp_path_factory):
    out = tmp_path_factory.mktemp("kept") / "run"
    return stonezero.train("connect-four", out=out, set=KEEPING, iterations=11, threads=1)


def test_every_nth_iteration_and_the_last_play_all_their_games(kept):
    assert [row["iteration"] for row in kept.ratings] == [0, 2, 4, 6, 8, 10, 11]
    matches = json.loads((kept.folder / "ratings.json").read_text())["matches"]
    assert {match["wins"] + match["draws"] + match["losses"] for match in matches} == {30}
    assert kept.ratings[0]["games"] == 60


def test_no_clock_cuts_such_a_rating_and_it_takes_none_of_the_runs_time(tmp_path):
    keys = SMALL | {"rating": {"every": 1000000, "games": 400}}
    run = stonezero.train("connect-four", out=tmp_path, set=keys, minutes=0.02, threads=1)
    assert run.ratings[0]["games"] == 800
    assert run.ratings[-1]["iteration"] == len(run.metrics) > 0


def test_the_kept_models_are_those_of_their_iterations(kept, tmp_path):
    assert all(Path(row["model"]).is_file() for row in kept.ratings)
    keys = SMALL | {"rating.games": 0}
    options = {"iterations": 11, "threads": 1, "on_iteration": lambda row: row["iteration"] < 4}
    stopped = stonezero.train("connect-four", out=tmp_path, set=keys, **options)
    earlier = stonezero.load_run(kept.folder, iteration=4)
    states = [kept.bot.game.initial_state()]
    assert (earlier.bot.evaluate(states).logits == stopped.bot.evaluate(states).logits).all()
    assert earlier.elo == kept.ratings[2]["elo"]
    assert len(list((tmp_path / "shards").iterdir())) <= 2
    with pytest.raises(ValueError, match=r"\[0, 2, 4, 6, 8, 10, 11\], and not of 3"):
        stonezero.load_run(kept.folder, iteration=3)


def test_every_shard_is_kept_however_small_the_window(kept):
    shard = stonezero.Shard.load(kept.folder)
    assert shard.num_games == kept.metrics[-1]["total_games"] == 12 * 16
    assert len(shard) == sum(row["positions"] for row in kept.metrics)


def test_a_loaded_run_is_plain_data(kept):
    run = stonezero.load_run(kept.folder)
    plain = [run.metrics, run.ratings, run.config, run.elo, run.elo_margin]
    assert json.loads(json.dumps(plain)) == plain
    assert plain == [kept.metrics, kept.ratings, kept.config, kept.elo, kept.elo_margin]
    assert run.config["selfplay"]["value_range"] == 1e-8
    assert run.config["keep"] == {"models": True, "shards": True}


def test_what_is_no_run_is_refused(kept, tmp_path):
    with pytest.raises(ValueError, match="not a run folder"):
        stonezero.load_run(tmp_path)
    copy = shutil.copytree(kept.folder, tmp_path / "copy")
    (copy / "ratings.json").write_text("{")
    with pytest.raises(ValueError, match=r"ratings\.json: cannot be read"):
        stonezero.load_run(copy)


def test_a_run_starts_from_a_bot_and_the_same_call_resumes_it(kept, tmp_path):
    def go(bot, iterations):
        keys = SMALL | {"rating.games": 2, "keep.models": True}
        options = {"start_from": bot, "iterations": iterations, "resume": True}
        return stonezero.train("connect-four", out=tmp_path, set=keys, **options)

    go(kept.bot, 1)
    run = go(kept.bot, 2)
    assert (
        Path(run.ratings[0]["model"]).read_bytes() == Path(kept.ratings[-1]["model"]).read_bytes()
    )
    assert run.config["start_from"] == str(tmp_path / "start-model.safetensors")
    with pytest.raises(ValueError, match="did not start from"):
        go(run.bot, 3)
    with pytest.raises(ValueError, match="holds no model"):
        go(stonezero.Bot.load("mcts"), 3)


@pytest.mark.parametrize("name", ["v1/run", "v1/resnet-run", "skipped-checkpoints"])
def test_the_released_runs_load(name):
    folder = Path(__file__).resolve().parents[1] / "data/formats" / name
    run = stonezero.load_run(folder)
    assert run.bot.game.name == run.config["game"]
    assert len(run.metrics) == len((folder / "metrics.jsonl").read_text().splitlines())
    assert bool(run.ratings) == (folder / "ratings.json").exists()


def test_a_run_whose_game_file_is_not_built_has_its_figures_and_no_bot(tmp_path):
    data = Path(__file__).resolve().parents[1] / "data"
    code = f"""
import stonezero
for game in (None, {str(data / "games/tiny.cpp")!r}):
    run = stonezero.load_run({str(data / "formats/game-file/run")!r}, game=game)
    print(len(run.metrics), run.bot is None)"""
    empty = os.environ | {"STONEZERO_CACHE_DIR": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", code], env=empty, capture_output=True, text=True)
    assert done.stdout == "2 True\n2 False\n", done.stderr
    assert "the run has no bot" in done.stderr
