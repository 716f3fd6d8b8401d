import json
import shlex
import sys

import pytest
import stonezero


def test_the_shipped_bot_beats_random(cli, root, game):
    model = root / "models" / f"{game}.safetensors"
    report = cli.json("arena", game, model, "random", "--games", 40, "--nodes", 200)
    assert report["wins"] + report["draws"] + report["losses"] == 40
    assert report["score"] >= 0.95


def test_a_round_robin_plays_every_pairing(cli):
    arguments = ["arena", "stones", "random", "alphabeta", "random", "--games", 6, "--nodes", 5000]
    report = cli.json(*arguments)
    assert len(report["matches"]) == 3
    assert report["wins"] + report["draws"] + report["losses"] == 12
    assert report["standings"][1]["wins"] == 12
    assert cli(*arguments).splitlines()[-3].endswith("alphabeta")


def test_our_engine_plays_as_an_outside_one(cli, root, game):
    model = root / "models" / f"{game}.safetensors"
    outside = f"ugi:{shlex.quote(cli.path)} ugi {game}"
    report = cli.json("arena", game, model, outside, "--games", 4, "--nodes", 30)
    assert report["matches"][0]["forfeits"] == 0
    assert report["score"] == 0.5  # the same bot on both sides of each opening


@pytest.mark.parametrize(
    ("on_go", "cause"), [("print('bestmove z9')", "illegal move 'z9'"), ("break", "ended")]
)
def test_a_faulty_engine_forfeits(cli, tmp_path, on_go, cause):
    (tmp_path / "engine.py").write_text(
        "import sys\n"
        "for line in sys.stdin:\n"
        "    print({'ugi': 'ugiok', 'isready': 'readyok'}.get(line.strip(), ''))\n"
        f"    if line.startswith('go'): {on_go}\n"
    )
    engine = f"ugi:{shlex.quote(sys.executable)} -u engine.py"
    done = cli.run("arena", "stones", "random", engine, "--games", 4)
    assert "+4 =0 -0" in done.stdout
    assert cause in done.stderr


def test_a_hung_engine_forfeits_that_game_and_plays_the_next(cli, tmp_path):
    (tmp_path / "engine.sh").write_text(
        f"[ -e hung ] && exec {shlex.quote(cli.path)} ugi stones\n"
        "touch hung; read _; echo ugiok\n"
        'while read -r word; do [ "$word" != isready ] || echo readyok; done\n'
    )
    done = cli.run(
        "arena", "stones", "random", "ugi:sh engine.sh", "--games=2", "--nodes=100", "--save=g"
    )
    assert "+1 =0 -1" in done.stdout
    assert "without saying bestmove" in done.stderr
    assert "took over" in cli.json("analyze", "stones", "--record=g", "--nodes=1")["forfeit"]


def test_sprt_stops_when_it_knows_on_any_threads(cli):
    def sprt(*arguments):
        report = cli.json("arena", "connect-four", *arguments, "--nodes", 200)
        return report["sprt"]["result"], report["wins"] + report["draws"] + report["losses"]

    better = sprt("alphabeta", "random", "--sprt", "-50,50", "--threads", 1)
    assert better == sprt("alphabeta", "random", "--sprt", "-50,50", "--threads", 3)
    assert better[0] == "elo1"
    assert better[1] < 100
    assert sprt("random", "random", "--sprt", "0,100")[0] == "elo0"
    assert sprt("random", "random", "--sprt", "0,1", "--games", 10) == ("undecided", 10)


def test_repeated_games_draw_a_warning(cli, root):
    model = root / "models/stones.safetensors"
    done = cli.run("arena", "stones", model, model, "--games=10", "--nodes=5", "--opening-moves=0")
    assert "only 1 of 10 games differ" in done.stderr


