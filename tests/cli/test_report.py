import codecs
import json
import pickle
import re
import shutil
import sys
from html.parser import HTMLParser
from pathlib import Path

import pytest
import stonezero
from stonezero._report import page as report_page
from stonezero._report import plots as report_plots
from stonezero._report.run import read_run
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

SMALL = ["--set=selfplay.games=128", "--set=net=mlp:32", "--set=baseline.games=0"]
PLOTS = ["Elo", "Policy loss", "Value loss", "Value calibration", "Speed", "Game length"]
PLOTS += ["Later Elo", "Draw rate", "First-player advantage", "Memory"]

needs_trainer = pytest.mark.skipif(not shutil.which("stonezero-train"), reason="no trainer")


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.source, self.tags, self.text = path.read_text(), [], []
        self.feed(self.source)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text.append(data)

    def plot(self, title):
        return re.search(rf'aria-label="{title}".*?</svg>', self.source, re.DOTALL)[0]


@pytest.fixture
def run(root, tmp_path):
    return shutil.copytree(root / "tests/data/formats/v1/run", tmp_path / "run")


@needs_trainer
def test_ratings_and_tensorboard_follow_a_resumed_run(cli, tmp_path, root):
    run = tmp_path / "run"
    # So few games that their number ends each match, and not the clock.
    start = ["train", "connect-four", *SMALL, "--out=run", "--set=rating.games=10"]
    cli(*start, "--iterations=2", "--from", root / "models/connect-four.safetensors")
    closing = cli(*start, "--iterations=4", "--resume")

    ratings = json.loads((run / "ratings.json").read_text())
    elos = {each["name"]: each["elo"] for each in ratings["anchors"] + ratings["checkpoints"]}
    assert elos["random"] < elos["alphabeta"] == 0
    assert elos["iteration 4"] > elos["random"] + 400
    assert f"Elo {elos['iteration 4']:+.0f} +/- " in closing
    opponents = {each["opponent"] for each in ratings["matches"]}
    assert {"random", "alphabeta", "iteration 2"} <= opponents

    events = EventAccumulator(str(run)).Reload()
    metrics = [json.loads(line) for line in (run / "metrics.jsonl").read_text().splitlines()]
    for tag, key in [("loss/policy", "policy_loss"), ("selfplay/draw_rate", "draw_rate")]:
        assert [point.step for point in events.Scalars(tag)] == [1, 2, 3, 4]
        values = [point.value for point in events.Scalars(tag)]
        assert values == pytest.approx([line[key] for line in metrics])
    last = events.Scalars("rating/elo")[-1]
    assert (last.step, last.value) == (4, pytest.approx(elos["iteration 4"]))


@needs_trainer
@pytest.mark.parametrize(("score", "anchors"), [(0.7, {"alphabeta"}), (0.95, set())])
def test_an_anchor_that_is_far_behind_is_no_longer_played(cli, tmp_path, score, anchors):
    start = ["train", "connect-four", *SMALL, "--out=run", "--set=rating.games=2"]
    cli(*start, "--iterations=1")
    path = tmp_path / "run/ratings.json"
    ratings = json.loads(path.read_text())
    for match in ratings["matches"]:
        match["score"] = {"alphabeta": score, "random": 0.999}.get(match["opponent"], 0.5)
        match["sample_size"] = 10_000
    path.write_text(json.dumps(ratings))

    cli(*start, "--iterations=2", "--resume")
    later = json.loads(path.read_text())["matches"][len(ratings["matches"]) :]
    assert {match["opponent"] for match in later} == {"iteration 0", "iteration 1", *anchors}


