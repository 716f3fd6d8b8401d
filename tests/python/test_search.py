import inspect
import threading

import numpy as np
import pytest
import stonezero
from stonezero import Bot, Game, search, self_play
from stonezero._settings import SETTINGS


def uniform(observation, action_mask):
    return np.zeros(action_mask.shape), np.zeros(len(observation))


def hashed(observation, action_mask):
    """Arbitrary answers, in exact arithmetic, that depend on the position alone."""
    flat = observation.reshape(len(observation), -1).astype(np.int64)
    key = flat @ (np.arange(flat.shape[1]) ** 2 + 7)
    return key[:, None] * np.arange(action_mask.shape[1]) % 17 / 8, (key % 33 - 16) / 32


def same(first, second):
    return all(
        (a == b).all() for a, b in zip(vars(first).values(), vars(second).values(), strict=True)
    )


def test_a_function_gets_the_same_search_as_the_bot_that_it_copies(random_states, monkeypatch):
    monkeypatch.setenv("STONEZERO_PRECISION", "float")  # as Bot.evaluate computes
    game, bot = Game("connect-four"), Bot.shipped("connect-four")

    def state_of(planes):
        mover = int(planes.sum()) % 2
        letters = np.where(planes[0], "XO"[mover], np.where(planes[1], "OX"[mover], "."))
        text = "/".join("".join(rank) for rank in letters[::-1])
        for run in range(7, 0, -1):
            text = text.replace("." * run, str(run))
        return game.state(f"{text} {'xo'[mover]}")

    def through_python(observation, action_mask):
        answers = bot.evaluate([state_of(planes) for planes in observation])
        assert (np.isfinite(answers.logits) == action_mask).all()
        return answers.logits, answers.chances

    states = random_states("connect-four", 40)
    native, copied = (search(states, net, seed=1) for net in (bot, through_python))
    assert (native.action == copied.action).all()
    assert np.allclose(native.policy, copied.policy, atol=0.01)
    assert np.allclose(native.value, copied.value, atol=0.001)


def test_the_evaluator_is_called_once_a_batch_on_this_thread(game, random_states):
    calls = []

    def evaluator(observation, action_mask):
        calls.append((len(observation), threading.get_ident()))
        return hashed(observation, action_mask)

    search(random_states(game, 100), evaluator, simulations=10)
    assert len(calls) == 11
    assert calls[0] == (100, threading.get_ident())

    calls.clear()
    self_play(game, evaluator, games=200, simulations=2, cache_mb=0)
    assert max(calls) == (200, threading.get_ident())

    calls.clear()
    self_play(game, evaluator, games=5, simulations=2, batch_size=8, pad=True)
    assert {rows for rows, _ in calls} == {8}


def test_batches_padding_threads_and_the_cache_change_nothing(game, random_states):
    states, bot = random_states(game, 150), Bot.shipped(game)
    expected = search(states, hashed, seed=1)
    assert same(search(states, hashed, seed=1, batch_size=32, pad=True), expected)
    assert not same(search(states, hashed, seed=2), expected)
    assert same(search(states, hashed, noise=False), search(states, hashed, noise=False))
    assert same(search(states, bot, seed=1), search(states, bot, seed=1, threads=2))

    def samples(net, **options):
        return self_play(game, net, games=10, simulations=4, seed=1, **options).arrays()

    assert same(samples(hashed), samples(hashed, batch_size=3, cache_mb=0))
    assert same(samples(bot), samples(bot, threads=2))


def test_a_chain_is_a_win_for_the_side_that_keeps_moving():
    game = Game("fal-dachai")
    texts = ("7/7/7/3W3/7/1W5/R6 r 0,7,0 0,6,0 - 0", "7/7/7/3R3/7/1R5/W6 w 0,6,0 0,7,0 - 0")
    states = [game.state(text) for text in texts]
    result = search(states, uniform, simulations=64)
    assert [state.move(a) for state, a in zip(states, result.action, strict=True)] == ["a1xb2"] * 2
    assert result.value.tolist() == result.policy.max(axis=1).tolist() == [1, 1]


@pytest.mark.parametrize("illegal", [1e4, -np.inf, np.nan])
def test_logits_of_illegal_actions_are_ignored(game, random_states, illegal):
    states = random_states(game, 50)
    result = search(states, lambda planes, mask: (np.where(mask, -1e4, illegal), [0] * len(mask)))
    masks = np.array([state.action_mask() for state in states])
    assert np.allclose((result.policy * masks).sum(axis=1), 1, atol=1e-5)
    assert masks[np.arange(50), result.action].all()


