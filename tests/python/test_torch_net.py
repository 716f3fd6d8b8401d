import copy
import pickle
import shutil
import subprocess
import sys

import numpy as np
import pytest
import stonezero
from stonezero import Bot, Game

torch = pytest.importorskip("torch")
from stonezero.torch import Net  # noqa: E402

FAMILIES = ["mlp:16-8+pairs8+lines", "cell:2x32", "resnet:2x16"]
families = pytest.mark.parametrize("family", FAMILIES)


def features_of(states):
    return torch.from_numpy(np.stack([state.features() for state in states]))


def shaken(net):
    """So that no tensor is still at zero, where a mistake in its use would not show."""
    generator = torch.Generator().manual_seed(0)
    for weight in net.parameters():
        weight.data += 0.05 * torch.randn(weight.shape, generator=generator)
    return net


def same_weights(net, other):
    ours, theirs = net.state_dict(), other.state_dict()
    return ours.keys() == theirs.keys() and all(ours[name].equal(theirs[name]) for name in ours)


@torch.no_grad()
def check_agrees(net, bot, states):
    expected, features = bot.evaluate(states), features_of(states)
    (logits, value), outputs = net(features), net.outputs(features)
    legal = np.isfinite(expected.logits)
    assert np.ptp(expected.value) > 1e-3
    assert (logits.shape, value.shape) == (legal.shape, expected.value.shape)
    assert np.allclose(logits.numpy()[legal], expected.logits[legal], atol=1e-4, rtol=1e-5)
    assert np.allclose(value.numpy(), expected.value, atol=1e-4, rtol=1e-4)
    for name in ("chances", "shares"):
        native = getattr(expected, name)
        assert (name in outputs) == (native is not None)
        assert native is None or np.allclose(outputs[name].numpy(), native, atol=1e-4)


@pytest.mark.parametrize("name", ["stones", "fal-dachai", "connect-four", "go", "backgammon"])
def test_a_shipped_net_agrees_and_saves_as_it_came(name, root, tmp_path, stored, random_states):
    path = root / f"models/{name}.safetensors"
    net = Net.load(path)
    assert net.game == Game(name)
    check_agrees(net, Bot.load(path), random_states(name, 100))
    assert net.state_dict().keys() == stored.read(path)[1].keys()
    net.save(tmp_path / "copy.safetensors")
    assert same_weights(net, Net.load(tmp_path / "copy.safetensors"))


@pytest.mark.parametrize("path", ["v1/fal-dachai.safetensors", "v1/resnet-run", "v1/run"])
def test_released_models_load(path, root, random_states):
    bot = Bot.load(root / "tests/data/formats" / path)
    for source in (bot, root / "tests/data/formats" / path):
        check_agrees(Net.load(source), bot, random_states(bot.game.name, 50))


@pytest.mark.parametrize(
    ("name", "family"),
    [
        *(("tests/data/games/assorted.cpp", family) for family in FAMILIES),
        ("fal-dachai", "cell:1x32"),
        ("2048", "mlp:16+lines8"),
        ("ludo", "resnet:1x16"),
    ],
)
def test_a_new_net_saves_as_a_model_that_agrees(name, family, root, tmp_path, random_states):
    name = root / name if "/" in name else name
    net = shaken(Net(name, family, seed=0))
    net.save(tmp_path / "net.safetensors")
    check_agrees(net, Bot.load(tmp_path / "net.safetensors"), random_states(name, 50))
    assert same_weights(net, Net.load(tmp_path / "net.safetensors", game=name))


def test_a_game_files_model_loads_with_its_file(root, random_states):
    run, file = root / "tests/data/formats/patterns", root / "tests/data/games/tiny.cpp"
    check_agrees(Net.load(run, game=file), Bot.load(run), random_states(file, 20))
    with pytest.raises(ValueError, match="plays tiny, not hex"):
        Net.load(run, game="hex")


def test_it_keeps_its_rules_and_follows_its_seed():
    net = Net("pig", "mlp:8", rules={"players": 6}, seed=1)
    assert net.bot().game == net.game == Game("pig", {"players": 6})
    assert net.outputs(features_of([net.game.initial_state()]))["shares"].shape == (1, 6)
    assert same_weights(net, Net(net.game, "mlp:8", seed=1))
    assert not same_weights(net, Net(net.game, "mlp:8", seed=2))
    torch.manual_seed(0)
    first, second = Net(net.game), Net(net.game)
    torch.manual_seed(0)
    assert same_weights(first, Net(net.game))
    assert not same_weights(first, second)


@families
def test_gradients_reach_every_weight_and_are_finite_on_an_empty_board(family, random_states):
    net = Net("go", family, seed=0)
    grouped = [weight for group in net.parameter_groups(1) for weight in group["params"]]
    assert sorted(map(id, grouped)) == sorted(map(id, net.parameters()))
    for states in ([net.game.initial_state()], random_states("go", 8)):
        features = features_of(states).requires_grad_()
        logits, value = net(features)
        (logits.square().sum() + value.sum()).backward()
        assert all(each.grad.isfinite().all() for each in (features, *net.parameters()))
    assert [name for name, weight in net.named_parameters() if not weight.grad.any()] == []


@families
def test_it_is_an_ordinary_module(family, random_states):
    net = shaken(Net("stones", family, seed=0))
    features = features_of(random_states("stones", 8))
    logits, _ = net(features)
    filled = Net("stones", family, seed=1)
    filled.load_state_dict(net.state_dict())
    for other in (filled, copy.deepcopy(net), pickle.loads(pickle.dumps(net))):
        assert other(features)[0].equal(logits)
        other.policy.bias.data += 1
        assert same_weights(other, Net.load(other.bot()))
        assert not same_weights(other, net)
    for dtype in (torch.bool, torch.uint8, torch.float64):
        assert net(features.to(dtype))[0].equal(logits)
    assert net(features[:0])[1].shape == (0,)
    assert copy.deepcopy(net).to("meta")(features)[0].is_meta
    with torch.autocast("cpu", torch.bfloat16):
        assert (net(features)[0] - logits).abs().max() < 0.05 * logits.abs().max()
    assert net.double()(features)[0].allclose(logits.double(), atol=1e-5)
    assert same_weights(Net.load(net.bot()), net.float())


