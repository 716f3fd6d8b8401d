"""What `match` and `round_robin` give beyond a score, and what their functions can see."""

import copy
import dataclasses
import json
import pickle
import random
import shlex
import sys

import gymnasium
import numpy as np
import pytest
from stonezero import Game, MatchResult, _records, match, round_robin

# It plays the same moves here as in `arena`, since it needs no seed and keeps nothing.
ENGINE = """
import random, sys, stonezero
game = stonezero.Game(sys.argv[1], dict(each.split("=") for each in sys.argv[3:]))
for line in sys.stdin:
    word, *rest = line.split() or [""]
    if word == "position":
        place, _, moves = " ".join(rest).partition(" moves ")
        state = game.initial_state() if place == "startpos" else game.state(place[4:])
        for move in moves.split():
            state = state.play(move)
    elif word == "go":
        print("bestmove", random.Random(f"{sys.argv[2]}{state}").choice(state.legal_moves()))
    elif word in ("ugi", "isready"):
        print("ugiok" if word == "ugi" else "readyok")
    sys.stdout.flush()
"""
GAMES = [("connect-four", {}), ("pig", {"players": 3, "goal": 10}), ("2048", {})]
SEEN = []  # each position that a function was given, with its history


def hashing(salt):
    return lambda state: random.Random(f"{salt}{state}").choice(state.legal_moves())


def first_legal(observation, action_mask):
    return action_mask.argmax(axis=1)


def replayed(state, moves):
    for move in moves:
        state = state.play(move)
    return state


@pytest.mark.parametrize(("name", "rules"), GAMES)
def test_a_round_robin_gives_what_arena_gives(cli, tmp_path, name, rules):
    (tmp_path / "engine.py").write_text(ENGINE)
    pairs = [f"{key}={value}" for key, value in rules.items()]
    salts, games = ("ab", 3) if name == "2048" else ("abc", 12)
    players = {
        f"ugi:{shlex.quote(sys.executable)} engine.py {name} {salt} {' '.join(pairs)}": hashing(
            salt
        )
        for salt in salts
    }
    flags = [f"--rule={pair}" for pair in pairs] + [f"--games={games}", "--seed=5", "--threads=1"]
    theirs = cli.json("arena", name, *players, *flags, "--movetime=9000", "--save=theirs.jsonl")
    ours = round_robin(name, players, rules=rules, games=games, seed=5)

    assert [{"name": row.pop("bot")} | row for row in theirs["standings"]] == ours.standings
    assert len({row["elo"] for row in ours.standings}) > 1
    for fields in theirs["matches"]:
        result = ours.matches[fields["bot"], fields["opponent"]]
        result.records.save(tmp_path / "ours.jsonl")
        keys = ["wins", "draws", "losses", "score", "score_interval", "elo", "elo_interval"]
        keys += ["distinct_games", "mean_length"]
        keys += (
            ["mean_payoff"] if name == "2048" else ["seat_scores", "seat_intervals", "draw_rate"]
        )
        assert json.loads(json.dumps([getattr(result, key) for key in keys])) == [
            fields[key] for key in keys
        ]
    assert (tmp_path / "ours.jsonl").read_text() == (tmp_path / "theirs.jsonl").read_text()


@pytest.mark.parametrize(("name", "rules"), GAMES)
def test_records_replay_and_say_who_sat_where(name, rules):
    game = Game(name, rules)
    games = 6 if name == "2048" else 300  # more than one part of the records
    result = match(game, first_legal, "random", games=games, seed=1)
    payoffs = {seat: [] for seat in (*range(game.num_players), None)}
    for record in result.records:
        end = replayed(game.state(record["start"]), record["moves"])
        assert end.result == record["result"] != "none"
        seat = record["seat"]
        assert record["players"] == [
            "first_legal" if each == seat else "random" for each in range(game.num_players)
        ]
        payoffs[seat].append(end.payoffs()[seat or 0])
    means = [np.mean(each) for each in payoffs.values() if each]
    if name == "2048":
        assert means == pytest.approx([result.mean_payoff, result.opponent_mean_payoff])
        assert (result.seat_scores, result.own_seat_scores, result.draw_rate) == ((), (), None)
    else:
        assert means == pytest.approx(result.own_seat_scores)
        assert means != pytest.approx(result.seat_scores)
        for mean, (low, high) in zip(means, result.own_seat_intervals, strict=True):
            assert low <= mean <= high < low + 0.25
    assert result.records[-2:] == [result.records[len(result.records) - 2], result.records[-1]]


