import asyncio
import contextlib
import logging
import re
import shutil
import signal
import socket
from pathlib import Path

import dask
import psutil
import pytest
import stonezero
from distributed import Client, Security
from loopback import NO_HTTP, Cluster, Processes, Run, wait_for
from stonezero._cluster import connection
from stonezero._core import SELFPLAY_FINGERPRINT

SETTINGS = """net=mlp:16 selfplay.games=48 selfplay.simulations=8 selfplay.cache_mb=1
    learner.window=2500 rating.games=0 baseline.games=0 threads=1"""
SMALL = [f"--set={setting}" for setting in SETTINGS.split()]
ENDLESS = ["stones", *SMALL, "--iterations=1000000"]
FRESH = "--set=cluster.staleness=0"  # which makes a cluster's run the same as a local one

pytestmark = pytest.mark.skipif(
    not shutil.which("stonezero-train"), reason="built without LibTorch"
)


@pytest.fixture
def processes(tmp_path_factory):
    with contextlib.closing(Processes(tmp_path_factory.mktemp("dask"))) as each:
        yield each


def assert_same_as_undisturbed(processes, cli, run, *place):
    history = run.history()
    reference = Run(processes, cli, "reference", *ENDLESS, *place)
    reference.until(lambda: len(reference.lines()) >= len(history))
    reference.end(signal.SIGINT)
    assert history == reference.history()[: len(history)]


