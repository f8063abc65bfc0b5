"""The one owner of the Neo4j driver."""

import ssl
import threading
import time
from asyncio import CancelledError
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Protocol, TypeVar
from urllib.parse import urlsplit

import neo4j
from neo4j.exceptions import (
    AuthError,
    BrokenRecordError,
    DatabaseError,
    DriverError,
    IncompleteCommit,
    Neo4jError,
    SessionExpired,
)

from tiefinder.errors import StoreError
from tiefinder.graph.client.connection import Connection
from tiefinder.progress import notice
from tiefinder.settings import ServerSettings

T = TypeVar("T")

RETRY_SECONDS = 3
# A cluster takes over twenty seconds to replace a leader that has gone silent.
ELECTION_SECONDS = 60

# By a part of Neo4j's status code.
_ADVICE = {
    "DatabaseNotFound": " Check the name that NEO4J_DATABASE gave, which workspace.json remembers.",
    "ReadOnly": " To get leads without writing, run `tiefinder score --no-write --output FILE`.",
    "TimedOutClientConfiguration": " To wait longer, raise query_seconds under [server] in tiefinder.toml.",
    "Memory": (
        " The server has too little memory for this step, which it has undone. Try again when it is less "
        "busy, or ask for less at once. Your own server may need a larger heap; the local one takes a "
        "quarter of the machine's memory."
    ),
}
# By a part of its message, since a failed write has no code of its own.
_DISK_ADVICE = {
    "No space left": " The database's disk is full. Make room there, and run the command again.",
    "critical error": " A full disk is the usual cause. Check its disk, and run the command again.",
}


class Run(Protocol):
    """Runs one statement, either as a transaction of its own or within a larger one."""

    def __call__(self, query: str, /, **parameters: Any) -> list[neo4j.Record]: ...


# A statement and its parameters.
Write = tuple[str, dict[str, Any]]
# Runs statements that do not depend on each other, and gives each one's records in order.
RunAll = Callable[[Iterable[Write]], list[list[neo4j.Record]]]


class RefusedError(StoreError):
    """The server answered, and said no."""

    def __init__(self, error: Neo4jError) -> None:
        self.code = error.code or ""
        advice = "".join(text for cause, text in _ADVICE.items() if cause in self.code)
        advice += next((text for cause, text in _DISK_ADVICE.items() if cause in str(error.message)), "")
        super().__init__(f"Neo4j refused the query: {error.message}{advice}")


