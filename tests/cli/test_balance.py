import dataclasses
import json
import shutil
from collections import Counter

import pytest
import stonezero
from stonezero._balance import (
    finding,
    games,
    seat_games,
    seat_verdict,
    study,
    terminal,
    variants,
    verdict,
)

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


@pytest.fixture
def seated(root):
    """Pig for three, and a solo game."""
    return list(study.stored_outcomes(root / "tests/data/formats/balance/balance-3.json").values())


def test_the_third_versions_sample_opens_whole_and_beside_duels(root, sample, seated):
    stored = json.loads((root / "tests/data/formats/balance/balance-3.json").read_text())
    assert list(map(dataclasses.asdict, seated)) == stored["variants"]
    seated[0].players[2] = "<script>"
    mixed = study.summary([*sample, *seated], 4)
    assert (study.summary(sample, 2)["format_version"], mixed["format_version"]) == (2, 3)
    for text in (study.page(mixed), terminal._text(mixed, root)):
        assert all(f"{each:.1%}" in text for each in seated[0].proven_payoffs)
        assert all(title in text for title in ("First player's score", "Eight games in ten"))
    assert "<script>" not in study.page(mixed)


@needs_trainer
def test_a_study_of_pig_finds_the_known_edge_and_agrees_with_its_games(cli, tmp_path):
    command = ["pig", "--rule=goal=20", "--out=study", "--nodes=8", "--threads=1", "--minutes=0.05"]
    found = cli.json("balance", *command)
    (pig,) = found["variants"]
    assert (pig["proven"], pig["verdict"]) == ("expected", "first")
    assert "61.6% for Red and 38.4% for Blue" in found["finding"]
    lines = (tmp_path / "study" / pig["folder"] / study.RECORDS).read_text().splitlines()
    records = list(map(json.loads, lines))
    assert pig["wins"] == [sum(each["result"] == f"p{n}win" for each in records) for n in (1, 2)]
    assert pig["payoffs"] == pytest.approx([wins / len(records) for wins in pig["wins"]])
    chosen = sum(move in ("roll", "hold") for each in records for move in each["moves"])
    assert pig["mean_length"] == pytest.approx(chosen / len(records))
    assert pig["openings"][0]["estimate"] == pytest.approx(pig["proven_payoffs"][0])
    assert [each["opponent"] for each in pig["matches"]] == ["random", "level 1", "level 3"]
    assert cli.json("balance", *command) == found


def test_each_game_has_its_own_dice_so_that_the_intervals_cover_the_truth():
    game = stonezero.Game("pig", {"players": 3, "goal": 2})
    truth = seat_games.prove(game.initial_state(), 60).payoffs
    assert truth == pytest.approx([36 / 43, 6 / 43, 1 / 43])  # a first roll above 1 wins
    roller = games.Skill("rolls", lambda raw, _: game._native.legal_masks(raw).argmax(1).tolist())
    covered = 0
    for seed in range(100):
        found = seat_games.skill_fields(games.play_itself(game, roller, 90, seed, 16, 1000))
        low, high = found["payoff_intervals"][0]
        covered += low <= truth[0] <= high
    assert covered >= 88


def shares(*payoffs, margin=0.02):
    intervals = [[each - margin, each + margin] for each in payoffs]
    return {"distinct_games": 300, "payoffs": payoffs, "payoff_intervals": intervals}


LEVEL, THIRD = shares(1 / 3, 1 / 3, 1 / 3), shares(0.3, 0.3, 0.4)


@pytest.mark.parametrize(
    ("lower", "top", "training", "estimate", "expected"),
    [
        (THIRD, THIRD, {}, THIRD, "third"),
        (THIRD, THIRD, {"improving": "yes"}, THIRD, "third"),
        (LEVEL, THIRD, {"improving": "yes"}, THIRD, "still improving"),
        (THIRD, THIRD, {}, shares(0.4, 0.3, 0.3), "different seats"),
        (shares(0.4, 0.4, 0.2), THIRD, {}, THIRD, "do not hold steady"),
        (THIRD, THIRD, {"elo": -100}, THIRD, "weaker than"),
        (LEVEL, shares(0.35, 0.35, 0.3), {}, shares(0.35, 0.35, 0.3), "uneven"),
        # One interval of three misses by chance too often for this to count.
        (LEVEL, shares(0.3225, 0.3225, 0.355), {}, THIRD, "even"),
        (LEVEL, shares(*LEVEL["payoffs"], margin=0.1), {}, LEVEL, "too few games"),
        (LEVEL, LEVEL, {}, shares(0.6, 0.2, 0.2), "sees a lead"),
    ],
)
def test_so_is_the_verdict_on_several_seats(lower, top, training, estimate, expected):
    training = {"improving": "no", "elo": 100, "elo_margin": 50} | training
    found, doubt = seat_verdict.verdict([lower, top], training, estimate["payoffs"], chance=True)
    assert expected in doubt if found == "undecided" else (found, doubt) == (expected, "")


@pytest.mark.parametrize(
    ("careless", "casual", "expected"),
    [
        (0.35, 0.33, "These games do not show that skill helps."),
        (0.9, 0.35, "do not show that more than casual skill helps."),
        (0.9, 0.45, "luck counts for more."),
        (0.9, 0.65, "So skill counts, even against casual players."),
        (0.9, 0.8, "So skill counts for more than luck"),
    ],
)
def test_skill_is_weighed_against_luck_by_the_intervals(seated, careless, casual, expected):
    for match, score in zip(seated[0].matches, (careless, casual, casual), strict=True):
        match.update(score=score, interval=[score - 0.05, score + 0.05])
    assert expected in finding.finding(seated[:1])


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