def test_a_report_is_one_page_that_needs_nothing_else(cli, run):
    assert cli("report", "run") == "Wrote run/report.html\n"
    page = Page(run / "report.html")
    for title in PLOTS:
        assert "stroke: #0072b2" in page.plot(title), title
    assert "fill: #0072b2; fill-opacity" in page.plot("Elo")
    assert "Zero is alphabeta at 1,000 nodes" in page.source
    ids = [attributes["id"] for _, attributes in page.tags if "id" in attributes]
    assert len(ids) == len(set(ids))
    assert not {"script", "link", "img", "iframe"} & {tag for tag, _ in page.tags}
    for target in re.findall(r'(?:href="|src="|url\()([^")]*)', page.source):
        assert target[0] == "#"
        assert target[1:] in ids


def test_the_sample_game_is_a_whole_legal_game_that_can_be_stepped(cli, run):
    cli("report", "run")
    page = Page(run / "report.html")
    positions = re.findall(r"<code>(.*?)</code>", page.source)
    state = stonezero.Game("stones").initial_state()
    moves = re.findall(r"plays (\w+), and expects", page.source)
    for position, move in zip(positions[:-1], moves, strict=True):
        assert position == str(state)
        state = state.play(move)
    assert (positions[-1], state.result != "none") == (str(state), True)
    buttons = {attributes["id"] for tag, attributes in page.tags if tag == "input"}
    assert {attributes["for"] for tag, attributes in page.tags if tag == "label"} == buttons
    assert len(buttons) == len(positions)


def test_runs_are_overlaid_and_their_names_stay_text(cli, tmp_path, run):
    name = "<script>$x_&é"
    other = shutil.copytree(run, tmp_path / name)
    (other / "config.yaml").write_text("game: stones # </pre><script>")
    (tmp_path / "json.py").write_text("raise SystemExit('a file of the user was imported')")
    cli("report", "run", name, "--out=both.html")
    page = Page(tmp_path / "both.html")
    assert all("#0072b2" in page.plot(title) and "#d55e00" in page.plot(title) for title in PLOTS)
    assert name in page.text
    assert f"Config of {name}" in page.text
    assert "script" not in {tag for tag, _ in page.tags}


def test_a_game_files_run_has_its_plots_even_without_the_file(cli, root, run, stored):
    file = root / "tests/data/games/tiny.cpp"
    stonezero.Game(file)
    _, bot, _ = pickle.loads((root / "tests/data/formats/pickles/game-file-1.pickle").read_bytes())
    (run / "model.safetensors").write_bytes(bot._model.encode())
    metadata, tensors = stored.read(run / "model.safetensors")
    stored.write(run / "model.safetensors", metadata | {"game_fingerprint": "0" * 16}, tensors)
    ratings = (run / "ratings.json").read_text()
    (run / "ratings.json").write_text(ratings.replace("alphabeta", "mcts").replace("1000", "512"))
    (run / "config.yaml").write_text(f"game: {file}\n")

    assert "name the file with --game FILE" in cli.run("report", "run").stderr
    page = Page(run / "report.html")
    assert "no sample game or calibration can be played" in page.source
    assert "Sample game" not in page.text
    assert ">mcts</text>" in page.plot("Elo")
    assert "Zero is mcts at 512 nodes" in page.source
    assert "alphabeta" not in page.source

    assert "edited" in cli.run("report", "run", "--game", file).stderr
    page = Page(run / "report.html")
    assert {"Sample game", "3/3/3 x", "X to move"} < set(page.text)


def test_a_broken_run_is_shown_as_far_as_it_goes(cli, run):
    text = (run / "metrics.jsonl").read_text()
    (run / "metrics.jsonl").write_text(text.replace("\n", "\r\n") + text[:30], "utf-8-sig")
    (run / "ratings.json").write_text("[]")
    (run / "model.safetensors").unlink()
    warnings = cli.run("report", "run").stderr
    page = Page(run / "report.html")
    for note in ("unreadable", "ratings.json cannot be read", "its model cannot play"):
        assert note in warnings
        assert note in page.source
    assert "#0072b2" in page.plot("Policy loss")

    (run / "metrics.jsonl").write_text("")
    assert "finished no iteration" in cli.run("report", "run").stderr


