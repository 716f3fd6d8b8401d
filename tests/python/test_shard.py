import pickle
import shutil

import numpy as np
import pytest
from stonezero import Bot, Shard, self_play


def played(game, **options):
    return self_play(game, Bot.shipped(game), **{"games": 6, "simulations": 8, "seed": 1} | options)


def assert_same(first, second):
    assert first.game == second.game
    np.testing.assert_equal(vars(first.arrays()), vars(second.arrays()))


def test_arrays_are_the_games_that_were_played(game):
    shard = played(game, value_lambda=1, setup_share=0.5)
    samples, states = shard.arrays(), shard.states()
    assert len(shard) == len(states) == len(samples.value)
    assert np.unique(samples.game_index).tolist() == list(range(shard.num_games)) == list(range(6))
    assert np.allclose((samples.policy * samples.action_mask).sum(axis=1), 1)
    assert (samples.value == samples.outcome).all()
    assert (samples.draw == (samples.outcome == 0)).all()
    for row, state in enumerate(states):
        assert (samples.observation[row] == state.observation()).all()
        assert (samples.action_mask[row] == state.action_mask()).all()
        after = state.play(samples.action[row])
        if after.result == "none":
            assert states[row + 1] == after
        else:
            rows = samples.game_index == samples.game_index[row]
            first_players = {"p1win": 1, "p2win": -1, "draw": 0}[after.result]
            assert (samples.outcome[rows] == first_players * (1 - 2 * samples.player[rows])).all()


@pytest.mark.parametrize("scaling", [{"prior_temperature": 5}, {"value_range": 2}])
def test_scaling_widens_the_policy_targets(scaling):
    def sharpness(**options):
        bot = Bot.shipped("stones")
        shard = self_play("stones", bot, games=32, simulations=8, seed=0, **options)
        return shard.arrays().policy.max(axis=1).mean()

    assert sharpness(**scaling) < sharpness() - 0.02


def test_symmetries_turn_the_policy_with_the_board(game):
    shard = played(game)
    plain = shard.arrays()
    for symmetry in range(1, shard.game.num_symmetries):
        turned = shard.arrays(symmetries=symmetry)
        assert (turned.observation != plain.observation).any()
        assert not turned.policy[~turned.action_mask].any()
        rows = np.arange(len(shard))
        assert (turned.policy[rows, turned.action] == plain.policy[rows, plain.action]).all()
    mixed = shard.arrays([5, 5], symmetries=[0, 1])
    assert (mixed.policy == [plain.policy[5], shard.arrays(symmetries=1).policy[5]]).all()


def test_files_pickles_and_joins_lose_nothing(game, tmp_path):
    parts = [played(game, seed=seed, setup_share=0.5) for seed in (1, 2)]
    for number, part in enumerate(parts):
        part.save(tmp_path / f"{number}.safetensors")
        assert_same(pickle.loads(pickle.dumps(part)), part)
    (tmp_path / "._0.safetensors").write_text("macOS leaves these beside copied files")
    whole = Shard.load(tmp_path)
    assert_same(whole, Shard.join(parts))
    assert whole.states() == parts[0].states() + parts[1].states()
    assert whole.arrays([len(whole) - 1]).game_index == 11


def test_the_shards_of_version_1_open(root, game):
    shard = Shard.load(root / f"tests/data/formats/v1/{game}-shard.safetensors")
    samples = shard.arrays()
    expected = {
        "stones": (87, 15168, 1392, 0),
        "fal-dachai": (115, 31135, 203289, 0),
        "connect-four": (66, 209, 1290, 1),
    }
    found = (len(shard), samples.action.sum(), samples.observation.sum(), samples.outcome[0])
    assert (shard.game.name, shard.num_games, found) == (game, 2, expected[game])


@pytest.mark.skipif(not shutil.which("stonezero-train"), reason="built without LibTorch")
def test_a_run_keeps_the_shards_of_its_window(cli, tmp_path):
    settings = ("selfplay.games=32", "net=mlp:16", "baseline.games=0", "learner.window=1500")
    flags = [f"--set={setting}" for setting in settings]
    cli("train", "connect-four", "--iterations", 8, "--out", "run", *flags)
    cli("train", "run", "--resume", "--iterations", 9)  # so that no checkpoint is skipped
    files = sorted((tmp_path / "run/shards").iterdir())
    shard = Shard.load(tmp_path / "run")
    assert files[-1].name == "0000000009.safetensors"
    before_the_last = len(shard) - len(Shard.load(files[-1]))  # the older checkpoint's window
    assert before_the_last - len(Shard.load(files[0])) < 1500 <= before_the_last
    assert shard.num_games == 32 * len(files)


@pytest.mark.parametrize(
    ("tensor", "change", "cause"),
    [
        ("action", lambda old: old + 7, "an action is illegal"),
        ("action", lambda old: old[1:], "sizes of its tensors disagree"),
        ("action", lambda old: old.astype(np.int16), "no U16 tensor action"),
        ("game_length", lambda old: old + np.array([-1, 1]).astype(old.dtype), "unfinished"),
        ("game_length", lambda old: old + 2**31, "sizes of its tensors disagree"),
        ("starts", lambda old: old[:-1], "one start for each game"),
        ("starts", lambda old: np.where(old == ord("7"), ord("8"), old), "bad position"),
        ("value", lambda old: old * np.nan, "a value is out of range"),
        ("policy_action", lambda old: old * 0, "illegal, repeated or weightless"),
    ],
)
def test_a_whole_file_of_impossible_games_is_refused(root, stored, tmp_path, tensor, change, cause):
    metadata, tensors = stored.read(root / "tests/data/formats/v1/connect-four-shard.safetensors")
    stored.write(
        tmp_path / "odd.safetensors", metadata, tensors | {tensor: change(tensors[tensor])}
    )
    with pytest.raises(ValueError, match=f"odd.safetensors: .*{cause}"):
        Shard.load(tmp_path / "odd.safetensors")


def test_bad_input(root, tmp_path):
    shard = played("stones")
    shard.save(tmp_path / "whole")
    whole = (tmp_path / "whole").read_bytes()
    (tmp_path / "short").write_bytes(whole[:-1])
    (tmp_path / "flipped").write_bytes(whole[:-1] + bytes([whole[-1] ^ 1]))
    for call, message in [
        (lambda: Shard.load(tmp_path), "holds no shard files"),
        (lambda: Shard.load(tmp_path / "absent"), "absent: cannot be read"),
        (lambda: Shard.load(tmp_path / "short"), "short: the file is cut short"),
        (lambda: Shard.load(tmp_path / "flipped"), "flipped: the file is damaged"),
        (lambda: Shard.load(root / "models/stones.safetensors"), "not a StoneZero shard"),
        (lambda: Bot.load(tmp_path / "whole"), "not a StoneZero model"),
        (lambda: Shard.join([shard, played("connect-four")]), "shards must be of one game"),
        (lambda: shard.arrays([len(shard)]), "rows must be from 0"),
        (lambda: shard.arrays(symmetries=2), "symmetries must be from 0 to 1"),
        (lambda: shard.arrays([0], symmetries=[0, 1]), "symmetries must have shape"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()
    with pytest.raises(RuntimeError, match="cannot be written"):
        shard.save(tmp_path / "absent" / "shard")
