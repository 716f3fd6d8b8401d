"""What was stored keeps its game, and edited code is never passed off as unchanged."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

DATA = Path(__file__).resolve().parents[1] / "data"
LADDER = (DATA / "games/ladder.cpp").read_text()
OWN, OTHERS = (f"out.one_of(p.up[index({side})] % 2, 2);" for side in ("p.mover", "other(p.mover)"))
EDITS = {
    "same": ("", ""),
    "spaced": (
        "static constexpr int kTop = 8;",
        "static /* top */ constexpr\r\n  int kTop=8; // ok",
    ),
    "harmless": ("up + 1 : 0", "1 + up : -0 * (up < 99)"),
    "reversed": ("win_for(last)", "win_for(p.mover)"),
    "renamed": ('"Black", "White"', '"Red", "Blue"'),
    "reordered": (f"{OWN}\n    {OTHERS}", f"{OTHERS}\n    {OWN}"),
}
SETTINGS = """net=mlp:16 selfplay.games=16 selfplay.simulations=64 selfplay.root_moves=16
    selfplay.opening_moves=0 rating.games=0 baseline.games=0 threads=1"""
CLIMB = """if True:
    import sys, stonezero
    for file in sys.argv[2:]:
        stonezero.Game(file)
    print(stonezero.Bot.load(sys.argv[1]).game.state("4/4/4/4 b 7 0 9").play("a1").result)"""

pytestmark = pytest.mark.skipif(not shutil.which("stonezero-train"), reason="no trainer")


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """Each edit of the game, all built into a cache of their own after a run of the first."""
    folder = tmp_path_factory.mktemp("editions")
    (folder / "starts.txt").write_text("4/4/4/4 b 7 0 9\n")
    for name, (old, new) in EDITS.items():
        assert old in LADDER
        (folder / f"{name}.cpp").write_text(LADDER.replace(old, new))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CXXFLAGS", "-O0")
        patch.setenv("STONEZERO_CACHE_DIR", str(folder / "cache"))
        train = ["train", "same.cpp", "--out=run", "--iterations=1", "--positions=starts.txt"]
        commands = [[*train, *(f"--set={each}" for each in SETTINGS.split())]]
        commands += [["arena", "same.cpp", "random", "random", "--games=1", "--save=games"]]
        for command in commands + [["perft", f"{name}.cpp", "1"] for name in EDITS]:
            subprocess.run(["stonezero", *command], cwd=folder, check=True, capture_output=True)
        yield folder


@pytest.fixture
def run(files, tmp_path):
    return shutil.copytree(files / "run", tmp_path / "run")


@pytest.fixture
def lost_build(files, run, tmp_path, monkeypatch):
    """The same cache, but for the code that made the run."""
    cache = shutil.copytree(files / "cache", tmp_path / "cache")
    code = json.loads((files / "games").read_text())["game_edition"].split("-")[0]
    (entry,) = cache.glob(f"codes/*/{code}")
    entry.unlink()
    monkeypatch.setenv("STONEZERO_CACHE_DIR", str(cache))


def climb(*arguments):
    return subprocess.run([sys.executable, "-c", CLIMB, *arguments], capture_output=True, text=True)


def test_a_run_keeps_its_rules_whatever_has_been_named_since(files, run):
    done = climb(run, files / "reversed.cpp")
    assert (done.stdout, done.stderr) == ("p1win\n", "")


def test_without_its_build_a_run_asks_which_file_is_its_own(files, run, lost_build):
    assert "several that were built here" in climb(run).stderr
    done = climb(run, files / "reversed.cpp")
    assert (done.stdout, "code of ladder was edited" in done.stderr) == ("p2win\n", True)
    assert climb(run, files / "same.cpp").stderr == ""


def test_comments_and_spacing_change_nothing(cli, files, run):
    assert (
        cli.run("train", files / "spaced.cpp", "--resume", "--out", run, "--iterations=2").stderr
        == ""
    )
    assert cli.run("analyze", files / "spaced.cpp", "--bot", run, "--nodes=1").stderr == ""


def test_edited_code_is_said_and_goes_on_if_the_stored_games_do(cli, files, run):
    harmless = files / "harmless.cpp"
    assert (
        "code of ladder was edited"
        in cli.run("analyze", harmless, "--bot", run, "--nodes=1").stderr
    )
    done = cli.run("train", harmless, "--resume", "--out", run, "--iterations=2")
    assert done.stderr.count("\n") == 1
    assert "its 32 stored games go as they did" in done.stderr
    assert cli.run("train", run, "--resume", "--iterations=3").stderr == ""
    assert cli.run("analyze", harmless, "--bot", run, "--nodes=1").stderr == ""


@pytest.mark.parametrize(
    ("edit", "cause"),
    [("reversed", "has another result"), ("renamed", "the notation"), ("reordered", "inputs")],
)
def test_a_run_does_not_go_on_under_another_game(cli, files, run, edit, cause):
    before = (run / "config.yaml").read_text()
    assert cause in cli.refusal(
        "train", files / f"{edit}.cpp", "--resume", "--out", run, "--iterations=2"
    )
    assert (run / "config.yaml").read_text() == before


def test_a_model_is_refused_by_inputs_in_another_order(cli, files, run):
    assert "order or meaning" in cli.refusal("analyze", files / "reordered.cpp", "--bot", run)
    export = ["export", run, "--game", files / "reordered.cpp", "--format=web", "--out=site"]
    assert "order or meaning" in cli.refusal(*export)
    assert "edited" in cli.run("analyze", files / "renamed.cpp", "--bot", run, "--nodes=1").stderr


def review(cli, files, **how):
    options = ["--record", files / "games", "--ply=0", "--bot=random", "--json"]
    return cli.run("analyze", files / "renamed.cpp", *options, **how)


def test_a_record_opens_in_the_notation_that_it_was_written_in(cli, files):
    start = json.loads((files / "games").read_text())["start"]
    assert json.loads(review(cli, files).stdout)["position"] == start


def test_a_record_is_refused_if_only_another_notation_is_left(cli, files, lost_build):
    assert "the notation of ladder was edited" in review(cli, files, status=2).stderr


def test_a_study_tells_two_files_apart_by_their_code(files):
    from stonezero._balance import variants

    with pytest.warns(UserWarning, match="spaced.cpp is left out"):
        found = variants.variants([str(files / f"{name}.cpp") for name in list(EDITS)[:4]], {}, {})
    assert len({each.folder for each in found}) == 3


def test_the_samples_of_an_edition_open_as_their_own_code(cli):
    sample, file = DATA / "formats/edition", DATA / "games/tiny.cpp"
    options = [
        "--bot",
        sample / "tiny.safetensors",
        "--record",
        sample / "games.jsonl",
        "--nodes=1",
    ]
    assert cli.run("analyze", file, *options).stderr == ""
