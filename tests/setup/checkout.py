"""A small stand-in for the project, with its real scripts, and a mock of what they install."""

import io
import os
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TOOLS = Path(sys.executable).parent


def put(file, text):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)
    return file


def program(file, text):
    put(file, f"#!/bin/sh\n{text}\n").chmod(0o755)


def archive(file, files):
    with tarfile.open(file, "w:gz") as tar:
        for name, text in files.items():
            entry = tarfile.TarInfo(f"top-1.0/{name}")
            entry.size = len(text)
            tar.addfile(entry, io.BytesIO(text.encode()))
    return file


class Checkout:
    def __init__(self, folder):
        self.root = folder.resolve() / "checkout"
        self.work = self.root / ".stonezero"
        self.tools = folder / "tools"  # first on the PATH
        self.tools.mkdir()
        shutil.copytree(ROOT / "scripts", self.root / "scripts")
        shutil.copytree(ROOT / "cmake", self.root / "cmake")
        self.env = {"PATH": f"{self.tools}:{TOOLS}:{os.environ['PATH']}", "HOME": str(folder)}

    def run(self, line, status=0, **variables):
        done = subprocess.run(
            ["bash", "-c", line],
            cwd=self.root,
            env=self.env | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done
