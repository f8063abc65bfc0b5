"""The one lock, kept in the database, that covers loading, projecting, pulling and publishing."""

import os
import socket
import threading
import time
import uuid
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime
from operator import methodcaller
from typing import Any, Self, TypeVar

import neo4j

from tiefinder.cypher import statement
from tiefinder.errors import InputError, StoreError
from tiefinder.graph.client.holders import has_ended, this_process, work_done
from tiefinder.graph.client.store import RefusedError, Run, Store, Write
from tiefinder.progress import notice

T = TypeVar("T")

LEASE_SECONDS = 10.0
RENEW_SECONDS = 1.5
POLL_SECONDS = 0.25
LANES = 2
# A lease that has run out is still respected until its holder has shown no sign of life for this long.
STILL_SECONDS = 1

_CUT_SHORT = ("TransactionTimedOut", "LockClientStopped", "Terminated")
_LOST = (
    "This command was paused or cut off for too long, and another took over the database. "
    "It has written nothing since. Run it again."
)


class Lock:
    """Held within a `with` block. A holder that stops renewing its lease loses it, and can write no more.

    Every write checks the lock in its own transaction. A new holder ends those that the old one left open,
    which needs the same Neo4j user, or the privilege to terminate other users' transactions.
    """

    def __init__(self, store: Store, doing: str, patience: float | None = None) -> None:
        """With `patience`, it gives up after waiting that many seconds for another holder."""
        self.store = store
        self._gives_up = None if patience is None else time.monotonic() + patience
        # Its transactions that certainly changed something, and so took a transaction id.
        self.commits = 0
        self._doing = doing
        self._token = uuid.uuid4().hex
        self._ended = threading.Event()
        self._renewing = threading.Thread(target=self._renew, daemon=True)
        # The lanes in which the server may still have an earlier transaction of ours open.
        self._unsettled: set[int] = set()

    def __enter__(self) -> Self:
        while not self._take(self._wait_for_holder()):
            time.sleep(POLL_SECONDS)
        self.commits += 1
        self._renewing.start()
        return self

    def __exit__(self, *_: object) -> None:
        if not self._ended.is_set():
            self.abandon()
            with suppress(StoreError):  # the lease runs out by itself
                if self._briefly("release"):
                    self.commits += 1

    def abandon(self) -> None:
        """Stop renewing without letting go, as when the server is about to be stopped."""
        self._ended.set()
        # It may be waiting for a server that has gone silent, and a late renewal does no harm.
        self._renewing.join(RENEW_SECONDS)

    def remove(self, query: str) -> None:
        """End with a statement that deletes the lock's own node. It is given the `token`."""
        self.abandon()
        self.store.write(query, token=self._token)

    def write(self, query: str, /, **parameters: Any) -> list[neo4j.Record]:
        return self.transaction(lambda run: run(query, **parameters))

    def write_all(self, writes: Iterable[Write]) -> list[list[neo4j.Record]]:
        return self.transactions(methodcaller("__call__", query, **values) for query, values in writes)

    def transactions(self, works: Iterable[Callable[[Run], T]]) -> list[T]:
        """Run each beside the one before it: the server prepares one while it commits another."""
        results = []
        with ThreadPoolExecutor(LANES) as pool:
            running: deque[Future[T]] = deque()
            for number, work in enumerate(works):
                if len(running) == LANES:
                    results.append(running.popleft().result())
                running.append(pool.submit(self.transaction, work, lane=number % LANES))
            return results + [last.result() for last in running]

    def transaction(self, work: Callable[[Run], T], seconds: float | None = None, lane: int = 0) -> T:
        """Run `work` as one transaction that commits only if the lock is still held."""
        tag = f"{self._token}/{lane}"

        def checked(run: Run) -> T:
            if lane in self._unsettled:
                run(statement("client/lock/end_transactions"), token=tag)
            self._unsettled.add(lane)
            result = work(run)
            if not any(row["held"] for row in run(statement("client/lock/check"), token=self._token)):
                raise StoreError(_LOST)
            return result

        try:
            result = self.store.transaction(checked, tag, seconds)
        except RefusedError as error:
            if any(
                holder["token"] == self._token for holder in self.store.read(statement("client/lock/holder"))
            ):
                raise
            raise StoreError(_LOST) from error
        self._unsettled.discard(lane)
        self.commits += 1
        return result

    def flag(self, committing: bool) -> None:
        """Tell readers whether leads are being committed. Letting go of the lock also clears this."""
        if self._briefly("flag", committing=committing):
            self.commits += 1

    def settle(self) -> None:
        """Wait until a transaction that was cut off has either landed or failed for good, or raise."""
        for lane in sorted(self._unsettled):
            self.transaction(lambda run: None, LEASE_SECONDS, lane)

    def _wait_for_holder(self) -> str:
        """Return the token of a holder that is to be replaced, or nothing if the lock is free."""
        token, signs, since = "", None, 0.0
        while rows := self.store.read(statement("client/lock/holder")):
            holder, now = rows[0], time.monotonic()
            # One long call into a library holds up the renewing thread too, but shows as processor time.
            latest = (holder["token"], holder["expires"], work_done(holder["process"]))
            if latest != signs:
                signs, since = latest, now
            if has_ended(holder["process"]) or (holder["expired"] and now - since >= STILL_SECONDS):
                self._cut_off(holder["token"])
                return str(holder["token"])
            if self._gives_up is not None and now >= self._gives_up:
                raise InputError(f"The graph is busy with {holder['holder']}. Try again when that has ended.")
            if holder["token"] != token:
                token = holder["token"]
                notice(f"Waiting for {holder['holder']}.")
            time.sleep(POLL_SECONDS)
        return ""

    def _cut_off(self, token: str) -> None:
        # A holder that is about to replace the local database stops renewing, and must be waited for.
        self.store.follow_server()
        with suppress(RefusedError):  # another user's transactions may be out of reach
            self.store.write(statement("client/lock/end_transactions"), token=token)

    def _take(self, seen: str) -> bool:
        since = datetime.now(UTC).strftime("%Y-%m-%d %H:%M:%S UTC")
        holder = f"{self._doing} (process {os.getpid()} on {socket.gethostname()}, since {since})"
        try:
            return self._briefly("take", seen=seen, holder=holder, process=this_process())
        except RefusedError as error:
            if not any(cause in error.code for cause in _CUT_SHORT):
                raise
            notice("Waiting for another transaction in the database to end.")
            return False

    def _renew(self) -> None:
        while not self._ended.wait(RENEW_SECONDS):
            with suppress(StoreError):  # the next write reports a lost lock or server
                if self._briefly("renew"):
                    self.commits += 1

    def _briefly(self, name: str, **parameters: Any) -> bool:
        """The server ends it after one lease, so that a process paused in the middle holds nobody up."""
        parameters |= {"token": self._token, "milliseconds": int(LEASE_SECONDS * 1000)}
        query = statement(f"client/lock/{name}")
        return bool(self.store.transaction(lambda run: run(query, **parameters), self._token, LEASE_SECONDS))
