"""A Shard as a sequence, and as a dataset for torch's DataLoader."""

import pickle

import numpy as np
import pytest
from stonezero import Shard, self_play

torch = pytest.importorskip("torch")
data = torch.utils.data

pytestmark = pytest.mark.filterwarnings("error")


def uniform(observation, action_mask):
    return np.zeros(action_mask.shape), np.zeros(len(observation))


def played(game="connect-four", seed=0, **options):
    return self_play(game, uniform, games=3, simulations=2, seed=seed, **options)


def assert_rows(batches, samples):
    batches = list(batches)
    assert list(batches[0]) == list(vars(samples))
    for name, expected in vars(samples).items():
        joined = torch.cat([batch[name] for batch in batches]).numpy()
        np.testing.assert_array_equal(joined, expected, strict=True)


def test_a_shard_is_a_sequence():
    shard = played()
    samples, size = shard.arrays(), len(shard)
    for row, sample in enumerate(shard):
        np.testing.assert_equal(dict(sample), {k: rows[row] for k, rows in vars(samples).items()})
    assert row == size - 1
    assert shard[-1] == shard[np.int32(size - 1)] != shard[-size] == shard[0]
    assert shard[3].action == samples.action[3]
    assert shard[-3::2] == [shard[size - 3], shard[size - 1]]
    assert next(reversed(shard)) == shard[-1]
    assert shard[2] in shard
    assert shard[2] == pickle.loads(pickle.dumps(shard[2]))
    assert not hasattr(shard[0], "reward")
    for index in (size, -size - 1):
        with pytest.raises(IndexError, match=f"^index {index} is out of range for {size} samples"):
            shard[index]
    for index in ([0, 1], 1.0, "policy"):
        with pytest.raises(TypeError, match=r"^index must be an integer or a slice"):
            shard[index]
    with pytest.raises(TypeError, match=r"^shards must be a list of Shard"):
        Shard.join(shard)


@pytest.mark.parametrize(
    ("game", "rules"), [("stones", {}), ("pig", {"players": 3, "goal": 20}), ("2048", {})]
)
def test_shuffled_batches_are_the_rows_of_arrays(game, rules):
    shard = played(game, rules=rules)

    def shuffled(dataset):
        return data.DataLoader(
            dataset, 32, shuffle=True, generator=torch.Generator().manual_seed(0)
        )

    order = torch.cat(list(shuffled(range(len(shard)))))
    assert_rows(shuffled(shard), shard.arrays(order))
    batch = next(iter(shuffled(shard)))
    assert batch.policy is batch["policy"]


def test_a_batch_is_expanded_once_for_each_shard(monkeypatch):
    shard, other, calls = played(), played(seed=1), []
    arrays = Shard.arrays
    monkeypatch.setattr(Shard, "arrays", lambda *args: calls.append(1) or arrays(*args))
    next(iter(data.DataLoader(data.ConcatDataset([shard, other]), batch_size=1000)))
    assert len(calls) == 2


def test_subsets_splits_and_concatenations():
    shard, other = played(), played(seed=1)
    assert_rows(
        data.DataLoader(data.Subset(shard, torch.tensor([5, 1, 5])), 2), shard.arrays([5, 1, 5])
    )
    for part in data.random_split(shard, [0.7, 0.3], torch.Generator().manual_seed(0)):
        assert_rows(data.DataLoader(part, 8), shard.arrays(part.indices))
    both = data.ConcatDataset([shard, other])
    order = np.random.default_rng(0).permutation(len(both))
    expected = Shard.join([shard, other]).arrays(order)
    expected.game_index[:] %= shard.num_games
    assert_rows(data.DataLoader(both, 16, sampler=order), expected)


@pytest.mark.filterwarnings("ignore:This process .* is multi-threaded", "ignore:This DataLoader")
@pytest.mark.parametrize("start", ["fork", "spawn"])
def test_workers(start):
    shard = played()
    both = data.ConcatDataset([shard, shard.dataset()])
    loader = data.DataLoader(both, 16, num_workers=2, multiprocessing_context=start)
    assert_rows(loader, shard.arrays([*range(len(shard))] * 2))


def test_a_dataset_has_features_under_every_symmetry():
    shard = played()
    size = len(shard)
    expected = shard.arrays([*range(size)] * 2, symmetries=[0] * size + [1] * size, features=True)
    assert_rows(data.DataLoader(shard.dataset(symmetries=True, features=True), 16), expected)
    assert_rows(data.DataLoader(shard.dataset(features=True), 16), shard.arrays(features=True))


def test_an_edited_sample_is_collated_as_it_stands():
    shard = played()
    samples, expected = shard[:4], shard.arrays(range(4))
    samples[1]["policy"][:] = expected.policy[1] = 7
    assert_rows([data.default_collate(samples)], expected)