class Store:
    def __init__(
        self,
        server: Callable[[], Connection] | neo4j.Driver,
        settings: ServerSettings,
        has_left: Callable[[Connection], bool] = lambda _: False,
    ) -> None:
        """`server` is the caller's own driver, or says where the server is now, starting it if need be.

        `has_left` says cheaply whether it is known to have moved, which spares the driver's retries.
        """
        self._has_left = has_left
        self._server = server
        self._settings = settings
        self._driver = server if isinstance(server, neo4j.Driver) else None
        self._connection: Connection | None = None
        self._database = settings.database
        # On a cluster, bookmarks make each read see the writes before it.
        self._bookmarks = neo4j.GraphDatabase.bookmark_manager()
        self._opening = threading.RLock()
        self._leaderless_since: float | None = None

    def read(self, query: str, /, **parameters: Any) -> list[neo4j.Record]:
        return self._transact(lambda run: run(query, **parameters), neo4j.READ_ACCESS)

    def write(self, query: str, /, **parameters: Any) -> list[neo4j.Record]:
        """Write without the lock. Loading, projecting and publishing go through `Lock.write` instead."""
        return self.transaction(lambda run: run(query, **parameters))

    def transaction(self, work: Callable[[Run], T], tag: str = "", seconds: float | None = None) -> T:
        """Run `work` as one write transaction. It runs again after a deadlock or a change of leader."""
        return self._transact(work, neo4j.WRITE_ACCESS, tag, seconds)

    def run_as_typed(
        self, query: str, parameters: dict[str, Any], write: bool
    ) -> tuple[list[str], list[dict[str, Any]]]:
        """A user's query, run once and outside a transaction function, as `IN TRANSACTIONS` needs."""
        access = neo4j.WRITE_ACCESS if write else neo4j.READ_ACCESS
        self._transact(
            lambda run: run("RETURN 1"), access
        )  # finds a server that has restarted, or a new leader
        with self._session(access) as session:
            result = session.run(neo4j.Query(query, timeout=self._settings.query_seconds), parameters)
            names, rows = list(result.keys()), result.data()
            for row in rows:
                for name, value in row.items():
                    _require_readable(name, value)
            return names, rows

    def newest_bookmark(self) -> str:
        """The server's token for the last transaction that anyone committed. Later reads see all up to it."""

        def attempt() -> frozenset[str]:
            # On a cluster, asking as a writer reaches the leader, which does not lag.
            with self._session(neo4j.WRITE_ACCESS, chained=False) as session:
                session.execute_write(lambda transaction: transaction.run("RETURN 1").consume())
                return session.last_bookmarks().raw_values

        bookmarks = self._through_election(attempt, neo4j.WRITE_ACCESS)
        self._bookmarks.update_bookmarks([], bookmarks)
        return " ".join(bookmarks)

    def follow_server(self) -> None:
        """Wait until no command is stopping or replacing the local server, and let go of an old address."""
        if not isinstance(self._server, neo4j.Driver):
            try:
                connection = self._server()
            except StoreError:
                self.close()  # so that whatever comes next fails at once, for the same stated cause
                raise
            with self._opening:
                # Another thread may have followed it already, and be using the new driver.
                if connection != self._connection:
                    self.close()

    def close(self) -> None:
        with self._opening:
            if self._driver is not None and self._driver is not self._server:
                self._driver.close()
                self._driver = None
            # The next server may hold a restored or imported database, which never reaches the old bookmarks.
            self._bookmarks = neo4j.GraphDatabase.bookmark_manager()

    def _transact(
        self, work: Callable[[Run], T], access: str, tag: str = "", seconds: float | None = None
    ) -> T:
        @neo4j.unit_of_work(metadata={"tiefinder": tag}, timeout=seconds or self._settings.query_seconds)
        def unit(transaction: neo4j.ManagedTransaction) -> T:
            return work(lambda query, /, **parameters: _readable(transaction.run(query, parameters)))

        def attempt() -> T:
            with self._session(access) as session:
                return (session.execute_read if access == neo4j.READ_ACCESS else session.execute_write)(unit)

        return self._through_election(attempt, access)

    def _through_election(self, attempt: Callable[[], T], access: str) -> T:
        """Go on trying while a cluster answers but has no leader. Later steps do not each wait anew."""
        while True:
            try:
                result = self._following(attempt)
            except StoreError as error:
                if not _lacks_leader(error.__cause__):
                    raise
                if (since := self._leaderless_since) is None:
                    since = self._leaderless_since = time.monotonic()
                    notice("Waiting for the Neo4j cluster to choose a leader.")
                if time.monotonic() - since > ELECTION_SECONDS:
                    raise
            else:
                if access == neo4j.WRITE_ACCESS:
                    self._leaderless_since = None
                return result

    def _following(self, attempt: Callable[[], T]) -> T:
        if self._driver is not None and self._connection and self._has_left(self._connection):
            self.follow_server()
        used = self._open()
        try:
            return attempt()
        except StoreError as error:
            cause = error.__cause__
            if cause is None or isinstance(cause, IncompleteCommit):
                raise
            # The local server may be back on another port, or need a restart, or be out of disk.
            self.follow_server()
            # A commit that may have landed is never repeated.
            may_have_landed = isinstance(cause, DatabaseError) and "StartFailed" not in str(cause.code)
            if may_have_landed or self._driver is used:
                raise
        return attempt()

    @contextmanager
    def _session(self, access: str, chained: bool = True) -> Iterator[neo4j.Session]:
        try:
            with self._open().session(
                database=self._database,
                default_access_mode=access,
                bookmark_manager=self._bookmarks if chained else None,
                # Neo4j deprecates id(), and would say so of nearly every query.
                notifications_min_severity="OFF",
                max_transaction_retry_time=RETRY_SECONDS,
                fetch_size=-1,
            ) as session:
                try:
                    yield session
                except (KeyboardInterrupt, SystemExit) as interrupt:
                    # The driver drops a cancelled session's connection. Any other it would go on using,
                    # perhaps from halfway through a message.
                    raise CancelledError from interrupt
                except BufferError as error:  # how the driver's own cleanup fails after an interrupted commit
                    raise CancelledError from error.__context__ or error
        except CancelledError as cancelled:
            raise cancelled.__cause__ or cancelled from None
        except AuthError as error:
            unset = self._connection is not None and not self._connection.password
            advice = "NEO4J_PASSWORD is not set." if unset else "Check NEO4J_USERNAME and NEO4J_PASSWORD."
            raise StoreError(f"Neo4j refused the user name or password. {advice}") from error
        except IncompleteCommit as error:
            raise StoreError(
                "The connection to Neo4j was lost during a commit, which landed whole or not at all. "
                "Run the command again."
            ) from error
        except Neo4jError as error:
            if "Bookmark" in (error.code or ""):  # the database was replaced, so start afresh
                self.close()
            raise RefusedError(error) from error
        except BrokenRecordError as error:
            raise StoreError(
                "Neo4j returned a value that Python cannot hold, such as a date outside the years 1 to 9999. "
                f"Correct it in the graph, or ask for it with toString(). {error}."
            ) from error
        except (DriverError, OSError) as error:
            cause = " ".join(str(error).split())
            if _is_distrust(error):
                raise StoreError(
                    "The server's TLS certificate is not trusted, or is not for this host name. "
                    "For a private authority, set ca_certificate under [server] in tiefinder.toml."
                ) from error
            raise StoreError(f"Neo4j cannot be reached. Check that it is running. {cause}") from error

    def _open(self) -> neo4j.Driver:
        with self._opening:
            if self._driver is None:
                assert not isinstance(self._server, neo4j.Driver)
                connection = self._connection = self._server()
                self._database = connection.database or self._settings.database
                self._driver = _connect(connection, self._settings)
            return self._driver


