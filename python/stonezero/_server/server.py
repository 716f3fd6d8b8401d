"""The process: its socket, its database and its bots, under uvicorn."""

import contextlib
import functools
import gc
import os
import resource
import signal
import socket
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import cast

import uvicorn

from stonezero._server.app import make_app
from stonezero._server.common.limits import Limits
from stonezero._server.common.uptime import Uptime
from stonezero._server.games import engine
from stonezero._server.games.bots import Bots, Source
from stonezero._server.games.catalog import Catalog
from stonezero._server.live.manager import RoomManager
from stonezero._server.network.addresses import clean_origin
from stonezero._server.network.connections import Connections, HttpConnection
from stonezero._server.storage.database import Database

PROXIES = "127.0.0.1,::1"  # whose X-Forwarded-For is believed; uvicorn's default varies by version


@dataclass(frozen=True)
class Settings:
    host: str
    port: int
    database: Path
    threads: int = 1
    bots: list[Path] = field(default_factory=list)
    origins: list[str] = field(default_factory=list)
    limits: Limits = field(default_factory=Limits)
    game_files: list[Path] = field(default_factory=list)
    rules: dict[str, str] = field(default_factory=dict)  # options of the game files


def _listen(host: str, port: int) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server(address, family=family, backlog=2048)
    except (socket.gaierror, UnicodeError) as error:
        raise ValueError(f"--host {host} is no known address: {error}") from None
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise RuntimeError(f"cannot listen on {host}, port {port}: {cause}") from None
    # Connections inherit it. Without it, a second small message waits 40 ms for the first's ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _allow_files(count: int) -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = count if hard == resource.RLIM_INFINITY else min(count, hard)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


@contextlib.contextmanager
def prepare(settings: Settings) -> Iterator[tuple[uvicorn.Server, socket.socket]]:
    """A server that is ready to run on its socket. All bad input is refused by then."""
    origins = [clean_origin(origin) for origin in settings.origins]
    limits = settings.limits
    files = [engine.load_game_file(path) for path in settings.game_files]  # models may need them
    sources = [Source(path) for path in settings.bots]
    catalog = Catalog(files, [source.game for source in sources], settings.rules, limits)
    with (
        contextlib.closing(Bots(catalog, sources, settings.threads, limits)) as bots,
        _listen(settings.host, settings.port) as listener,
        contextlib.closing(Database(settings.database)) as database,
    ):
        server: uvicorn.Server | None = None
        uptime = Uptime(lambda: database.stalled or server is None or server.should_exit)
        connections = Connections(limits, uptime, public=bool(origins))
        manager = RoomManager(database, catalog, bots, limits, uptime)
        config = uvicorn.Config(
            make_app(manager, settings.host, origins, connections),
            http=cast(type[HttpConnection], functools.partial(HttpConnection, connections)),
            forwarded_allow_ips=os.environ.get("FORWARDED_ALLOW_IPS", PROXIES),
            lifespan="on",
            log_config=None,  # the command sets up logging
            log_level="warning",
            access_log=False,  # a path holds a game's id, which may be an invitation
            server_header=False,
            ws_max_size=16 * limits.message_bytes,  # up to here, a refusal gives the limit
            ws_per_message_deflate=False,
            ws_ping_interval=20,
            ws_ping_timeout=20,
            timeout_graceful_shutdown=3,
        )
        server = uvicorn.Server(config)
        yield server, listener


def invitation(host: str, port: int) -> str:
    """Where a socket that is bound to this address answers. It has one family, never both."""
    others = "and on every other IPv{} address of this machine"
    if host == "0.0.0.0":
        return f"Play at http://localhost:{port}/, {others.format(4)}"
    if host == "::":
        return f"Play at http://[::1]:{port}/, {others.format(6)}"
    return f"Play at http://{f'[{host}]' if ':' in host else host}:{port}/"


def serve(settings: Settings) -> None:
    _allow_files(2 * settings.limits.connections + 100)
    with prepare(settings) as (server, listener):
        print(invitation(*listener.getsockname()[:2]))
        print(f"Games are kept in {settings.database}. Ctrl-C stops the server.", flush=True)
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # so the database is closed
        gc.freeze()  # or each full collection walks all that was imported, and stalls every game
        with contextlib.suppress(KeyboardInterrupt):
            server.run([listener])
