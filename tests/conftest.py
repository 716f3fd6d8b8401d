"""Run these with scripts/python, which puts the built command on the PATH."""

import json
import os
import shutil
import subprocess
import zlib
from pathlib import Path

import pytest
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

# Game files are compiled into the build, and not into the user's own cache.
if _command := shutil.which("stonezero"):
    os.environ["STONEZERO_CACHE_DIR"] = str(Path(_command).parents[1] / "game-cache")


class Command:
    """The stonezero executable, run in a scratch folder."""

    def __init__(self, folder):
        self.path = shutil.which("stonezero")
        self.folder = folder
        assert self.path, "run the tests with scripts/test or scripts/python -m pytest"

    def run(self, *arguments, status=0, **options):
        options.setdefault("input", "")
        done = subprocess.run(
            [self.path, *map(str, arguments)],
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=120,
            **options,
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done

    def __call__(self, *arguments, **options):
        return self.run(*arguments, **options).stdout

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--json", **options))

    def refusal(self, *arguments):
        done = self.run(*arguments, status=2)
        assert done.stdout == ""
        assert done.stderr.startswith("stonezero: error: ")
        return done.stderr


class StoredFiles:
    """Our safetensors files through the reference library, with the checksum of docs/formats.md."""

    def read(self, path):
        with safe_open(path, framework="numpy") as file:
            return file.metadata(), load_file(path)

    def write(self, path, metadata, tensors):
        lines = "".join(f"{key}={metadata[key]}\n" for key in sorted(metadata) if key != "checksum")
        data = b"".join(tensors[name].tobytes() for name in sorted(tensors))
        checksum = f"crc32:{zlib.crc32(lines.encode() + data):08x}"
        save_file(tensors, path, metadata | {"checksum": checksum})


@pytest.fixture(autouse=True)
def hidden_gpu():
    """Runs on a GPU do not repeat exactly, so a test sees one only after undoing this."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CUDA_VISIBLE_DEVICES", "")
        yield patch


@pytest.fixture
def stored():
    return StoredFiles()


@pytest.fixture
def cli(tmp_path):
    return Command(tmp_path)


@pytest.fixture
def root():
    return Path(__file__).resolve().parents[1]


@pytest.fixture(params=["stones", "fal-dachai", "connect-four"])
def game(request):
    return request.param
