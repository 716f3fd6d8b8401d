"""The SQLite file: its schema, and transactions that run off the event loop."""

import asyncio
import fcntl
import logging
import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any, TypeVar

from stonezero._web.limits import Refusal

T = TypeVar("T")
Job = Callable[[sqlite3.Connection], T]

APPLICATION_ID = int.from_bytes(b"St0Z", "big")

# Entry N takes the schema from version N to N + 1. A released entry never changes.
MIGRATIONS = (
    """
    CREATE TABLE players (
        id INTEGER PRIMARY KEY, token_hash BLOB NOT NULL UNIQUE, name TEXT NOT NULL);
    CREATE TABLE ratings (
        player INTEGER NOT NULL REFERENCES players, game TEXT NOT NULL, rating REAL NOT NULL,
        wins INTEGER NOT NULL, draws INTEGER NOT NULL, losses INTEGER NOT NULL,
        PRIMARY KEY (player, game));
    CREATE INDEX best_ratings ON ratings (game, rating DESC);
    CREATE TABLE games (
        id TEXT PRIMARY KEY, mode TEXT NOT NULL, game TEXT NOT NULL, rules TEXT NOT NULL,
        start TEXT NOT NULL, bot TEXT, level INTEGER, clock_seconds INTEGER, increment INTEGER,
        first INTEGER REFERENCES players, second INTEGER REFERENCES players,
        first_name TEXT NOT NULL, second_name TEXT NOT NULL, moves TEXT NOT NULL,
        first_left INTEGER NOT NULL, second_left INTEGER NOT NULL, result TEXT NOT NULL,
        ending TEXT, offer INTEGER, rematch TEXT, updated REAL NOT NULL);
    CREATE INDEX first_players ON games (first);
    CREATE INDEX second_players ON games (second);
    CREATE INDEX open_games ON games (id) WHERE ending IS NULL;
    """,
)


class Database:
    """Jobs that arrive during one commit share the next, so a sync serves many moves."""

    def __init__(self, path: Path) -> None:
        with ExitStack() as stack:
            try:
                self._connection = stack.enter_context(
                    closing(sqlite3.connect(path, isolation_level=None, check_same_thread=False))
                )
                version = self._version(path)
                # Open games live in one process's memory, so a second server would fork them.
                lock = stack.enter_context(Path(f"{path.resolve()}-lock").open("w"))
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                self._prepare(version)
            except BlockingIOError:
                raise RuntimeError(f"another server is using {path}; give --db FILE") from None
            except sqlite3.Error as error:
                raise ValueError(f"cannot open {path} as a games database: {error}") from None
            self._resources = stack.pop_all()
        self._thread = self._resources.enter_context(ThreadPoolExecutor(1, "database"))
        self._waiting: list[tuple[Job[Any], asyncio.Future[Any]]] = []
        self._committer: asyncio.Task[None] | None = None

    async def run(self, job: Job[T]) -> T:
        """Returns once the job's changes are on the disk. After a refusal, none of them is."""
        answer: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._waiting.append((job, answer))
        if self._committer is None or self._committer.done():
            self._committer = asyncio.create_task(self._commit_waiting())
        return await answer

    def close(self) -> None:
        self._resources.close()

    def _version(self, path: Path) -> int:
        owner, version, tables = self._connection.execute(
            "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master) "
            "FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if owner != APPLICATION_ID and (owner or version or tables):
            raise ValueError(f"{path} is another program's database; give --db another file")
        if version > len(MIGRATIONS):
            raise ValueError(
                f"{path} has schema version {version}, and this release reads up to "
                f"{len(MIGRATIONS)}; a newer StoneZero may open it"
            )
        return int(version)

    def _prepare(self, version: int) -> None:
        self._connection.row_factory = sqlite3.Row
        self._connection.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;"
        )
        for number, script in enumerate(MIGRATIONS[version:], version + 1):
            self._connection.executescript(
                f"BEGIN; {script} PRAGMA application_id = {APPLICATION_ID}; "
                f"PRAGMA user_version = {number}; COMMIT;"
            )

    async def _commit_waiting(self) -> None:
        while self._waiting:
            batch, self._waiting = self._waiting, []
            jobs = [job for job, _ in batch]
            outcomes = await asyncio.wrap_future(self._thread.submit(self._commit, jobs))
            for (_, answer), outcome in zip(batch, outcomes, strict=True):
                if answer.cancelled():
                    continue
                if isinstance(outcome, Refusal):
                    answer.set_exception(outcome)
                else:
                    answer.set_result(outcome)

    def _commit(self, jobs: list[Job[Any]]) -> list[Any]:
        try:
            with self._connection:
                self._connection.execute("BEGIN")
                return [job(self._connection) for job in jobs]
        except Exception as error:
            if len(jobs) > 1:  # one job's fault must not fail the others
                return [self._commit([job])[0] for job in jobs]
            logging.getLogger(__name__).error("the games database failed: %s", error)
            return [Refusal("The server's database failed, so nothing has changed.", 503)]
