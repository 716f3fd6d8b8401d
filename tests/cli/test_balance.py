import dataclasses
import json
import shutil
from collections import Counter

import pytest
import stonezero
from stonezero._balance import finding, games, study, variants

needs_trainer = pytest.mark.skipif(not shutil.which("stonezero-train"), reason="no trainer")


@pytest.fixture
def sample(root):
    return list(study.stored_outcomes(root / "tests/data/formats/balance/balance-1.json").values())


@needs_trainer
def test_a_study_agrees_with_its_games_keeps_its_bots_and_goes_on(cli, root, tmp_path):
    hex_file = root / "examples/games/hex.cpp"
    command = ["balance", hex_file, "--out=<b>study", "--nodes=20", "--threads=1"]
    first = cli.json(*command, "--vary=size=3", "--minutes=0.05")
    (three,) = first["variants"]
    folder = tmp_path / "<b>study" / three["folder"]
    records = [json.loads(line) for line in (folder / study.RECORDS).read_text().splitlines()]
    results = Counter(record["result"] for record in records)
    assert three["wins"] == [results["p1win"], results["p2win"]]
    assert three["first_player_score"] == pytest.approx(results["p1win"] / len(records))
    assert three["mean_length"] == sum(len(record["moves"]) for record in records) / len(records)
    assert (three["draw_rate"], sum(three["endings"].values())) == (0, three["games"])
    # On three by three, the first player wins from these five cells and no others.
    assert {each["move"] for each in three["openings"][:5]} == {"a3", "a2", "b2", "c2", "c1"}
    assert 0 < three["decided_by_opening"] <= three["games"]
    assert stonezero.Bot.load(folder).game.rules == three["rules"] == {"size": "3"}

    model = (folder / "model.safetensors").read_bytes()
    text = cli(*command, "--vary", "size=3, 4", "--minutes=0.1")
    second = json.loads((tmp_path / "<b>study/balance.json").read_text())
    assert (second["variants"][0], (folder / "model.safetensors").read_bytes()) == (three, model)
    assert [each["name"] for each in second["variants"]] == ["size=3", "size=4"]
    assert second["finding"] in " ".join(text.split())
    assert "No variant had a drawn game" in (tmp_path / "<b>study/balance.html").read_text()


def test_every_opening_of_a_small_game_is_played_once(root):
    game = stonezero.Game(root / "examples/games/hex.cpp", {"size": 3})
    length = games.opening_length(game)
    played, ran_out = games.play_itself(game, stonezero.Bot.load("mcts"), 5, length, 1, 1, 1000)
    assert (length, ran_out) == (2, True)
    # In half, the random moves follow the bot's own, which leaves 56 positions.
    assert len({each.moves[0] for each in played[1::2]}) == 1
    assert len({tuple(each.moves[:2]) for each in played[::2]}) >= len(played) // 2 > 50
    assert len({tuple(each.moves[:3]) for each in played[1::2]}) == len(played) // 2


def test_the_finding_claims_only_what_the_intervals_show(sample):
    def outcome(name, draws, score, **others):
        fields = {"draw_rate": draws, "draw_interval": [draws - 0.05, draws + 0.05]}
        fields |= {
            "first_player_score": score,
            "first_player_interval": [score - 0.05, score + 0.05],
        }
        return dataclasses.replace(sample[0], name=name, **fields | others)

    apart = finding.finding([outcome("A", 0.9, 0.52), outcome("B", 0.5, 0.3)])
    assert "least drawn variant is B, where 50% (45% to 55%)" in apart
    assert "The second player has an edge with B;" in apart
    close = finding.finding([outcome("A", 0.58, 0.52), outcome("B", 0.5, 0.48)])
    assert "do not separate" in close
    assert "Neither side has a measurable edge" in close
    assert "The first player has an edge" in finding.finding([outcome("A", 0.5, 0.6)])

    settled = sample[0].training | {"improving": "no", "elo": 100, "elo_margin": 50}
    sound = {"training": settled, "games": 300, "distinct_games": 300, "openings_ran_out": False}
    sound |= {"decided_by_opening": 0}
    (early, _) = finding.limits([outcome("A", 0.4, 0.5, **sound | {"decided_by_opening": 150})])
    assert "in 50% of games" in early
    assert early.endswith("Of the other games, 80% are drawn.")
    assert len(finding.limits([outcome("A", 0.5, 0.5, **sound)])) == 1
    growing = outcome("A", 0.5, 0.5, **sound | {"training": settled | {"improving": "yes"}})
    repeating = outcome("B", 0.5, 0.5, **sound | {"distinct_games": 90})
    improving, repeats, _ = finding.limits([growing, repeating])
    assert improving.startswith("With A, the bot was still improving")
    assert repeats.startswith("With B, over a third of the games repeat")


def test_the_sample_opens_and_its_texts_stay_text(sample):
    assert [each.rules["home"] for each in sample] == ["1", "3"]
    sample[0].name, sample[0].endings = "<script>", {"<i>won": sample[0].games}
    page = study.page(study.summary(sample, 3))
    assert "<script>" not in page
    assert "&lt;i&gt;won" in page
    assert "Only 2 of 3 variants are done" in page


def test_variants_are_every_combination_once(root):
    with pytest.warns(UserWarning, match="home=1 hand=0 is left out"):
        found = variants.variants(["fal-dachai"], {"home": ["1", "3", "1"], "hand": ["0"]}, {})
    assert [each.folder for each in found] == ["fal-dachai_hand=0_home=1", "fal-dachai_hand=0"]
    names = ["stones", str(root / "tests/data/games/tiny.cpp")]
    assert [each.name for each in variants.variants(names, {}, {})] == names


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--vary=home"], "KEY=A,B"),
        (["--vary=home=1,9"], "home"),
        (["--vary=colour=1,2"], "colour"),
        (["--vary=home=1,2", "--rule=home=3"], "also fixed by --rule"),
        (["--vary=turn_limit=" + ",".join(map(str, range(1, 70)))], "at most 64 variants"),
        (["--vary=turn_limit=" + ",".join(map(str, range(1, 30)))], "at least 1.45"),
    ],
)
def test_a_bad_study_is_refused_before_it_writes(cli, tmp_path, flags, cause):
    assert cause in cli.refusal("balance", "fal-dachai", "--minutes=1", "--out=study", *flags)
    assert not (tmp_path / "study").exists()


def test_a_file_of_the_users_is_not_replaced(cli, tmp_path):
    (tmp_path / "balance.json").write_text('{"cash": 3}')
    assert "not from a study" in cli.refusal("balance", "stones", "--minutes=1", "--out=.")
    (tmp_path / "balance.json").write_text('{"format": "stonezero-bal')
    with pytest.warns(UserWarning, match="cannot be read"):
        assert study.stored_outcomes(tmp_path / "balance.json") == {}