def test_torch_tensors_are_taken_as_they_come(random_states):
    torch = pytest.importorskip("torch")

    def evaluator(observation, action_mask):
        logits, values = (torch.tensor(each) for each in hashed(observation, action_mask))
        return logits.T.contiguous().T.requires_grad_(), values.bfloat16()[:, None]

    states = random_states("stones", 20)
    assert same(search(states, evaluator, seed=0), search(states, hashed, seed=0))


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (np.zeros((2, 7)), "answer must be a pair"),
        ((np.zeros((2, 6)), [0, 0]), r"logits must have shape \(2, 7\)"),
        ((np.full((2, 7), np.nan), [0, 0]), "logits: -?nan for the legal action"),
        (("high", [0, 0]), "logits must be an array"),
        ((np.zeros((2, 7)), [0]), "values must have shape"),
        ((np.zeros((2, 7)), [0, 1.5]), "values must be from -1 to 1"),
        ((np.zeros((2, 7)), [np.nan, 0]), "values must be from -1 to 1"),
        ((np.zeros((2, 7)), np.ones((2, 3))), "values must be chances"),
    ],
)
def test_a_bad_answer_is_named(answer, message):
    with pytest.raises((TypeError, ValueError), match=f"^the evaluator's {message}"):
        search([Game("connect-four").initial_state()] * 2, lambda *_: answer)


@pytest.mark.parametrize(
    ("name", "value"),
    [("games", 0), ("simulations", 10**6), ("value_lambda", np.nan), ("threads", 2), ("pad", 8)],
)
def test_bad_settings_are_named(name, value):
    with pytest.raises((TypeError, ValueError), match=f"^{name} must be"):
        self_play("stones", uniform, **{name: value})


def test_the_keywords_are_the_table_of_settings():
    keywords = inspect.signature(self_play).parameters
    defaults = {name: row.default for name, row in SETTINGS.items()}
    own = {"games": 1024, "value_lambda": None, "value_range": None}  # None goes by the game
    assert {name: keywords[name].default for name in SETTINGS} == defaults | own
    for name, row in SETTINGS.items():
        assert f"\n    {name}: {row.help[:30]}" in self_play.__doc__
        with pytest.raises(ValueError, match=f"^{name} must be from"):
            self_play("stones", uniform, **{name: int(row.high) + 1})


@pytest.mark.parametrize(
    "setting", [{"prior_temperature": 3}, {"value_range": 2}, {"draw_margin": 1}]
)
def test_search_takes_the_settings_that_self_play_searches_with(setting):
    game = Game("fal-dachai", {"turn_limit": 1})
    states = [game.state("7/1WWW3/7/7/7/1RRRRR1/7 r 3,0,0 3,2,0 - 0")]
    if "draw_margin" not in setting:
        states = [Game("stones").initial_state()]
    plain = search(states, hashed, seed=0)
    assert not same(search(states, hashed, seed=0, **setting), plain)


def test_self_play_begins_from_the_positions_given(random_states):
    positions = random_states("stones", 3)
    shard = self_play("stones", uniform, games=30, simulations=1, positions=positions, seed=0)
    firsts = np.unique(shard.arrays().game_index, return_index=True)[1]
    assert set(shard.states(firsts)) == set(positions)
    with pytest.raises(ValueError, match=r"^positions must be of"):
        self_play("connect-four", uniform, positions=positions)
    with pytest.warns(UserWarning, match="positions_share has no effect"):
        self_play("stones", uniform, games=1, simulations=1, positions_share=0.5)


def test_an_evaluator_may_take_its_mask_by_keyword(random_states):
    def evaluator(observation, training=False, *, action_mask=None):
        assert training is False
        return hashed(observation, action_mask)

    states = random_states("stones", 5)
    assert same(search(states, evaluator, seed=0), search(states, hashed, seed=0))


def test_an_evaluators_other_parameters_keep_their_defaults(random_states):
    given = set()

    def evaluator(observation, training=False):
        given.add(repr(training))
        return np.zeros((len(observation), 7)), np.zeros(len(observation))

    search(random_states("connect-four", 2), evaluator)
    assert given == {"False"}


def test_the_evaluators_own_exception_comes_through():
    with pytest.raises(ZeroDivisionError):
        self_play("stones", lambda *_: 1 / 0)


@pytest.mark.parametrize("native", [True, False])
def test_ctrl_c_stops_self_play_and_search(interrupted, native):
    net = Bot.shipped("fal-dachai") if native else uniform
    with interrupted():
        self_play("fal-dachai", net, games=10_000, simulations=1000, batch_size=64)
    states = [stonezero.Game("fal-dachai").initial_state()] * 100_000
    with interrupted():
        search(states, net, simulations=1000, batch_size=64)