def test_a_variant_is_compared_with_the_default_rules(cli):
    common = ["arena", "fal-dachai", "random", "random", "--games", 20]
    variant, usual = cli.json(*common, "--rule", "turn_limit=4"), cli.json(*common)
    assert (variant["draw_rate"], variant["first_player_score"]) == (1, 0.5)
    assert variant["mean_length"] < 4 < usual["mean_length"]
    assert variant["default_rules"].items() <= usual.items()
    assert "default_rules" not in usual
    assert "The variant's change" in cli(*common, "--rule", "turn_limit=4")


def test_saved_games_are_the_match_and_analyze_reads_them(cli, tmp_path, game):
    match = ["arena", game, "alphabeta", "random", "--games=6", "--nodes=20", "--save=games.jsonl"]
    report = cli.json(*match)
    records = [json.loads(line) for line in (tmp_path / "games.jsonl").read_text().splitlines()]
    assert [record["players"][0] for record in records] == ["alphabeta", "random"] * 3
    assert records[0]["start"] == records[1]["start"] != records[2]["start"]
    results = [record["result"] for record in records]
    assert report["wins"] == results[::2].count("p1win") + results[1::2].count("p2win")
    assert report["first_player_score"] == (results.count("p1win") + results.count("draw") / 2) / 6
    assert report["mean_length"] == sum(len(record["moves"]) for record in records) / 6

    analyze = ["analyze", game, "--record=games.jsonl", "--number=4", "--nodes=5"]
    review = cli.json(*analyze)
    state = stonezero.Game(game).state(records[3]["start"])
    for position, move in zip(review["positions"], records[3]["moves"], strict=True):
        assert (position["position"], position["played"]) == (str(state), move)
        state = state.play(move)
    assert (review["final_position"], review["result"]) == (str(state), state.result)
    assert cli.json(*analyze, "--ply=3")["position"] == review["positions"][3]["position"]

    cli(*match)
    assert "Game 4 of 12" in cli(*analyze)


@pytest.fixture
def record(root):
    return (root / "tests/data/formats/v1/games.jsonl").read_text().splitlines()[0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_record_of_version_1_opens_however_it_was_saved(cli, tmp_path, record, encoding):
    text = json.dumps([json.loads(record)], indent=2).replace("\n", "\r\n")
    (tmp_path / "game.json").write_text(f"\n{text}\n\n{record[:40]}", encoding)
    review = cli.json("analyze", "fal-dachai", "--record=game.json", "--bot=random")
    assert review["rules"]["turn_limit"] == "12"
    assert [position["played"] for position in review["positions"]] == json.loads(record)["moves"]


@pytest.mark.parametrize(
    ("change", "arguments", "cause"),
    [
        ({"moves": ["a1a1"]}, [], "game 1: illegal move 'a1a1'"),
        ({"moves": "@d4"}, [], "it needs 'moves'"),
        ({"result": "p1win"}, [], "its moves give draw"),
        ({"format_version": 3}, [], "a newer StoneZero"),
        ({}, ["--number=2"], "no game 2, since it holds 1"),
        ({}, ["--ply=999"], "--ply must be from 0 to"),
        ({}, ["--rule=turn_limit=5"], "leave out --rule"),
    ],
)
def test_a_bad_record_is_refused(cli, tmp_path, record, change, arguments, cause):
    (tmp_path / "game.json").write_text(json.dumps(json.loads(record) | change))
    assert cause in cli.refusal("analyze", "fal-dachai", "--record=game.json", *arguments)


def test_damage_in_a_file_of_records_is_reported(cli, tmp_path, record):
    (tmp_path / "games").write_text(f"{record}\n{record[:40]}\n{record}\n")
    done = cli.run("analyze", "fal-dachai", "--record=games", "--number=3", "--bot=random")
    assert "Game 3 of 3" in done.stdout
    assert "games: 1 of its 3 entries is damaged, at line 2" in done.stderr


def test_save_never_damages_another_file(cli, tmp_path):
    (tmp_path / "notes").write_text("mine")
    assert "only to a file of game records" in cli.refusal(
        "arena", "stones", "random", "random", "--save=notes"
    )
    assert (tmp_path / "notes").read_text() == "mine"
