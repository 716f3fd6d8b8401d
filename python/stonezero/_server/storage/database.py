"""The SQLite file: its schema, and transactions that run off the event loop."""

import asyncio
import fcntl
import logging
import sqlite3
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import Any, TypeVar

from stonezero._server.common.limits import Refusal
from stonezero._server.common.uptime import STALL_SECONDS

log = logging.getLogger("stonezero")

APPLICATION_ID = int.from_bytes(b"St0Z", "big")
BUSY_MILLISECONDS = 5000  # to wait while another program has the file locked

UNREADABLE = (sqlite3.Error, UnicodeDecodeError)  # the second is from a damaged schema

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
    "ALTER TABLE games ADD COLUMN fingerprint TEXT;",  # a game file's; NULL for a built-in game
    "ALTER TABLE games ADD COLUMN edition TEXT;",  # likewise, and NULL in older rows
    """
    ALTER TABLE games ADD COLUMN seed TEXT;
    ALTER TABLE games ADD COLUMN later_seats TEXT;
    ALTER TABLE games ADD COLUMN online_bots TEXT;
    CREATE TABLE later_players (
        player INTEGER NOT NULL, game TEXT NOT NULL, PRIMARY KEY (player, game)) WITHOUT ROWID;
    """,
)


class Connection(sqlite3.Connection):
    """It remembers the damage that it has reported, since a row may be read again and again."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.damage: set[str] = set()
        self.row_factory = sqlite3.Row
        # By default, one text that is not UTF-8 fails its whole query.
        self.text_factory = lambda text: text.decode(errors="surrogateescape")

    def report_damage(self, place: str, cause: str) -> None:
        if place not in self.damage:
            self.damage.add(place)
            log.warning("in the games database, %s is damaged, and is set aside: %s", place, cause)


T = TypeVar("T")
Job = Callable[[Connection], T]


class Database:
    """Jobs that arrive during one commit share the next, so a sync serves many moves."""

    def __init__(self, path: Path) -> None:
        with ExitStack() as stack:
            try:
                self._connection = sqlite3.connect(
                    path,
                    timeout=BUSY_MILLISECONDS / 1000,
                    isolation_level=None,
                    check_same_thread=False,
                    factory=Connection,
                )
                stack.callback(self._connection.close)
                version = self._version(path)
                # Open games live in one process's memory, so a second server would fork them.
                lock = stack.enter_context(Path(f"{path.resolve()}-lock").open("w"))
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                self._prepare(version)
            except BlockingIOError:
                raise RuntimeError(f"another server is using {path}; give --db FILE") from None
            except UNREADABLE as error:
                raise ValueError(f"cannot open {path} as a games database: {error}") from None
            self._resources = stack.pop_all()
        self._thread = self._resources.enter_context(ThreadPoolExecutor(1, "database"))
        self._waiting: list[tuple[Job[Any], asyncio.Future[Any]]] = []
        self._committer: asyncio.Task[None] | None = None
        self._path = path
        self._busy_since: float | None = None
        self._failing = False  # from a failure until the next write that succeeds

    @property
    def stalled(self) -> bool:
        """Whether the commit in hand is holding up every other."""
        return self._busy_since is not None and time.monotonic() > self._busy_since + STALL_SECONDS

    def read_at_start(self, job: Job[T]) -> T:
        """Before the event loop runs."""
        try:
            return job(self._connection)
        except UNREADABLE as error:
            raise ValueError(f"cannot read the games database {self._path}: {error}") from None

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
        # Without fullfsync, a sync on macOS stops at the drive's cache.
        self._connection.executescript(
            "PRAGMA fullfsync = ON; PRAGMA checkpoint_fullfsync = ON; PRAGMA synchronous = FULL; "
            "PRAGMA journal_mode = WAL; PRAGMA foreign_keys = ON;"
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
            self._busy_since = time.monotonic()
            outcomes = await asyncio.wrap_future(self._thread.submit(self._commit, jobs))
            self._busy_since = None
            for (_, answer), outcome in zip(batch, outcomes, strict=True):
                if answer.cancelled():
                    continue
                if isinstance(outcome, Refusal):
                    answer.set_exception(outcome)
                else:
                    answer.set_result(outcome)

    def _commit(self, jobs: list[Job[Any]]) -> list[Any]:
        changes = self._connection.total_changes
        try:
            with self._connection:
                self._connection.execute("BEGIN")
                outcomes = [job(self._connection) for job in jobs]
        except Exception as error:
            if len(jobs) > 1:  # one job's fault must not fail the others
                return [self._commit([job])[0] for job in jobs]
            if isinstance(error, Refusal):
                return [error]
            level = logging.DEBUG if self._failing else logging.ERROR
            log.log(level, "the games database %s failed: %s", self._path, error)
            self._set_failing(True)
            return [Refusal("The server's database failed, so nothing has changed.", 503)]
        if self._failing and self._connection.total_changes != changes:
            log.warning("the games database %s takes changes again", self._path)
            self._set_failing(False)
        return outcomes

    def _set_failing(self, failing: bool) -> None:
        """A lock that has outlasted one wait is not waited for again by each game in turn."""
        self._failing = failing
        self._connection.execute(f"PRAGMA busy_timeout = {0 if failing else BUSY_MILLISECONDS}")
