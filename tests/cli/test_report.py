import json
import re
import shutil
import sys
from html.parser import HTMLParser

import pytest
import stonezero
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
    start = ["train", "connect-four", *SMALL, "--out=run"]
    cli(*start, "--iterations=2", "--from", root / "models/connect-four.safetensors")
    assert "where alphabeta has 0" in cli(*start, "--iterations=4", "--resume")

    ratings = json.loads((run / "ratings.json").read_text())
    elos = {each["name"]: each["elo"] for each in ratings["anchors"] + ratings["checkpoints"]}
    assert elos["random"] < elos["alphabeta"] == 0
    assert elos["iteration 4"] > elos["random"] + 400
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


def test_a_report_is_one_page_that_needs_nothing_else(cli, run):
    assert cli("report", "run") == "Wrote run/report.html\n"
    page = Page(run / "report.html")
    for title in PLOTS:
        assert "stroke: #0072b2" in page.plot(title), title
    assert "fill: #0072b2; fill-opacity" in page.plot("Elo")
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
    assert "script" not in {tag for tag, _ in page.tags}


def test_a_broken_run_is_shown_as_far_as_it_goes(cli, run):
    text = (run / "metrics.jsonl").read_text()
    (run / "metrics.jsonl").write_text(text.replace("\n", "\r\n") + text[:30], "utf-16")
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


def test_report_says_when_python_lacks_the_package(cli, tmp_path):
    cli.path = shutil.copy(cli.path, tmp_path)
    done = cli.run("report", ".", status=1, env={"STONEZERO_INTERPRETER": sys.executable})
    assert "needs the Python package" in done.stderr