def running(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


@pytest.mark.parametrize(
    "source",
    ["fal-dachai --rule=take=orthogonal", "pig --rule=players=3 --rule=goal=20"],
    ids=["a duel", "dice"],
)
def test_a_local_cluster_makes_the_same_run_folder_as_threads(cli, tmp_path, source):
    command = ["train", *source.split(), *SMALL, FRESH, "--iterations=3"]
    cli(*command, "--out=threads")
    done = cli.run(*command, "--out=workers", "--cluster=local:2")
    assert ("2 workers, 2 threads" in done.stdout, done.stderr) == (True, "")

    def files(name):
        folder = tmp_path / name
        paths = [folder / "config.yaml", folder / "model.safetensors", *folder.glob("shards/*")]
        return {path.name: path.read_bytes() for path in paths}

    assert len(files("threads")) > 2
    assert files("workers") == files("threads")


def test_workers_get_a_game_files_build_and_the_start_positions(cli, processes, root, tmp_path):
    (tmp_path / "starts").write_text("B2/3/3 w\n3/1B1/3 w\n")
    command = [root / "tests/data/games/fickle.cpp", *SMALL, FRESH, "--iterations=2"]
    command += ["--positions=starts", "--set=selfplay.positions_share=0.5"]
    cli("train", *command, "--out=threads")

    def bare(name):  # no compiler, and nothing cached
        return {"CXX": "false", "STONEZERO_CACHE_DIR": str(tmp_path / name)}

    cluster = Cluster(processes)
    cluster.add("sound", env=bare("sound"))
    run = Run(processes, cli, "run", *command, f"--cluster={cluster.address}")
    assert run.process.wait(timeout=60) == 0, run.output()
    for name in ("model.safetensors", "shards/0000000002.safetensors"):
        assert (run.folder / name).read_bytes() == (tmp_path / "threads" / name).read_bytes()

    cluster.add("odd", env=bare("odd") | {"FICKLE_HOLDER_LOSES": "1"})
    command[command.index("--iterations=2")] = "--iterations=1000000"
    run = Run(processes, cli, "again", *command, f"--cluster={cluster.address}")
    run.says("the game fickle plays otherwise there")
    assert "worker odd at" in run.output()


def test_workers_may_join_die_and_stall(cli, processes):
    cluster = Cluster(processes)
    place = [f"--cluster={cluster.address}", "--set=cluster.staleness=2"]
    run = Run(processes, cli, "run", *ENDLESS, *place)
    run.says("waiting")
    first = cluster.add("first")
    run.advances(5)
    for process in (cluster.scheduler, first):
        sockets = psutil.Process(process.pid).net_connections()
        assert {each.laddr.ip for each in sockets} == {"127.0.0.1"}
    if (maps := Path(f"/proc/{first.pid}/maps")).exists():
        assert "_core" in maps.read_text()
        assert "libtorch" not in maps.read_text()

    first.kill()
    run.until(lambda: run.output().count("waiting") == 2)
    assert "worker first at" in run.output()
    second = cluster.add("second")
    cluster.add("third")
    run.until(lambda: run.lines()[-1]["workers"] == 2)

    second.send_signal(signal.SIGSTOP)
    run.advances(8)
    assert any("second" in line and "late" in line for line in run.output().splitlines())
    second.send_signal(signal.SIGCONT)  # it now returns games that were already counted
    run.until(lambda: run.lines()[-1]["workers"] == 2)
    run.advances(3)

    assert run.end(signal.SIGINT) == 0
    assert f"--resume --cluster {cluster.address}" in run.output()
    assert [line["staleness"] for line in run.lines()][:5] == [0, 1, 2, 2, 2]
    assert {line["staleness"] for line in run.lines()} == {0, 1, 2}
    assert_same_as_undisturbed(processes, cli, run, *place)


def test_the_manual_keeps_every_http_server_on_its_machine(root):
    commands = re.findall(r"^ +dask \w+ .*", (root / "docs/scaling.md").read_text(), re.MULTILINE)
    assert len(commands) >= 2
    assert [each for each in commands if NO_HTTP not in each] == []


@pytest.mark.parametrize(
    ("ours", "dasks"), [(logging.WARNING, logging.CRITICAL), (logging.INFO, logging.INFO)]
)
def test_a_local_cluster_logs_only_when_the_run_is_verbose(monkeypatch, caplog, ours, dasks):
    caplog.set_level(ours, "stonezero")
    monkeypatch.setattr(connection, "SpecCluster", dict)
    monkeypatch.setattr(dask.config, "set", dict)
    spec = connection._local_cluster("local:1")
    assert spec["silence_logs"] == spec["workers"][0]["options"]["silence_logs"] == dasks


def use_tls(monkeypatch, folder):
    keys = Security.temporary()
    files = {"CA_FILE": keys.tls_ca_file}
    for role in ("CLIENT", "SCHEDULER", "WORKER"):
        files |= {f"{role}__CERT": keys.tls_client_cert, f"{role}__KEY": keys.tls_client_key}
    for name, text in files.items():
        (folder / name).write_text(text)
        monkeypatch.setenv(f"DASK_DISTRIBUTED__COMM__TLS__{name}", str(folder / name))
    monkeypatch.setenv("DASK_DISTRIBUTED__COMM__REQUIRE_ENCRYPTION", "True")


@pytest.mark.parametrize("protocol", ["tcp", "tls"])
def test_a_run_resumes_after_its_scheduler_is_restarted(cli, processes, monkeypatch, protocol):
    if protocol == "tls":
        use_tls(monkeypatch, processes.folder)
    cluster = Cluster(processes, protocol)
    assert cluster.address.startswith(f"{protocol}://127.0.0.1:")
    cluster.add("first")
    run = Run(processes, cli, "run", *ENDLESS, FRESH, f"--cluster={cluster.address}")
    run.advances(5)
    cluster.scheduler.kill()
    assert run.process.wait(timeout=60) == 1
    done = len(run.lines())
    assert f"the connection to the scheduler at {cluster.address} was lost" in run.output()
    assert f"checkpoint of iteration {done} " in run.output()
    assert "Traceback" not in run.output()

    cluster = Cluster(processes, protocol)
    cluster.add("second")
    run = Run(processes, cli, "run", "run", "--resume", f"--cluster={cluster.address}")
    run.says(f"Resuming after iteration {done},")
    run.advances(5)
    assert run.end(signal.SIGTERM) == 0
    assert_same_as_undisturbed(processes, cli, run)


@pytest.mark.parametrize("victim", ["trainer", "client"])
def test_a_killed_driver_leaves_no_process_and_loses_no_checkpoint(cli, processes, victim):
    run = Run(processes, cli, "run", *ENDLESS, FRESH, "--cluster=local:1")
    run.advances(3)
    family = psutil.Process(run.process.pid).children(recursive=True)
    places = {each.laddr.ip for member in family for each in member.net_connections()}
    assert places == {"127.0.0.1"}
    assert 8787 not in {each.laddr.port for member in family for each in member.net_connections()}
    if victim == "trainer":
        run.end(signal.SIGKILL)
    else:
        family[0].kill()
        assert run.process.wait(timeout=60) == 1
        assert "client ended unexpectedly" in run.output()
    wait_for(lambda: not any(map(running, family)))

    run = Run(processes, cli, "run", "run", "--resume")  # a run may leave the cluster
    run.advances(3)
    run.end(signal.SIGINT)
    assert_same_as_undisturbed(processes, cli, run)


def test_unfit_workers_are_named_and_weights_go_out_once_a_version(cli, processes):
    older = "--preload=import stonezero; stonezero.__version__ = '0.0.1'"
    cluster = Cluster(processes, "tcp", older)  # a scheduler plays nothing, so any version will do
    cluster.add("old", older)
    core = "--preload=from stonezero import _core; vars(_core)"
    cluster.add("edited", f"{core}.update(SELFPLAY_FINGERPRINT='a1')")
    cluster.add("bare", "--preload=import sys; sys.modules['stonezero'] = None")
    options = ["--set=selfplay.cache_mb=400", "--iterations=6", f"--cluster={cluster.address}"]
    run = Run(processes, cli, "run", "stones", *SMALL, *options)
    run.until(lambda: run.output().count("is refused") == 3)
    run.says("waiting")
    refusals = {line.split()[3]: line for line in run.output().splitlines() if "refused" in line}
    assert f"0.0.1, and this run has {stonezero.__version__}" in refusals["old"]
    assert f"fingerprint a1, and this run has {SELFPLAY_FINGERPRINT}" in refusals["edited"]
    assert "cannot import stonezero" in refusals["bare"]
    assert run.lines() == []

    cluster.add("small", "--memory-limit=480MB")
    assert run.process.wait(timeout=60) == 0
    assert "457 MB, too little for 1 thread with a selfplay.cache_mb of 400" in run.output()
    with Client(cluster.address) as client:
        sent = client.run_on_scheduler(
            lambda dask_scheduler: dask_scheduler.task_prefixes["bytes"].state_counts["processing"]
        )
    assert sent - 1 in (5, 6)  # one is the set-up; the last version's shard is not waited for


def test_a_worker_whose_task_fails_is_set_aside_and_the_last_ends_the_run(cli, processes):
    cluster = Cluster(processes)
    broken = "--preload=from stonezero import _core; _core.PartPlayer = lambda: 1 / 0"
    cluster.add("broken", broken)
    command = ["train", *ENDLESS, f"--cluster={cluster.address}"]
    error = cli.run(*command, "--out=alone", status=1).stderr
    assert "worker broken at" in error
    assert "division by zero" in error

    cluster.add("good")
    with Client(cluster.address) as client:
        client.wait_for_workers(2)
    run = Run(processes, cli, "run", *command[1:])
    run.says("gets no more games")
    run.advances(3)


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("local:0", "from 1 to 256 workers"),
        ("local", "tcp://host:8786"),
        ("tls://127.0.0.1:1", "needs ca-file"),
    ],
)
def test_a_bad_address_is_refused_and_leaves_nothing(cli, tmp_path, address, cause):
    assert cause in cli.refusal("train", "stones", "--cluster", address)
    assert not list(tmp_path.iterdir())


def test_a_scheduler_that_is_not_there_is_named(monkeypatch):
    async def connect(address):
        async with connection.connect(address):
            pass

    monkeypatch.setattr(connection, "CONNECT_SECONDS", 0.2)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        with pytest.raises(OSError, match=f"cannot connect to a Dask scheduler at {address}"):
            asyncio.run(connect(address))


def test_a_scheduler_without_the_package_is_named(cli, processes):
    cluster = Cluster(processes, "tcp", "--preload=import sys; sys.modules['stonezero'] = None")
    error = cli.run("train", *ENDLESS, f"--cluster={cluster.address}", status=1).stderr
    assert f"scheduler at {cluster.address} cannot be used: it cannot import stonezero" in error
