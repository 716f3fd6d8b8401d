"""Run these with scripts/python, which puts the built command on the PATH."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest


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


@pytest.fixture
def cli(tmp_path):
    return Command(tmp_path)


@pytest.fixture
def root():
    return Path(__file__).resolve().parents[1]


@pytest.fixture(params=["stones", "fal-dachai", "connect-four"])
def game(request):
    return request.param
