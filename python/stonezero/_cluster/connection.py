"""From the text of --cluster to a Dask client."""

import contextlib
import logging
import re
import warnings
from collections.abc import AsyncIterator
from pkgutil import resolve_name

import dask
from distributed import Client, LocalCluster

import stonezero

MAX_LOCAL_WORKERS = 256
CONNECT_SECONDS = 10
_ADDRESS = re.compile(r"(\w+://)?(\[[^\]\s]+\]|[^\s:/]+):([0-9]{1,5})")
# Asked for through the standard library, so that any installation can answer.
VERSION_QUERY = (resolve_name, "stonezero:__version__")


def mismatch(answer: object) -> str:
    """What is wrong with an installation that gave this answer to VERSION_QUERY, or nothing."""
    if isinstance(answer, Exception):
        return f"it cannot import stonezero ({answer})"
    if answer != stonezero.__version__:
        return f"it has stonezero {answer}, and this run has {stonezero.__version__}"
    return ""


@contextlib.asynccontextmanager
async def connect(address: str) -> AsyncIterator[Client]:
    warnings.filterwarnings("ignore", "Sending large graph")  # a model is meant to be sent
    async with contextlib.AsyncExitStack() as stack:
        if address.startswith("local:"):
            cluster = await stack.enter_async_context(_local_cluster(address))
            client = await Client(cluster, asynchronous=True)
        else:
            client = await _remote_client(address)
        stack.push_async_callback(client.close)
        try:  # a scheduler unpickles every task
            answer = await client.run_on_scheduler(*VERSION_QUERY)
        except ImportError as error:
            answer = error
        if problem := mismatch(answer):
            raise RuntimeError(f"the scheduler at {address} cannot be used: {problem}")
        yield client


def _local_cluster(address: str) -> LocalCluster:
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
        }
    )
    return LocalCluster(
        n_workers=int(count),
        threads_per_worker=1,
        processes=True,
        memory_limit=0,
        host="127.0.0.1",
        security=True,  # keys of its own, or the machine's other users could run code through it
        dashboard_address=None,
        silence_logs=logging.CRITICAL,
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
        client: Client = await Client(address, timeout=CONNECT_SECONDS, asynchronous=True)
    except ValueError as error:
        raise ValueError(f"--cluster {address}: {error}") from None
    except (OSError, RuntimeError) as error:
        cause = error.__cause__ or error
        raise OSError(f"cannot connect to a Dask scheduler at {address}: {cause}") from None
    return client
