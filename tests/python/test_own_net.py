"""`stonezero.train` with a user's torch module, and `load_run` on such a run."""

import functools
import json
import math
import pickle
import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import stonezero

torch = pytest.importorskip("torch")
nn = torch.nn
pytestmark = pytest.mark.skipif(not shutil.which("stonezero-train"), reason="no trainer")

SMALL = {"selfplay.games": 16, "selfplay.simulations": 8, "rating.games": 0}
MODEL = "model.safetensors"
SAMPLE = Path(__file__).resolve().parents[1] / "data/formats/module"


class Tower(nn.Module):
    """Has what a resume can lose: running statistics, a count in integers, and dropout."""

    def __init__(self, game="tic-tac-toe", width=32, outcomes=1, seed=0, **rules):
        super().__init__()
        game = stonezero.Game(game, rules)
        torch.manual_seed(seed)
        first = nn.Linear(math.prod(game.observation_shape), width)
        self.body = nn.Sequential(
            nn.Flatten(), first, nn.BatchNorm1d(width), nn.ReLU(), nn.Dropout(0.05)
        )
        self.policy, self.value = nn.Linear(width, game.num_actions), nn.Linear(width, outcomes)

    def forward(self, observation, action_mask):
        hidden = self.body(observation)
        value = self.value(hidden)
        return self.policy(hidden), (value.softmax(1) if value.shape[1] > 1 else value).squeeze()

    def __reduce_ex__(self, protocol):
        raise AssertionError("a module is never pickled or copied")


def train(out, net, source="tic-tac-toe", keys=None, **options):
    return stonezero.train(source, net=net, out=out, set=SMALL | (keys or {}), threads=1, **options)


def same_weights(one, other):
    pairs = zip(one.state_dict().values(), other.state_dict().values(), strict=True)
    return all(torch.equal(*pair) for pair in pairs)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    net, out = Tower(width=64), tmp_path_factory.mktemp("own") / "run"
    keys = {"selfplay.games": 128, "learner.learning_rate": 0.01, "learner.reuse": 8}
    keys |= {
        "selfplay.opening_moves": 6,
        "rating.games": 20,
        "rating.every": 5,
        "keep.models": True,
    }
    return net, train(out, net, keys=keys, iterations=10)


def test_a_module_learns_the_games_true_values_and_moves(trained):
    values = {}

    def value_of(state):
        """For the mover, by minimax."""
        if state.result != "none":
            return -1 if state.result != "draw" else 0
        if state not in values:
            values[state] = max(-value_of(state.play(move)) for move in state.legal_moves())
        return values[state]

    def judged(bot):
        answers = bot.evaluate(list(values))
        moves = zip(values, answers.policy.argmax(axis=1), strict=True)
        errors = [-value_of(each.play(each.move(action))) < values[each] for each, action in moves]
        return np.corrcoef(answers.value, list(values.values()))[0, 1], np.mean(errors)

    _, run = trained
    value_of(run.bot.game.initial_state())
    agreement, errors = judged(run.bot)
    _, first_errors = judged(stonezero.load_run(run.folder, net=Tower(width=64), iteration=0).bot)
    assert agreement > 0.3
    assert errors < first_errors / 2


def test_its_run_has_ratings_events_and_a_report(trained, tmp_path):
    _, run = trained
    assert [row["iteration"] for row in run.ratings] == [0, 5, 10]
    assert (run.elo, run.config["net"]) == (run.ratings[-1]["elo"], "module")
    [events] = run.folder.glob("events.out.tfevents.*")
    assert all(tag in events.read_bytes() for tag in (b"loss/total", b"rating/elo"))
    command = ["stonezero", "report", run.folder, "--out", tmp_path / "page.html"]
    assert not subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "<svg" in (tmp_path / "page.html").read_text()