def is_driver(candidate: object) -> bool:
    return isinstance(candidate, neo4j.Driver)


def _readable(result: neo4j.Result) -> list[neo4j.Record]:
    """The driver complains of a value only once it is used, which may be anywhere."""
    records = list(result)
    for record in records:
        record.values()
    return records


def _require_readable(column: str, value: object) -> None:
    """Within a list, map or node, the driver may leave a private placeholder and not complain at all."""
    if isinstance(value, list | tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            _require_readable(column, item)
    elif type(value).__name__ == "BrokenHydrationObject":
        raise BrokenRecordError(f"It is within {column!r}")


def _lacks_leader(error: BaseException | None) -> bool:
    """Where no server at all answers, the driver's last error is another: it finds no routing table."""
    code = (error.code or "") if isinstance(error, Neo4jError) else ""
    return isinstance(error, SessionExpired) or "Leader" in code or "TransientError.Cluster" in code


def _is_distrust(error: BaseException | None) -> bool:
    causes = [*getattr(error, "exceptions", ()), error.__cause__] if error else []
    return isinstance(error, ssl.SSLCertVerificationError) or any(map(_is_distrust, causes))


def _connect(connection: Connection, settings: ServerSettings) -> neo4j.Driver:
    uri, trust = connection.uri, dict[str, Any]()
    if settings.ca_certificate:
        # The driver takes a private authority only with the plain scheme.
        uri = uri.replace("+ssc://", "://").replace("+s://", "://")
        trust = {"encrypted": True, "trusted_certificates": neo4j.TrustCustomCAs(settings.ca_certificate)}
    try:
        _check_address(uri)
        driver = neo4j.GraphDatabase.driver(
            uri,
            auth=(connection.username, connection.password),
            connection_timeout=settings.connect_seconds,
            connection_acquisition_timeout=settings.connect_seconds,
            telemetry_disabled=True,
            **trust,
        )
    except (ValueError, DriverError) as error:
        raise StoreError(f"NEO4J_URI is not an address such as neo4j://localhost:7687: {error}") from error
    return driver


def _check_address(uri: str) -> None:
    """The driver takes http:// for another protocol, and finds a bad port only when it first connects."""
    address = urlsplit(uri)
    if not address.scheme.startswith(("bolt", "neo4j")) or address.port == 0:
        raise ValueError("it must begin with bolt:// or neo4j://, and name the Bolt port")
