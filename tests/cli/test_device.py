"""Whole runs on LibTorch's devices. The CUDA ones skip where there is no GPU."""

import json
import shutil

import pytest

SETTINGS = """net=resnet:1x16 selfplay.games=16 selfplay.simulations=4 selfplay.cache_mb=1
    learner.batch_size=128 learner.window=2000 rating.games=0 baseline.games=0"""
SMALL = [f"--set={setting}" for setting in SETTINGS.split()]
NAMES = {"cuda": "on the GPU (CUDA, ", "libtorch-cpu": "on the CPU (LibTorch, bf16)"}

pytestmark = pytest.mark.skipif(
    not shutil.which("stonezero-train"), reason="built without LibTorch"
)


@pytest.fixture(params=NAMES)
def device(request, cli, hidden_gpu):
    if request.param == "cuda":
        hidden_gpu.undo()
    # The device is chosen before the model is looked for.
    cause = cli.refusal("train", "stones", "--device", request.param, "--from", "absent")
    if "--device cuda" in cause:
        pytest.skip(cause.removeprefix("stonezero: error: ").strip())
    return request.param


def iterations(folder):
    lines = (folder / "metrics.jsonl").read_text().splitlines()
    return [json.loads(line)["iteration"] for line in lines]


def test_a_checkpoint_moves_between_the_device_and_the_cpu(cli, tmp_path, stored, device):
    steps = []
    for total, place in enumerate((device, "cpu", device), 1):
        command = ["train", "connect-four", *SMALL, "--out=run", "--resume", "--threads=2"]
        done = cli.run(*command, f"--iterations={2 * total}", f"--device={place}")
        assert (NAMES[device] in done.stdout, done.stderr) == (place == device, "")
        metadata, tensors = stored.read(max((tmp_path / "run/checkpoints").iterdir()))
        assert {str(tensor.dtype) for tensor in tensors.values()} == {"float32"}
        steps.append(int(metadata["steps"]))
    assert 0 < steps[0] < steps[1] < steps[2]
    assert iterations(tmp_path / "run") == [1, 2, 3, 4, 5, 6]
    assert cli.json("analyze", "connect-four", "--bot=run", "--nodes=5")["nodes"] == 5


def test_each_gpu_config_runs(cli, tmp_path, root, game, device):
    fewer = ["--set=selfplay.games=2", "--set=selfplay.simulations=1", "--iterations=1"]
    config = root / f"configs/gpu/{game}.yaml"
    assert NAMES[device] in cli("train", config, *SMALL, *fewer, "--device", device, "--out=run")
    assert iterations(tmp_path / "run") == [1]


def test_divergence_on_the_device_ends_the_run(cli, device):
    wild = ["--set=learner.learning_rate=1000", "--set=learner.weight_decay=1000"]
    done = cli.run("train", "connect-four", *SMALL, *wild, "--device", device, status=1)
    assert "diverged" in done.stderr


def test_auto_takes_a_gpu_only_for_a_residual_net(cli, device):
    train = ["train", "connect-four", *SMALL, "--iterations=1"]
    first_line = cli(*train).splitlines()[0]
    assert ("on the GPU" if device == "cuda" else "on the CPU") in first_line
    assert "LibTorch" not in first_line
    done = cli.run(*train, "--set=net=mlp:16", "--verbose")
    assert "on the CPU" in done.stdout
    assert "only a residual net repays a GPU" in done.stderr


@pytest.mark.parametrize("net", ["mlp:16", "cell:1x32"])
def test_the_cores_play_a_small_net_and_the_device_learns_it_in_floats(cli, tmp_path, device, net):
    def first_iteration(place):
        train = ["train", "stones", *SMALL, f"--set=net={net}", "--iterations=1", f"--out={place}"]
        text = cli(*train, f"--device={place}", "--threads=7", "--set=learner.batch_size=256")
        return text, json.loads((tmp_path / place / "metrics.jsonl").read_text())

    (text, found), (_, expected) = first_iteration(device), first_iteration("cpu")
    assert "float)" in text.splitlines()[0]
    games = ("positions", "draw_rate", "first_player_win_rate")
    assert [found[key] for key in games] == [expected[key] for key in games]
    assert found["policy_loss"] == pytest.approx(expected["policy_loss"], rel=0.3)