def test_load_run_fills_the_callers_module_and_has_no_bot_without_one(trained, monkeypatch):
    net, run = trained
    for name in ("load", "loads", "Unpickler"):
        monkeypatch.delattr(pickle, name)
    plain = stonezero.load_run(run.folder)
    assert (plain.bot, plain.metrics, plain.ratings) == (None, run.metrics, run.ratings)
    fresh = Tower(width=64, seed=1)
    assert stonezero.load_run(run.folder, net=fresh).bot is not None
    assert same_weights(fresh, net)
    with pytest.raises(ValueError, match=r"torch module.*load_run"):
        stonezero.Bot.load(run.folder)

    narrow = Tower(width=8)
    with pytest.raises(ValueError, match=r"body\.1\.weight has shape \(8, \d+\)"):
        stonezero.load_run(run.folder, net=narrow)
    assert same_weights(narrow, Tower(width=8))


def test_a_runs_bot_keeps_its_weights_when_the_module_is_used_again(trained):
    _, run = trained
    shared, states = Tower(width=64), [run.bot.game.initial_state()]
    last = stonezero.load_run(run.folder, net=shared).bot
    first = stonezero.load_run(run.folder, net=shared, iteration=0).bot
    assert np.array_equal(last.evaluate(states).logits, run.bot.evaluate(states).logits)
    assert not np.array_equal(last.evaluate(states).logits, first.evaluate(states).logits)
    assert same_weights(shared, Tower(width=64))
    assert shared.training


def test_a_run_that_is_interrupted_anywhere_resumes_to_the_same_weights(tmp_path):
    class Interrupted(Tower):
        def forward(self, observation, action_mask):
            if stops and stops[-1](self):
                stops.pop()
                raise KeyboardInterrupt
            return super().forward(observation, action_mask)

    def go(name, seed):
        nets.append(net := Interrupted(seed=seed))
        optimizer = torch.optim.SGD(net.parameters(), lr=0.1, momentum=0.9)
        keys = {"rating.games": 4, "rating.every": 2}
        options = {"iterations": 5, "resume": True, "on_iteration": seen.append}
        return train(tmp_path / name, net, keys=keys, optimizer=optimizer, **options)

    nets, seen, stops = [], [], []
    whole = go("whole", 0)
    seen.clear()
    # In a rating, in a step, and in self-play.
    stops += [lambda net: len(seen) == 3 and not net.training]
    stops += [lambda net: len(seen) == 2 and net.training, lambda net: len(seen) == 2]
    for seed in range(3):  # only the first one's weights count
        with pytest.raises(KeyboardInterrupt):
            go("parts", seed)
        saved = Interrupted()
        stonezero.load_run(tmp_path / "parts", net=saved)
        assert same_weights(nets[-1], saved)
    parts = go("parts", 9)
    assert (parts.folder / MODEL).read_bytes() == (whole.folder / MODEL).read_bytes()
    assert [row["elo"] for row in parts.ratings] == [row["elo"] for row in whole.ratings]


def test_a_loss_gets_all_that_the_module_returns_and_an_optimizer_keeps_its_rate(tmp_path):
    class WithMore(Tower):
        def forward(self, observation, action_mask):
            return *super().forward(observation, action_mask), "more"

    def value_alone(logits, value, more, batch):
        assert (more, value.shape, logits.shape) == ("more", (128,), batch.policy.shape)
        assert torch.allclose((batch.policy * batch.action_mask).sum(1), torch.ones(128))
        return (value - batch.value).square().mean()

    net, before = WithMore(), Tower()
    optimizer, random = torch.optim.SGD(net.parameters(), lr=0.05), torch.get_rng_state()
    [row] = train(tmp_path, net, loss=value_alone, optimizer=optimizer, iterations=1).metrics
    assert same_weights(net.policy, before.policy)
    assert not same_weights(net.value, before.value)
    assert row["loss"] == pytest.approx(row["value_loss"])
    assert 0 < row["learning_rate"] < optimizer.param_groups[0]["lr"] == 0.05
    assert torch.equal(random, torch.get_rng_state())
    [stage] = json.loads((tmp_path / "history.json").read_text())["stages"]
    assert stage["settings"]["loss"].startswith("value_alone, ")
    with pytest.raises(ValueError, match=r"optimizer is AdamW.* has SGD"):
        train(tmp_path, net, iterations=2, resume=True)