def test_records_stop_at_their_limit_with_a_warning(monkeypatch):
    whole = match("connect-four", "random", "random", games=1000, seed=0)
    monkeypatch.setattr(_records, "MAX_BYTES", len(whole.records._packed.parts[0]) + 1)
    with pytest.warns(UserWarning, match="later games have none"):
        cut = match("connect-four", "random", "random", games=1000, seed=0)
    assert (cut, list(cut.records)) == (whole, whole.records[:256])


def test_records_are_not_added_to_another_kind_of_file(tmp_path):
    (tmp_path / "notes").write_text("my notes")
    with pytest.raises(ValueError, match="only to a file of game records"):
        match("stones", "random", "random", games=2).records.save(tmp_path / "notes")
    assert (tmp_path / "notes").read_text() == "my notes"


def test_a_result_is_still_a_plain_value(root):
    result = match("connect-four", first_legal, "random", games=10, seed=0)
    for twin in (pickle.loads(pickle.dumps(result)), copy.deepcopy(result)):
        assert (vars(twin), twin.records) == (vars(result), result.records)
    assert json.dumps(vars(result)) == json.dumps(dataclasses.asdict(result))
    by_hand = MatchResult(*dataclasses.astuple(result)[:8])
    assert (by_hand, hash(by_hand), str(by_hand)) == (result, hash(result), str(result))

    old = pickle.loads((root / "tests/data/formats/pickles/match-result-1.pickle").read_bytes())
    assert old == MatchResult(6, 1, 3, 0.65, (0.35, 0.86), 107.5, 10, ())
    assert (old.records, old.seat_scores, old.mean_length) == ([], (), None)
    assert str(old).startswith("+6 =1 -3: 65.0%")
    new = pickle.loads((root / "tests/data/formats/pickles/match-result-2.pickle").read_bytes())
    assert [(each["seat"], each["game"]) for each in new.records] == [(0, "pig"), (1, "pig")]


def test_a_match_starts_from_a_list_or_a_file_of_positions(tmp_path):
    texts = ["7/7/7/7/7/3X3 o", "7/7/7/7/3O3/3X3 x"]
    (tmp_path / "starts").write_text("\n".join(texts))
    for positions in (tmp_path / "starts", [texts[0], Game("connect-four").state(texts[1])]):
        result = match("connect-four", "random", "random", positions=positions, seed=0)
        assert [each["start"] for each in result.records] == [texts[0]] * 2 + [texts[1]] * 2
    with pytest.warns(UserWarning, match="only the first 1 of the 2 positions"):
        short = match("connect-four", "random", "random", positions=texts, games=1)
    assert short.own_seat_scores == (short.score, None)


def by_state(state, history):
    SEEN.append((state, history))
    return state.action_mask().argmax()


def in_batches(observation, action_mask, history):
    SEEN.extend(zip(observation, history, strict=True))
    return action_mask.argmax(axis=1)


@pytest.mark.parametrize("player", [by_state, in_batches])
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("tic-tac-toe", {"games": 8}),  # its openings come from the solver
        ("pig", {"games": 9, "rules": {"players": 3, "goal": 10}, "opening_moves": 3}),
        ("2048", {"games": 2}),
        ("connect-four", {"positions": ["7/7/7/7/7/X6 o"], "opening_moves": 2}),
    ],
)
def test_a_history_leads_from_the_start_to_the_position(player, name, options):
    SEEN.clear()
    match(name, player, player, seed=0, **options)
    game = Game(name, options.get("rules"))
    start = game.state(options["positions"][0]) if "positions" in options else game.initial_state()
    assert len(SEEN) > 10
    for position, history in SEEN[:300]:
        end = replayed(start, history)
        assert end == position if player is by_state else (end.observation() == position).all()


