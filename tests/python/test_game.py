import json
import pickle
from contextlib import suppress
from xml.etree import ElementTree

import numpy as np
import pytest
import stonezero


@pytest.mark.parametrize("name", ["stones", "fal-dachai"])
def test_conformance_cases(root, name):
    for line in (root / "tests/data/conformance" / f"{name}.jsonl").read_text().splitlines():
        case = json.loads(line)
        state = stonezero.Game(name, rules=case["rules"]).state(case["position"])
        assert (state.result, state.legal_moves()) == (case["result"], case["moves"])
        if "play" in case:
            assert str(state.play(case["play"])) == case["then"]
        assert str(state) == case["position"]


def test_states_are_values(game):
    start = stonezero.Game(game).initial_state()
    again = stonezero.Game(game).state(str(start))
    later = start.play(start.legal_moves()[0])
    assert len({start, again, later}) == 2
    assert start != str(start)
    assert (start.player, later.player) == (0, 1)
    assert [later.move(later.action(move)) for move in later.legal_moves()] == later.legal_moves()


def test_rule_options_are_resolved():
    game = stonezero.Game("Fal-Dachai", rules={"turn_limit": 30})
    assert game.name == "fal-dachai"
    assert game.rules == stonezero.Game("fal-dachai").rules | {"turn_limit": "30"}
    assert list(game.rules) == ["chain", "hand", "home", "move", "take", "turn_limit"]


def test_bad_input_raises_value_error():
    state = stonezero.Game("connect-four").initial_state()
    with pytest.raises(ValueError, match="unknown game"):
        stonezero.Game("shogi")
    with pytest.raises(ValueError, match=r"illegal move '8'.*choices are 1, 2, 3, 4, 5, 6, 7$"):
        state.play("8")
    with pytest.raises(ValueError, match=r"choices are a1, a2, .*, a8 and 74 more$"):
        stonezero.Game("go").initial_state().play("z1")
    with pytest.raises(ValueError, match="action 65536 is illegal"):
        state.move(65536)
    with pytest.raises(ValueError, match="action -1 is illegal"):
        state.play(-1)
    with pytest.raises(ValueError, match="bad position"):
        state.game.state("é" * 500 + "\udcff\0")
    with pytest.raises(TypeError, match=r"^rules must be a dict"):
        stonezero.Game("stones", "end=at-once")
    with pytest.raises(TypeError, match=r"^move must be an integer"):
        state.play(1.0)


def test_a_state_is_tied_to_its_rules():
    usual, other = (stonezero.Game("stones", rules) for rules in (None, {"end": "at-once"}))
    assert usual == stonezero.Game("STONES", {"end": "on-turn"}) != other
    assert usual.initial_state() != other.initial_state()
    assert eval(repr(other), vars(stonezero)) == other


def test_states_survive_a_pickle(game, random_states):
    states = random_states(game, 50)
    assert pickle.loads(pickle.dumps(states)) == states
    assert b"stonezero._" not in pickle.dumps(states)


def test_a_pickle_of_version_1_opens(root):
    state = pickle.loads((root / "tests/data/formats/v1/state.pickle").read_bytes())
    assert state.game.rules["take"] == "orthogonal"
    assert str(state) == "7/1WWWWW1/7/3R3/7/1RRRRR1/7 w 2,0,0 3,0,0 - 1"


def test_the_mask_equals_what_play_accepts(game, random_states):
    for state in random_states(game, 30):
        accepted = []
        for action in range(state.game.num_actions):
            with suppress(ValueError):
                assert state.play(action) == state.play(state.move(action))
                accepted.append(action)
        assert accepted == np.flatnonzero(state.action_mask()).tolist()


def test_the_waiting_player_sees_the_same_stones_from_the_other_side():
    stones = stonezero.Game("stones")
    white = stones.state("B7/8/8/3b4/8/8/1w6/W7 w")
    black = stones.state("B7/8/8/3b4/8/8/1w6/W7 b")
    assert (white.observation(1) == black.observation()).all()
    assert (white.observation(0) == white.observation()).all()
    assert white.observation()[0, 0, 0] == black.observation()[0, 0, 0] == 1

    red = stonezero.Game("fal-dachai").initial_state().play("@d4")
    assert red.observation(0)[[0, 1], 3, 3].tolist() == [1, 0]
    assert red.observation(0)[[3, 6], 0, 0].tolist() == [2, 3]
    drop = stonezero.Game("connect-four").initial_state().play("4")
    assert (drop.observation(0) == drop.observation(1)[::-1]).all()


def test_pictures_show_each_stone_where_it_stands():
    state = stonezero.Game("stones").state("7B/8/8/3b4/8/8/8/W7 w")
    svg = ElementTree.fromstring(state._repr_svg_())
    discs = {(each.get("cx"), each.get("cy")) for each in svg.findall("{*}circle")}
    assert {("56", "376"), ("392", "40"), ("200", "184")} < discs
    assert len(svg.findall("{*}line")) == 2
    assert "White to move" in [each.text for each in svg.findall("{*}text")]

    pixels = state.rgb_array()
    assert pixels.shape == (int(svg.get("height")), int(svg.get("width")), 3)
    assert pixels[376, 56].min() > 250
    assert pixels[40, 392].max() < 50
    assert pixels[184, 200].tolist() == [0xE0, 0x24, 0x24]
    assert "  5  . . . b . . . ." in state.ansi()