@pytest.mark.parametrize(
    ("game", "rules", "outcomes"),
    [("pig", {"players": 3, "goal": 12}, 3), ("2048", {}, 1), ("connect-four", {}, 3)],
)
def test_every_kind_of_value_is_learned(tmp_path, game, rules, outcomes):
    net = Tower(game, outcomes=outcomes, **rules).double()
    keys = {"learner.learning_rate": 0.02, "learner.reuse": 8, "rating.games": 3 * (game == "pig")}
    run = train(tmp_path, net, game, keys, rules=rules, iterations=2)
    assert all(0 < row["value_loss"] < 1 for row in run.metrics)
    assert not same_weights(net.value, Tower(game, outcomes=outcomes, **rules).double().value)
    assert stonezero.match(run.bot.game, run.bot, "random", games=3, nodes=4, seed=0).score >= 0


def test_a_modules_defaults_replace_those_of_a_built_in_game(tmp_path):
    keys = {"selfplay.games": 2, "rating.games": 0}
    options = {"rules": {"turn_limit": 4}, "set": keys, "iterations": 1, "threads": 1}
    run = stonezero.train("fal-dachai", net=Tower("fal-dachai", 2), out=tmp_path, **options)
    selfplay = run.config["selfplay"]
    assert (selfplay["simulations"], selfplay["root_moves"], selfplay["setup_share"]) == (16, 8, 1)


def test_a_modules_limit_keeps_a_games_fewer_root_moves(tmp_path):
    run = train(tmp_path, Tower("connect-four", 2), "connect-four", iterations=1)
    assert run.config["selfplay"]["root_moves"] == 4


def test_one_of_our_nets_trains_as_a_module_and_then_saves_as_a_model(tmp_path):
    net = stonezero.torch.Net("tic-tac-toe", "mlp:32", seed=0)
    states = [net.game.initial_state().play("a1")]
    before = net.bot().evaluate(states)
    run = train(tmp_path / "run", net, iterations=2)
    net.save(tmp_path / MODEL)
    saved, own = stonezero.Bot.load(tmp_path / MODEL).evaluate(states), run.bot.evaluate(states)
    assert np.allclose(saved.policy, own.policy, atol=1e-5)
    assert not np.allclose(saved.policy, before.policy, atol=1e-5)


def test_a_loss_that_is_not_finite_ends_the_run_at_its_last_sound_weights(tmp_path):
    seen, net = [], Tower()

    def loss(logits, value, batch):
        return value.mean() * (math.nan if seen else 1)

    with pytest.raises(RuntimeError, match=r"diverged(.|\n)*iteration 1 .* is intact"):
        train(tmp_path, net, loss=loss, iterations=3, on_iteration=seen.append)
    saved = Tower()
    stonezero.load_run(tmp_path, net=saved)
    assert same_weights(net, saved)


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"net": "mlp:32"}, TypeError, "net must be a Module"),
        ({"net": Tower("tic-tac-toe", outcomes=2)}, ValueError, "value of net must have shape"),
        ({"device": "cpu"}, ValueError, "device: a module stays on its own"),
        ({"cluster": "local:1"}, ValueError, "cluster: workers cannot"),
        ({"keys": {"net": "mlp:32"}}, ValueError, "both a module and a key"),
        ({"optimizer": torch.optim.SGD(Tower().parameters())}, ValueError, "not those of net"),
        ({"loss": nn.Linear(1, 1)}, ValueError, "loss has parameters to train"),
        ({"net": stonezero.torch.Net("connect-four", "mlp:8")}, ValueError, "give net.game"),
        ({"net": None, "loss": abs}, ValueError, "loss is for a torch module"),
        ({"net": None, "keys": {"net": "module"}}, ValueError, "needs that module"),
    ],
)
def test_a_refusal_names_its_cause_and_leaves_no_folder(tmp_path, options, error, words):
    with pytest.raises(error, match=words):
        train(tmp_path / "run", **{"net": Tower()} | options, iterations=1)
    assert not (tmp_path / "run").exists()