@pytest.fixture
def logs(run):
    """The run with no model, which makes it quick to read."""
    (run / "model.safetensors").unlink()
    return run


@pytest.fixture
def summary(logs, monkeypatch):
    """Makes a report without plots, and gives its table's row and its notes on the logs."""
    monkeypatch.setattr(report_plots, "PLOTS", ())

    def make():
        report_page.command("", str(logs))
        source = (logs / "report.html").read_text()
        cells = re.findall(r"<td[^>]*>(.*?)</td>", source)
        row = dict(zip(re.findall(r"<th>(.*?)</th>", source), cells, strict=True))
        notes = re.findall(r'<p class="note">.*?run: (.*?)</p>', source)
        return row, [note for note in notes if "model cannot play" not in note]

    return make


def metrics_line(iteration, seconds=None):
    fields = {"iteration": iteration, "seconds": seconds or iteration, "total_games": 9 * iteration}
    return json.dumps(fields) + "\n"


def write_ratings(run, *ratings):
    file = json.loads((run / "ratings.json").read_text())
    file["checkpoints"] = [
        {"iteration": iteration, "seconds": iteration, "elo": elo, "margin": margin}
        for iteration, elo, margin in ratings
    ]
    (run / "ratings.json").write_text(json.dumps(file))


@pytest.mark.parametrize(
    ("ratings", "shown"),
    [
        ([(1, 10, 50), (2, 120, 60)], "+120 &plusmn; 60"),
        ([(0, -900, 50), (1, 10, 50)], ""),  # it was stopped before it rated its end
        ([(2, -20, 60), (3, 500, 50)], "-20 &plusmn; 60"),  # it went back a checkpoint
        ([(1, 10, 50), (2, 120, 990)], ""),
        ([(1, 10, 50), (2, 120, None)], ""),
        ([(1, 10, 50), (2, 120, float("inf"))], ""),
        ([(1, 10, 50), (2, float("nan"), 60)], ""),
        ([], ""),
    ],
)
def test_the_closing_elo_is_the_last_checkpoints_or_none(logs, summary, ratings, shown):
    write_ratings(logs, *ratings)
    assert summary()[0]["Elo"] == shown
    assert all(seconds <= 2 for seconds in read_run(logs).ratings[:, 0])


def test_the_last_checkpoint_is_known_from_its_file_or_its_metrics(logs, summary):
    write_ratings(logs, (1, 10, 50))
    (logs / "metrics.jsonl").write_text(metrics_line(1) + metrics_line(2)[:20])
    assert summary()[0]["Elo"] == ""
    shutil.rmtree(logs / "checkpoints")
    assert summary()[0]["Elo"] == "+10 &plusmn; 50"


ONE, TWO, THREE = map(metrics_line, (1, 2, 3))
TORN = "left out what is unreadable in 1 of its metrics&#39; lines, from line {}"
LACKS = "its metrics lack 1 of its iterations, from iteration {}"
REPEATS = "its metrics repeat 1 of its iterations, from iteration 2; the later lines count"


@pytest.mark.parametrize(
    ("text", "kept", "notes"),
    [
        (ONE + TWO + THREE + THREE[:20], [1, 2, 3], [TORN.format(4)]),
        (ONE + TWO[:20] + TWO + THREE, [1, 2, 3], [TORN.format(2)]),
        (ONE + TWO[:20] + THREE, [1, 3], [TORN.format(2), LACKS.format(2)]),
        (ONE + TWO[:20] + "\n" + THREE, [1, 3], [TORN.format(2), LACKS.format(2)]),
        (ONE + TWO[:-1] + THREE[:-1], [1, 2, 3], []),
        (ONE + metrics_line(2, seconds=9)[:-1] + TWO + THREE, [1, 2, 3], [REPEATS]),
        ("\0" * 40 + TWO + THREE, [2, 3], [TORN.format(1), LACKS.format(1)]),
        (ONE + THREE, [1, 3], [LACKS.format(2)]),
    ],
)
def test_torn_metrics_are_counted_truly_and_named(logs, summary, text, kept, notes):
    (logs / "metrics.jsonl").write_text(text)
    row, said = summary()
    assert (row["Iterations"], row["Games"], row["Time"], said) == ("3", "27", "0:03", notes)
    assert list(read_run(logs).column("seconds")) == kept


