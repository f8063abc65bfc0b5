"""The one lock, kept in the database, that covers loading, projecting, pulling and publishing."""

import os
import socket
import threading
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, Self, TypeVar

import neo4j

from tiefinder.cypher import statement
from tiefinder.errors import StoreError
from tiefinder.graph.store import RefusedError, Run, Store
from tiefinder.progress import notice

T = TypeVar("T")

LEASE_MILLISECONDS = 6000
RENEW_SECONDS = 1.5
POLL_SECONDS = 0.25


class Lock:
    """Held within a `with` block. A holder that stops renewing its lease loses it, and can write no more."""

    def __init__(self, store: Store, doing: str) -> None:
        self.store = store
        # Its transactions that certainly changed something, and so took a transaction id.
        self.commits = 0
        self._doing = doing
        self._token = uuid.uuid4().hex
        self._ended = threading.Event()
        self._renewing = threading.Thread(target=self._renew, daemon=True)

    def __enter__(self) -> Self:
        announced = None
        while (holder := self._try_to_take()) is not None:
            if holder and holder != announced:
                notice(f"Waiting for {holder}.")
                announced = holder
            time.sleep(POLL_SECONDS)
        self.commits += 1
        self._renewing.start()
        return self

    def __exit__(self, *_: object) -> None:
        if not self._ended.is_set():
            self.abandon()
            with suppress(StoreError):  # the lease runs out by itself
                self.store.write(statement("lock/release"), token=self._token)
                self.commits += 1

    def abandon(self) -> None:
        """Stop renewing without letting go, as when the server is about to be stopped."""
        self._ended.set()
        self._renewing.join()

    def write(self, query: str, /, **parameters: Any) -> list[neo4j.Record]:
        return self.transaction(lambda run: run(query, **parameters))

    def transaction(self, work: Callable[[Run], T]) -> T:
        """Run `work` as one transaction that commits only if the lock is still held."""

        def checked(run: Run) -> T:
            result = work(run)
            if not any(row["held"] for row in run(statement("lock/check"), token=self._token)):
                raise StoreError(
                    "This command was paused or cut off for too long, and another took over the database. "
                    "It has written nothing since. Run it again."
                )
            return result

        result = self.store.transaction(checked, tag=self._token)
        self.commits += 1
        return result

    def _try_to_take(self) -> str | None:
        """None once the lock is ours, and else who has it, if that is known."""
        seen = ""
        for holder in self.store.read(statement("lock/holder")):
            if holder["alive"]:
                return str(holder["holder"])
            seen = holder["token"]
            with suppress(RefusedError):  # another user's transactions may be out of reach
                self.store.write(statement("lock/end_transactions"), token=seen)
        since = datetime.now(UTC).strftime("%Y-%m-%d %H:%M:%S UTC")
        taken = self.store.write(
            statement("lock/take"),
            seen=seen,
            token=self._token,
            holder=f"{self._doing} (process {os.getpid()} on {socket.gethostname()}, since {since})",
            milliseconds=LEASE_MILLISECONDS,
        )
        return None if taken else ""

    def _renew(self) -> None:
        renewal = {"token": self._token, "milliseconds": LEASE_MILLISECONDS}
        while not self._ended.wait(RENEW_SECONDS):
            with suppress(StoreError):  # the next write reports a lost lock or server
                if self.store.transaction(lambda run: run(statement("lock/renew"), **renewal), self._token):
                    self.commits += 1