@pytest.mark.filterwarnings(
    "ignore:.*differs from what trained"
)  # under another Python, its code does
def test_the_stored_sample_answers_as_it_did_and_resumes(tmp_path):
    folder = shutil.copytree(SAMPLE, tmp_path / "run")
    bot = stonezero.load_run(folder, net=Tower(width=2, seed=1)).bot
    logits = bot.evaluate([bot.game.initial_state()]).logits[0]
    assert np.allclose(logits, json.loads((SAMPLE / "logits.json").read_text()), atol=1e-5)
    run = stonezero.train(folder, net=Tower(width=2, seed=1), iterations=2, resume=True)
    assert [row["iteration"] for row in run.metrics] == [1, 2]

    model = bytearray((folder / MODEL).read_bytes())
    model[-1] ^= 1
    (folder / MODEL).write_bytes(model)
    with pytest.raises(ValueError, match="damaged"):
        stonezero.load_run(folder, net=Tower(width=2))


def test_a_run_that_lost_its_checkpoints_is_told_how_to_keep_its_weights(trained, tmp_path):
    net, run = trained
    folder = shutil.copytree(run.folder, tmp_path / "run")
    shutil.rmtree(folder / "checkpoints")
    heir = Tower(width=64, seed=1)
    with pytest.raises(ValueError, match=r"load_run\(folder, net=module\)"):
        train(tmp_path / "next", heir, iterations=1, start_from=folder)
    stonezero.load_run(folder, net=heir)
    assert same_weights(heir, net)


def test_variants_get_other_labels_and_seeds_do_not():
    from stonezero._module.labels import loss_label, module_label

    def variant(change, seed=0):
        net = Tower(seed=seed)
        net.seed, net.options = seed, SimpleNamespace(skips=[1, 2])
        change(net)
        return module_label(net)

    def weighted(weights):
        return lambda logits, value, batch: weights["value"] * value.mean()

    changes = [
        lambda net: None,
        lambda net: net.options.skips.append(3),
        lambda net: net.policy.requires_grad_(False),
        lambda net: net.bfloat16(),
        lambda net: setattr(net.body[4], "p", 0.5),
        lambda net: setattr(net, "scale", np.float32(2)),
    ]
    assert len({variant(change) for change in changes}) == len(changes)
    assert variant(changes[0], seed=1) == variant(changes[0])
    losses = [weighted({"value": 0}), weighted({"value": 1})]
    losses += [functools.partial(weighted, a=1), functools.partial(weighted, b=1)]
    losses += [nn.Sequential(nn.CrossEntropyLoss(label_smoothing=each)) for each in (0, 0.1)]
    assert len(set(map(loss_label, losses))) == len(losses)
    assert loss_label(weighted({"value": 1})) == loss_label(losses[1])


def test_a_resume_may_unfreeze_layers_and_says_that_the_module_differs(tmp_path):
    net = Tower()
    net.body[1].requires_grad_(False)
    net.body[2].eval()
    train(tmp_path, net, iterations=1)
    assert same_weights(net.body[1], Tower().body[1])
    assert net.body[2].num_batches_tracked == 0
    net.requires_grad_(True).body[3] = nn.Tanh()
    with pytest.warns(UserWarning, match="net .* differs from what trained the run"):
        stonezero.load_run(tmp_path, net=net)
    with pytest.warns(UserWarning, match="net .* differs from what trained the run so far"):
        train(tmp_path, net, iterations=2, resume=True)
    assert not same_weights(net.body[1], Tower().body[1])


def test_autocast_sees_each_steps_weights(tmp_path):
    class Watched(Tower):
        def forward(self, observation, action_mask):
            with torch.autocast("cpu", enabled=False):
                exact = self.policy.bias.bfloat16()
            cast = self.policy(torch.zeros(1, 32))[0]
            assert torch.equal(cast, exact)
            return super().forward(observation, action_mask)

    with torch.autocast("cpu", dtype=torch.bfloat16):
        keys = {"learner.learning_rate": 0.5, "rating.games": 2}
        assert len(train(tmp_path, Watched(), keys=keys, iterations=1).ratings) == 2


def test_an_optimizer_that_a_scheduler_has_stopped_is_refused(tmp_path):
    net = Tower()
    optimizer = torch.optim.SGD(net.parameters())
    torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: step / 100)
    with pytest.raises(ValueError, match="rate of 0; a run has its own schedule"):
        train(tmp_path, net, optimizer=optimizer, iterations=1)