def test_torn_ratings_are_named(logs, summary):
    write_ratings(logs, (2, 120, 60))
    (logs / "ratings.json").write_text((logs / "ratings.json").read_text()[:-30])
    row, (note,) = summary()
    assert (row["Elo"], note.startswith("ratings.json cannot be read")) == ("", True)


@pytest.mark.parametrize(
    ("mark", "encoding", "stray"),
    [
        (b"", "utf-8", b"\xff"),
        (codecs.BOM_UTF8, "utf-8", b"\xe9"),
    ],
)
def test_files_open_as_editors_save_them(logs, summary, mark, encoding, stray):
    def save(name, *texts):
        pieces = (text.replace("\n", "\r\n").encode(encoding) for text in texts)
        (logs / name).write_bytes(mark + stray.join(pieces))

    write_ratings(logs, (2, 120, 60))
    save("ratings.json", (logs / "ratings.json").read_text())
    save("metrics.jsonl", ONE, "\n" + TWO)
    save("config.yaml", "game: stones # é", "\n")
    row, notes = summary()
    assert (row["Iterations"], row["Elo"], notes) == ("2", "+120 &plusmn; 60", [TORN.format(2)])
    assert "<pre>game: stones # é\ufffd\n" in (logs / "report.html").read_text("utf-8")


def test_report_says_when_python_lacks_the_package(cli, tmp_path):
    (folder := tmp_path / "bin").mkdir()
    shutil.copy(Path(cli.path).with_name("run_command.py"), folder)
    cli.path = shutil.copy(cli.path, folder)
    done = cli.run("report", ".", status=1, env={"STONEZERO_INTERPRETER": sys.executable})
    assert "needs the Python package" in done.stderr


@needs_trainer
def test_a_solo_run_and_one_with_three_seats_have_their_own_plots(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("stonezero._report.sample_game.MAX_MOVES", 12)
    monkeypatch.setattr("stonezero._report.calibration.GAMES", 64)
    monkeypatch.setattr("stonezero._report.sweep.GAMES", 12)
    monkeypatch.setattr("stonezero._report.sweep.ROUND", 12)
    small = {"selfplay.games": 16, "net": "mlp:32", "baseline.games": 0, "rating.games": 0}

    def report(name, rules):
        runs = [
            stonezero.train(
                name,
                rules=rules,
                iterations=2,
                set=small,
                seed=seed,
                threads=1,
                out=tmp_path / f"{name}{seed}",
            )
            for seed in (1, 2)
        ]
        report_page.command(str(tmp_path / "page.html"), *(str(run.folder) for run in runs))
        page = Page(tmp_path / "page.html")
        bars = [each["style"] for tag, each in page.tags if tag == "input"]
        assert all(0 <= int(re.search(r"-?\d+", style)[0]) <= 100 for style in bars)
        assert "at least 12 games each" in page.source
        assert "cannot play" not in page.source
        return runs[0], page.source

    run, solo = report("2048", {})
    assert run.metrics[-1]["mean_payoff"] > 100
    assert re.search(r"Chance gave [a-d][1-4]=[24]\. Player plays \w+, and expects a score", solo)
    assert ("Mean score" in solo, "Draw rate" in solo) == (True, False)
    _, three = report("pig", {"players": 3, "goal": 10})
    assert re.search(r"plays \w+, and expects \d+% of the win", three)
    assert ("Mean score" in three, "with a draw as an equal share" in three) == (False, True)
