"""Training on a game file, and from start positions."""

import json
import os
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest
from stonezero import Shard

DATA = Path(__file__).resolve().parents[1] / "data"
TINY, FICKLE = DATA / "games/tiny.cpp", DATA / "games/fickle.cpp"
HEX = DATA.parents[1] / "examples/games/hex.cpp"
SETTINGS = "net=mlp:16 selfplay.games=16 selfplay.simulations=4 learner.batch_size=32 threads=2"
SMALL = [f"--set={setting}" for setting in SETTINGS.split()]
UNRATED = [*SMALL, "--set=rating.games=0", "--set=baseline.games=0"]

pytestmark = pytest.mark.skipif(
    not shutil.which("stonezero-train"), reason="built without LibTorch"
)


def edited(name, old, new):
    """A changed tiny.cpp, in a place that lasts, so that its build stays in the cache."""
    path = Path(os.environ["STONEZERO_CACHE_DIR"]) / "test-sources" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    assert old in TINY.read_text()
    path.write_text(TINY.read_text().replace(old, new))
    return path


def play_as_told(cli, output):
    done = cli.run(*shlex.split(output.splitlines()[-1])[1:])
    assert done.stderr == ""
    return done.stdout


@pytest.fixture
def sample(tmp_path):
    return shutil.copytree(DATA / "formats/game-file/run", tmp_path / "runs/tiny-1")


def test_a_file_trains_against_mcts_and_says_how_to_play_it(cli, tmp_path):
    quick = ["--set=rating.games=2", "--set=baseline.games=2", "--set=baseline.movetime=1"]
    done = cli.run("train", HEX, "--rule=size=3", "--iterations=1", *SMALL, *quick)
    assert (done.stderr, "Against mcts at 1 ms a move, 2 games" in done.stdout) == ("", True)
    assert "Legal moves: a1 a2 a3 b1 b2 b3 c1 c2 c3\n" in play_as_told(cli, done.stdout)
    ratings = json.loads((tmp_path / "runs/hex-1/ratings.json").read_text())
    assert (ratings["anchors"][0]["name"], ratings["mcts_nodes"]) == ("mcts", 1024)
    assert "mcts" in {match["opponent"] for match in ratings["matches"]}

    # The folder alone is enough while its game's build is in the cache.
    text = cli("train", "runs/hex-1", "--resume", "--iterations=2", "--device=libtorch-cpu")
    assert "Resuming after iteration 1" in text
    assert "c3\n" in play_as_told(cli, text)


def test_a_stored_run_asks_for_its_file_and_never_compiles(cli, tmp_path, sample):
    empty = {"env": os.environ | {"STONEZERO_CACHE_DIR": str(tmp_path / "cache")}}
    assert "--game FILE" in cli.run("train", sample, "--resume", status=2, **empty).stderr
    config = sample / "config.yaml"
    clean = config.read_text()
    config.write_text(clean.replace("game: tiny", f"game: {TINY}"))
    assert "never compiles" in cli.run("train", config, status=2, **empty).stderr
    assert not list(tmp_path.glob("cache/**/*.so"))

    config.write_text(clean)
    assert "holds the game hex" in cli.refusal("train", sample, "--resume", "--game", HEX)
    done = cli.run("train", sample, "--resume", "--game", TINY, "--iterations=3")
    assert ("Resuming after iteration 2" in done.stdout, done.stderr) == (True, "")


def test_an_edited_comment_resumes_and_an_edited_rule_starts_afresh(cli, sample):
    commented = edited("commented.cpp", "// Tic-tac-toe.", "// Noughts and crosses.")
    done = cli.run("train", commented, "--resume", "--iterations=3")
    assert ("Resuming after iteration 2" in done.stdout, done.stderr) == (True, "")

    misere = edited("misere.cpp", "win_for(stone.owner())", "win_for(other(stone.owner()))")
    error = cli.refusal("train", misere, "--resume")
    assert "have been edited" in error
    assert "--from runs/tiny-1" in error
    done = cli.run("train", misere, "--from=runs/tiny-1", "--iterations=1", *UNRATED)
    assert "into runs/tiny-2" in done.stdout
    assert "edited" in done.stderr


def test_a_mistake_is_found_before_a_folder_is_made(cli, tmp_path):
    no_draw = edited("no_draw.cpp", "Result::kDraw", "Result::kNone")
    assert "no move" in cli.refusal("train", no_draw)
    assert not list(tmp_path.iterdir())


def test_a_games_error_on_another_thread_ends_the_run(cli):
    failing = {"env": os.environ | {"FICKLE_FAILS_ON_THREADS": "1"}}
    error = cli.run("train", FICKLE, *UNRATED, "--iterations=100000", status=1, **failing).stderr
    assert "not on this thread" in error
    assert "--resume" in error


def test_start_positions_are_kept_with_the_run(cli, tmp_path):
    starts = ["8/8/B7/8/8/7W/8/8 w", "8/8/8/1B6/8/8/6W1/8 b"]
    (tmp_path / "configs").mkdir()
    file = tmp_path / "configs/endings.txt"
    file.write_text("\ufeff" + "\r\n\r\n".join(starts), encoding="utf-8")
    (tmp_path / "configs/mine.yaml").write_text("game: stones\nselfplay: {positions: endings.txt}")
    flags = [*UNRATED, "--set=selfplay.positions_share=0.5", "--iterations=3"]
    cli("train", "configs/mine.yaml", *flags, "--out=whole")
    shard = Shard.load(tmp_path / "whole")
    firsts = shard.states(np.unique(shard.arrays().game_index, return_index=True)[1])
    assert 16 < sum(str(state) in starts for state in firsts) < 48  # of 64

    # It loses its last iteration, its file and its place.
    moved = shutil.copytree(tmp_path / "whole", tmp_path / "moved")
    expected = (moved / "model.safetensors").read_bytes()
    shutil.rmtree(tmp_path / "whole")
    file.unlink()
    (moved / "checkpoints/0000000003.safetensors").unlink()
    last_shard = (moved / "shards/0000000003.safetensors").read_bytes()
    (moved / "shards/0000000003.safetensors").unlink()
    done = cli.run("train", "stones", "--resume", "--out=moved", "--positions", file)
    assert "keeps its own copy" in done.stderr
    assert (moved / "model.safetensors").read_bytes() == expected
    assert (moved / "shards/0000000003.safetensors").read_bytes() == last_shard


def test_the_sample_run_with_patterns_and_a_growing_window_goes_on(cli, tmp_path):
    run = shutil.copytree(DATA / "formats/patterns", tmp_path / "run")
    done = cli.run("train", run, "--game", TINY, "--resume", "--iterations=3")
    assert ("after iteration 2" in done.stdout, done.stderr) == (True, "")
    assert len((run / "metrics.jsonl").read_text().splitlines()) == 3