@pytest.mark.filterwarnings("ignore:only")
def test_a_history_is_that_of_its_own_game_in_a_match_of_several_batches():
    SEEN.clear()
    late = "XXOO3/OOXX3/XXOO3/OOXX3/XXOO3/OOXX3 x"
    match("connect-four", "random", by_state, positions=[late], games=4100, seed=0)
    start = Game("connect-four").state(late)
    assert all(replayed(start, history) == state for state, history in SEEN[-200:])


def first_if(right, mask):
    return mask.argmax(axis=-1) if right else -1


@pytest.mark.parametrize(
    "player",
    [
        lambda state, *, history: first_if(type(history) is tuple, state.action_mask()),
        lambda state, history, /: first_if(type(history) is tuple, state.action_mask()),
        lambda x, history, mask=None: first_if(type(history) is tuple, x.action_mask()),
        lambda obs, history, mask: first_if(type(history) is list, mask),
        lambda obs, history, *, mask: first_if(type(history) is list, mask),
        lambda obs, mask=None, *, history: first_if(type(history) is list, mask),
        lambda *, features, mask, history: first_if(len(history) == len(features), mask),
        # These mean what they did before a function could ask for more.
        lambda state, history=None: first_if(history is None, state.action_mask()),
        lambda history: history.action_mask().argmax(),
        lambda features, action_mask: first_if(features.ndim == 4, action_mask),
    ],
)
def test_a_signature_says_what_a_function_gets(player):
    def result(function):
        return match("connect-four", function, "random", games=4, seed=0)

    assert result(player) == result(first_legal)


def test_a_function_gets_features_in_a_match_and_as_an_opponent():
    seen = []

    def player(*, features, action_mask):
        seen.append(features)
        return action_mask.argmax(axis=1)

    start = Game("stones").initial_state()
    match("stones", player, "random", games=1, opening_moves=0)
    assert (seen[0] == [start.features()]).all()
    gymnasium.make("stonezero/Stones-v0", opponent=player, seat="second", opening_moves=0).reset()
    assert (seen[-1] == seen[0]).all()
    with pytest.raises(ValueError, match="size") as caught:
        match("stones", lambda features, mask: features @ start.features(), "random")
    assert "(*, features, action_mask)" in caught.value.__notes__[0]


def test_a_list_of_players_is_named_and_ranked():
    result = round_robin("connect-four", ["random", "alphabeta@nodes=200", "random"], games=20)
    names = ["random", "alphabeta@nodes=200", "random (2)"]
    assert [row["name"] for row in result.standings] == names
    assert str(result).splitlines()[1].endswith(names[1])
    assert result.matches[names[1], names[2]].records[1]["players"] == [names[2], names[1]]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: round_robin("stones", "random"), "players must be a list"),
        (lambda: round_robin("stones", ["random"]), "from 2 to 256 players"),
        (lambda: round_robin("stones", {1: "random", 2: "mcts"}), "a key of players must be a str"),
        (lambda: round_robin("stones", {"a": "random", "b": 3}), r"players\['b'\] must be a bot"),
        (lambda: match("stones", "random", positions=[]), "positions must hold from 1"),
        (lambda: match("stones", "random", positions=["x"]), r"positions\[0\]: "),
        (lambda: match("stones", "random", positions="absent"), "positions must be a list, or a"),
        (lambda: match("connect-four", "random", positions=["7/7/7/7/OOO4/XXXX3 o"]), "is over"),
        (lambda: gymnasium.make("stonezero/Stones-v0", opponent=by_state), "keeps no history"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()
