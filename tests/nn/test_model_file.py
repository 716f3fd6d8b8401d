"""The model file against the reference safetensors library and docs/formats.md."""

import numpy as np
import pytest


def test_a_model_rewritten_by_the_reference_library_is_the_same_model(
    cli, root, stored, tmp_path, game
):
    shipped = root / "models" / f"{game}.safetensors"
    metadata, tensors = stored.read(shipped)
    assert (metadata["format"], metadata["game"]) == ("stonezero-model", game)
    stored.write(tmp_path / "copy.safetensors", metadata, tensors)
    cli("export", "copy.safetensors", "--out", "back.safetensors")
    assert (tmp_path / "back.safetensors").read_bytes() == shipped.read_bytes()


@pytest.mark.parametrize(
    ("changes", "extra", "cause"),
    [
        ({"feature_version": "99"}, {}, "feature_version is '99'"),
        ({"game": "chess"}, {}, "unknown game"),
        ({"net": "mlp:4096x8"}, {}, "no tensor hidden.0.weight"),
        ({}, {"spare": np.zeros(2, np.float32)}, "tensors that its net lacks"),
        ({}, {"value.bias": np.zeros(3, np.float16)}, "not of type F32"),
    ],
)
def test_a_whole_file_that_does_not_fit_is_refused(
    cli, root, stored, tmp_path, changes, extra, cause
):
    metadata, tensors = stored.read(root / "tests/data/formats/v1/stones.safetensors")
    stored.write(tmp_path / "odd.safetensors", metadata | changes, tensors | extra)
    message = cli.refusal("analyze", "stones", "--bot", "odd.safetensors")
    assert "odd.safetensors: " in message
    assert cause in message


def test_a_version_1_run_folder_is_a_bot(cli, root):
    folder = root / "tests/data/formats/v1/run"
    assert cli.json("analyze", "stones", "--bot", folder, "--nodes", 5)["nodes"] == 5