@families
def test_a_hook_sees_each_layer_and_can_override_it(family, random_states):
    net = shaken(Net("hex", family, seed=0))
    features = features_of(random_states("hex", 5))
    logits, value = net(features)
    layers = [(n, m) for n, m in net.named_modules() if n not in ("", "hidden", "blocks")]
    assert len(layers) > 5
    seen = {}
    for name, layer in layers:
        with layer.register_forward_hook(lambda _, __, out, name=name: seen.update({name: out})):
            net(features)
        assert len(seen[name]) == 5
        with layer.register_forward_hook(lambda _, __, out: out * 0):
            unchanged = all(map(torch.equal, net(features), (logits, value)))
        assert unchanged == (name == "owners")
    summary = seen.get("summary", seen.get("hidden.1"))
    assert (summary @ net.value.weight.T + net.value.bias).allclose(seen["value"], atol=1e-6)
    assert seen["policy"].equal(logits)


@pytest.mark.parametrize("output", ["value", "chances"])
def test_a_head_for_chances_is_saved_only_if_it_was_trained(output, random_states):
    net, states = Net.load(Bot.shipped("fal-dachai")), random_states("fal-dachai", 8)
    optimizer = torch.optim.AdamW(net.parameters())
    net.outputs(features_of(states))[output][:, 0].sum().backward()
    optimizer.step()
    net.bfloat16()
    assert (net.bot().evaluate(states).chances is None) == (output == "value")
    assert Net("fal-dachai").bot().evaluate(states).chances is None


@pytest.mark.parametrize(
    ("number", "cause"), [(np.nan, "hidden.0.bias are not finite"), (1e38, "overflow")]
)
def test_weights_that_cannot_play_are_refused(number, cause, tmp_path):
    net, path = Net("connect-four", seed=0), tmp_path / "net.safetensors"
    path.write_text("old")
    net.hidden[0].bias.data[:] = number
    with pytest.raises(ValueError, match=cause):
        net.save(path)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_weights_too_large_for_the_integer_kernels_give_a_warning():
    net = Net.load(Bot.shipped("go"))
    net.stem.weight.data *= 100
    with pytest.warns(UserWarning, match="STONEZERO_PRECISION=float"):
        net.bot()


def test_bad_input_names_its_cause():
    net = Net("connect-four", "mlp:8")
    observation = torch.from_numpy(net.game.initial_state().observation()[None])
    with pytest.raises(ValueError, match=r"shape \(rows, 210\), not \(1, 2, 6, 7\)"):
        net(observation)
    with pytest.raises(TypeError, match="features must be a Tensor"):
        net([0] * 210)
    with pytest.raises(ValueError, match="two players and no chance"):
        Net("pig", "cell:1x32")
    with pytest.raises(ValueError, match="mcts> has no net"):
        Net.load("mcts")
    with pytest.raises(TypeError, match="source must be a model file"):
        Net.load(net)
    net.policy.weight = torch.nn.Parameter(net.policy.weight.T)
    with pytest.raises(ValueError, match=r"policy.weight must have shape \(7, 8\), not \(8, 7\)"):
        net.bot()


def test_a_net_trained_in_torch_beats_random_and_goes_on_natively(cli):
    torch.manual_seed(0)
    net, teacher = Net("connect-four", "mlp:64"), Bot.shipped("connect-four")
    before = net.bot()
    shard = stonezero.self_play(net.game, teacher, games=100, simulations=4, seed=0)
    features, policy = features_of(shard.states()), torch.from_numpy(shard.arrays().policy)
    optimizer = torch.optim.AdamW(net.parameter_groups(0.01))
    for _ in range(60):
        optimizer.zero_grad()
        torch.nn.functional.cross_entropy(net(features)[0], policy).backward()
        optimizer.step()
    net.save(cli.folder / "net.safetensors")
    states = shard.states()
    for bot, learned in ((before, False), (Bot.load(cli.folder / "net.safetensors"), True)):
        chosen = bot.evaluate(states).policy.argmax(1)
        assert (np.mean(chosen == policy.numpy().argmax(1)) > 0.6) == learned
    assert (
        cli.json("arena", "connect-four", "net.safetensors", "random", "--nodes=1")["score"] > 0.9
    )
    if shutil.which("stonezero-train"):
        settings = [f"--set={key}" for key in ("selfplay.games=4", "baseline.games=0")]
        cli(
            "train",
            "connect-four",
            "--from=net.safetensors",
            "--iterations=1",
            "--out=r",
            *settings,
        )
        assert Net.load(cli.folder / "r").state_dict().keys() == net.state_dict().keys()


@pytest.mark.parametrize(
    ("absent", "code"),
    [
        ("onnx", "net = stonezero.torch.Net('hex'); import torch; net(torch.zeros(1, n))"),
        ("torch", "from stonezero._onnx import export; export.encode(bot._model)"),
    ],
    ids=["onnx", "torch"],
)
def test_neither_back_end_needs_the_other(absent, code):
    start = f"import sys; sys.modules[{absent!r}] = None; import stonezero"
    start += "; bot = stonezero.Bot.shipped('hex'); n = len(bot.game.initial_state().features())"
    subprocess.run([sys.executable, "-c", f"{start}; {code}"], check=True, timeout=120)
