import dataclasses
import json
import shutil
from collections import Counter

import pytest
import stonezero
from stonezero._balance import finding, games, study, variants, verdict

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
    assert (three["proven"], three["verdict"], three["first_player_score"]) == ("p1win", "first", 1)
    skills = [each["skill"] for each in three["skills"]]
    assert skills == ["level 1", "level 3", "5 nodes", "20 nodes", "perfect"]
    assert stonezero.Bot.load(folder).game.rules == three["rules"] == {"size": "3", "swap": "off"}

    model = (folder / "model.safetensors").read_bytes()
    text = cli(*command, "--vary", "size=3, 4", "--minutes=0.1")
    second = json.loads((tmp_path / "<b>study/balance.json").read_text())
    assert (second["variants"][0], (folder / "model.safetensors").read_bytes()) == (three, model)
    assert [each["name"] for each in second["variants"]] == ["size=3", "size=4"]
    assert second["finding"] in " ".join(text.split())
    assert "No variant had a drawn game" in (tmp_path / "<b>study/balance.html").read_text()


@pytest.mark.parametrize(
    ("file", "rules", "truth"),
    [
        ("tiny", {}, "draw"),
        ("heap", {"heap": 21}, "p1win"),
        ("heap", {"heap": 20}, "p2win"),
        ("heap", {"heap": 21, "pie": "on"}, "p2win"),
        # With two takes a turn, the mover loses from one less than a multiple of eight too.
        ("heap", {"heap": 23, "takes": 2}, "p2win"),
        ("heap", {"heap": 20, "takes": 2}, "p1win"),
    ],
)
def test_a_small_game_is_proven_and_its_varied_games_agree(root, file, rules, truth):
    game = stonezero.Game(root / f"tests/data/games/{file}.cpp", rules)
    prover = games.Prover(game, 60)
    assert prover.proven == truth
    played = games.play_itself(game, prover.perfect_play(), 40, 1, 1, 1000)
    assert {each.state.result for each in played} == {truth}
    assert len({tuple(each.moves) for each in played}) > 10


def test_a_strong_bots_varied_games_keep_connect_fours_known_result():
    bot = stonezero.Bot.shipped("connect-four")
    *_, careful = games.skills(bot.game, bot, 200, 2)
    played = games.play_itself(bot.game, careful, 60, 1, 2, 1000)
    assert {each.moves[0] for each in played} == {"4"}
    assert sum(each.state.result == "p1win" for each in played) >= 54
    assert len({tuple(each.moves) for each in played}) >= 30


def figures(score, draws=0.0, margin=0.03, distinct=300):
    return {
        "distinct_games": distinct,
        "first_player_interval": [score - margin, score + margin],
        "draw_interval": [draws - margin, draws + margin],
    }


@pytest.mark.parametrize(
    ("lower", "top", "training", "estimate", "expected"),
    [
        (figures(0.55), figures(0.6), {}, 0.6, "first"),
        (figures(0.45), figures(0.4), {}, 0.4, "second"),
        (figures(0.8), figures(0.9), {"improving": "yes"}, 0.9, "first"),
        (figures(0.55), figures(0.6), {"improving": "yes"}, 0.6, "still improving"),
        (figures(0.8), figures(0.6), {}, 0.6, "does not hold steady"),
        (figures(0.3), figures(0.6), {}, 0.6, "does not hold steady"),
        (figures(0.55), figures(0.6), {}, 0.3, "different sides"),
        (figures(0.8), figures(0.9), {"elo": -100}, 0.9, "weaker than"),
        (figures(0.8), figures(0.9, distinct=3), {}, 0.9, "only 3 of"),
        (figures(0.5), figures(0.5), {}, 0.5, "even"),
        (figures(0.5), figures(0.5), {"improving": "unknown"}, 0.5, "may have been"),
        (figures(0.5), figures(0.5, margin=0.2), {}, 0.5, "too few games"),
        (figures(0.5), figures(0.5), {}, 0.9, "sees a lead"),
        (figures(0.5, 0.8), figures(0.5, 0.95), {}, 0.5, "drawn"),
        (figures(0.5, 0.95), figures(0.5, 0.95), {}, 0.5, "careless play draws too"),
    ],
)
def test_the_verdict_is_what_the_evidence_supports(lower, top, training, estimate, expected):
    training = {"improving": "no", "elo": 100, "elo_margin": 50} | training
    found, doubt = verdict.verdict([lower, lower, top], training, estimate)
    assert expected in doubt if found == "undecided" else (found, doubt) == (expected, "")


def test_the_finding_leads_with_proofs_and_claims_only_what_the_intervals_show(sample):
    def outcome(name, draws, **others):
        fields = {"draw_rate": draws, "draw_interval": [draws - 0.05, draws + 0.05]}
        fields |= {"first_player_interval": [0.45, 0.55]}
        return dataclasses.replace(sample[0], name=name, **fields | others)

    proven = outcome("B", 0.5, proven="p2win", verdict="second")
    apart = finding.finding([outcome("A", 0.9, doubt="it rained"), proven])
    assert apart.startswith("It is proven that with perfect play the second player wins in B.")
    assert "The balance of A is undecided, since it rained." in apart
    assert "least drawn variant is B, where 50% (45% to 55%)" in apart
    close = finding.finding([outcome("A", 0.58, verdict="even"), outcome("B", 0.5, verdict="even")])
    assert "do not separate" in close
    assert "In A and B, neither side has an edge" in close

    settled = sample[0].training | {"improving": "no", "elo": 100, "elo_margin": 50}
    assert len(finding.limits([outcome("A", 0.5, training=settled)])) == 1
    improving, _ = finding.limits([outcome("A", 0.5, training=settled | {"improving": "yes"})])
    assert improving.startswith("With A, the bot was still improving")


def test_the_second_versions_sample_opens_whole(root):
    path = root / "tests/data/formats/balance/balance-2.json"
    (outcome,) = study.stored_outcomes(path).values()
    assert dataclasses.asdict(outcome) == json.loads(path.read_text())["variants"][0]
    assert "proven: first player wins" in study.page(study.summary([outcome], 1))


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
