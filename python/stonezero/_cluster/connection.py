"""From the text of --cluster to a Dask client."""

import asyncio
import contextlib
import logging
import re
import ssl
import warnings
from collections.abc import AsyncIterator
from pkgutil import resolve_name
from typing import Any

import dask
from distributed import Client, Nanny, Scheduler, Security, SpecCluster

import stonezero
from stonezero._core import SELFPLAY_FINGERPRINT

MAX_LOCAL_WORKERS = 256
CONNECT_SECONDS = 10
SILENCE_SECONDS = 60  # after which a scheduler that does not answer is lost
_ADDRESS = re.compile(r"(\w+://)?(\[[^\]\s]+\]|[^\s:/]+):([0-9]{1,5})")


class _Security(Security):
    """Lets a peer hang up with no TLS farewell, as Dask's do. Its messages carry their own lengths.

    OpenSSL would write an alert to that peer. When the write fails, Python leaves the error in the
    thread's queue, and it then closes sound connections (python/cpython#148594).
    """

    def get_connection_args(self, role: str) -> dict[str, Any]:
        return self._lenient(super().get_connection_args(role))  # type: ignore[no-untyped-call]

    def get_listen_args(self, role: str) -> dict[str, Any]:
        return self._lenient(super().get_listen_args(role))  # type: ignore[no-untyped-call]

    @staticmethod
    def _lenient(arguments: dict[str, Any]) -> dict[str, Any]:
        if context := arguments["ssl_context"]:
            context.options |= getattr(ssl, "OP_IGNORE_UNEXPECTED_EOF", 0)  # from OpenSSL 3 on
        return arguments


async def mismatch(client: Client, worker: str) -> str:
    """Why this worker's installation would not play the run's games, or nothing.

    Raises OSError if it cannot be asked.
    """

    async def ask(name: str) -> object:
        # Through the standard library, so that any installation can answer.
        answers = await client.run(resolve_name, name, workers=[worker], on_error="return")
        if isinstance(answers[worker], OSError):
            raise answers[worker]
        return answers[worker]

    version = await ask("stonezero:__version__")
    if isinstance(version, Exception):
        return f"it cannot import stonezero ({version})"
    if version != stonezero.__version__:
        return f"it has stonezero {version}, and this run has {stonezero.__version__}"
    fingerprint = await ask("stonezero._core:SELFPLAY_FINGERPRINT")
    if fingerprint == SELFPLAY_FINGERPRINT:
        return ""
    return (
        f"it has another build of stonezero {version}, with the self-play fingerprint "
        f"{fingerprint}, and this run has {SELFPLAY_FINGERPRINT}; install both from the same commit"
    )


@contextlib.asynccontextmanager
async def connect(address: str) -> AsyncIterator[Client]:
    warnings.filterwarnings("ignore", "Sending large graph")  # a model is meant to be sent
    async with contextlib.AsyncExitStack() as stack:
        if address.startswith("local:"):
            cluster = await stack.enter_async_context(_local_cluster(address))
            client = await Client(cluster, asynchronous=True)
            # A worker that has started may not have joined, and the run would begin without it.
            await client.wait_for_workers(len(cluster.workers), timeout=SILENCE_SECONDS)
        else:
            client = await _remote_client(address)
        stack.push_async_callback(client.close)
        await _check_scheduler(client, address)
        yield client


async def _check_scheduler(client: Client, address: str) -> None:
    """It unpickles every task and plays none, so any build will do that has the task's function."""
    asking = client.run_on_scheduler(resolve_name, "stonezero._cluster.task:play")
    try:
        await asyncio.wait_for(asking, SILENCE_SECONDS)
    except asyncio.TimeoutError:
        raise RuntimeError(f"the scheduler at {address} does not answer") from None
    except (ImportError, AttributeError) as error:
        raise RuntimeError(
            f"the scheduler at {address} cannot be used: it cannot import stonezero ({error})"
        ) from None


def _local_cluster(address: str) -> SpecCluster:
    count = address.removeprefix("local:")
    if not re.fullmatch("[0-9]{1,9}", count) or not 1 <= int(count) <= MAX_LOCAL_WORKERS:
        raise ValueError(
            f"--cluster local:N takes from 1 to {MAX_LOCAL_WORKERS} workers, not {count!r}"
        )
    dask.config.set(  # Dask's housekeeping would take its time from the workers' cores
        {
            "distributed.worker.profile.enabled": False,
            "distributed.admin.system-monitor.gil.enabled": False,
            "distributed.admin.system-monitor.interval": "10s",
            "distributed.admin.tick.interval": "1s",
            "distributed.scheduler.work-stealing": False,
            "distributed.scheduler.active-memory-manager.start": False,
            # Each node has an HTTP server with no TLS, which cannot be turned off, only emptied.
            "distributed.scheduler.http.routes": [],
            "distributed.worker.http.routes": [],
        }
    )
    # Keys of its own, or the machine's other users could run code through it.
    security = _Security.temporary()
    # LocalCluster cannot give the workers' HTTP servers an address without starting dashboards.
    node = {
        "host": "127.0.0.1",
        "port": 0,
        "protocol": "tls://",
        "security": security,
        "dashboard": False,
        "dashboard_address": "127.0.0.1:0",
    }
    level = logging.getLogger("stonezero").getEffectiveLevel()
    silence = level if level < logging.WARNING else logging.CRITICAL
    worker = node | {"nthreads": 1, "memory_limit": 0, "silence_logs": silence}
    return SpecCluster(
        scheduler={"cls": Scheduler, "options": node},
        workers={number: {"cls": Nanny, "options": worker} for number in range(int(count))},
        security=security,
        silence_logs=silence,
        asynchronous=True,
    )


async def _remote_client(address: str) -> Client:
    found = _ADDRESS.fullmatch(address)
    if not found or not 0 < int(found[3]) < 65536:
        raise ValueError(
            f"--cluster must be a scheduler's address, such as tcp://host:8786, or local:N, "
            f"not {address!r}"
        )
    tls_files = ("ca-file", "client.cert")
    if found[1] == "tls://" and not all(
        dask.config.get(f"distributed.comm.tls.{key}", None) for key in tls_files
    ):
        raise ValueError(
            "--cluster: a tls:// address needs ca-file, client.cert and client.key under "
            "distributed.comm.tls in Dask's configuration; see docs/scaling.md"
        )
    try:
        client: Client = await Client(
            address, timeout=CONNECT_SECONDS, security=_Security(), asynchronous=True
        )
    except ValueError as error:
        raise ValueError(f"--cluster {address}: {error}") from None
    except (OSError, RuntimeError) as error:
        cause = error.__cause__ or error
        raise OSError(f"cannot connect to a Dask scheduler at {address}: {cause}") from None
    return client
