import json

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
    assert game.rules == {"chain": "optional", "move": "own", "take": "any", "turn_limit": "30"}


def test_bad_input_raises_value_error():
    state = stonezero.Game("connect-four").initial_state()
    with pytest.raises(ValueError, match="unknown game"):
        stonezero.Game("chess")
    with pytest.raises(ValueError, match="illegal move '8'"):
        state.play("8")
    with pytest.raises(ValueError, match="action 65536 is illegal"):
        state.move(65536)
