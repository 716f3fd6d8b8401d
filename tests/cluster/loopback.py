"""Real Dask processes on 127.0.0.1, and training runs that are watched as they go."""

import json
import os
import subprocess
import sys
import time

NO_HTTP = "--no-dashboard --dashboard-address 127.0.0.1:0"  # as docs/scaling.md has it
QUIET = ["--host=127.0.0.1", *NO_HTTP.split()]


def wait_for(condition, describe=str):
    limit = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < limit, describe()
        time.sleep(0.01)


class Processes:
    """Ends all that it started."""

    def __init__(self, folder):
        self.folder, self.started = folder, []

    def start(self, *command, folder=None, env=None):
        """Its output goes to the file `log`. By default it has a folder of its own."""
        home = self.folder / f"process-{len(self.started)}"
        home.mkdir()
        with (home / "log").open("w") as log:
            process = subprocess.Popen(
                list(map(str, command)),
                cwd=folder or home,
                env=os.environ | {"DASK_TEMPORARY_DIRECTORY": str(home)} | (env or {}),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        process.log = home / "log"
        self.started.append(process)
        return process

    def close(self):
        for process in self.started:
            process.kill()
            process.wait()


class Cluster:
    def __init__(self, processes, protocol="tcp", *options):
        self.processes = processes
        file = processes.folder / f"scheduler-{len(processes.started)}.json"
        self.scheduler = self._dask(
            "scheduler", "--port=0", f"--protocol={protocol}", f"--scheduler-file={file}", *options
        )
        wait_for(
            lambda: file.exists() and file.read_text().endswith("}"), self.scheduler.log.read_text
        )
        self.address = json.loads(file.read_text())["address"]

    def add(self, name, *options, env=None):
        return self._dask(
            "worker",
            self.address,
            "--no-nanny",
            "--nthreads=1",
            f"--name={name}",
            *options,
            env=env,
        )

    def _dask(self, *arguments, env=None):
        return self.processes.start(sys.executable, "-m", "dask", *arguments, *QUIET, env=env)


class Run:
    def __init__(self, processes, cli, name, *arguments):
        self.folder = cli.folder / name
        self.process = processes.start(
            cli.path, "train", *arguments, f"--out={name}", folder=cli.folder
        )

    def output(self):
        return self.process.log.read_text()

    def lines(self):
        path = self.folder / "metrics.jsonl"
        return list(map(json.loads, path.read_text().split("\n")[:-1])) if path.exists() else []

    def history(self):
        """Figures that any game lost, repeated or changed would alter."""
        keys = ("iteration", "games", "positions", "policy_loss", "value_loss")
        return [[line[key] for key in keys] for line in self.lines()]

    def until(self, condition):
        wait_for(lambda: condition() or self.process.poll() is not None, self.output)
        assert condition(), self.output()

    def says(self, text):
        self.until(lambda: text in self.output())

    def advances(self, iterations):
        wanted = len(self.lines()) + iterations
        self.until(lambda: len(self.lines()) >= wanted)

    def end(self, number):
        os.kill(self.process.pid, number)
        return self.process.wait(timeout=60)
