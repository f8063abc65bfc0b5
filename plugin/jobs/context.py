"""What every job works with."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from tiefinder.errors import InputError, TooLittleDataError
from tiefinder.graph.browse.name_index import index_names
from tiefinder.graph.client.lock import Lock
from tiefinder.graph.client.store import Store
from tiefinder.graph.results.history import About, Entry
from tiefinder.graph.results.verdicts import Pair, Verdict, stored_history, stored_verdicts
from tiefinder.graph.schema.layout import Layout
from tiefinder.graph.setup import check_version, set_up
from tiefinder.graph.stored.aliases import stored_homes
from tiefinder.graph.stored.sources import Source, stored_sources
from tiefinder.jobs.home import Home
from tiefinder.settings import SETTINGS_FILE, Settings


@dataclass(frozen=True)
class Context:
    home: Home
    store: Store
    settings: Settings
    layout: Layout

    @property
    def writable(self) -> bool:
        """A user's own graph is written to only once the settings say so."""
        return self.settings.graph is None or self.settings.graph.write

    @property
    def has_database(self) -> bool:
        """A local server that has never run holds nothing, and need not be started to say so."""
        return self.home.local is None or self.home.local.home.has_database()

    def prepare_to_write(self) -> None:
        if not self.writable:
            raise InputError(
                f"Writing to this graph is off. Set write = true under [graph] in "
                f"{self.home.folder / SETTINGS_FILE}."
            )
        set_up(self.store)
        self.home.raise_schema()

    @contextmanager
    def locked(self, doing: str, patience: float | None = None) -> Iterator[Lock]:
        self.prepare_to_write()
        with Lock(self.store, doing, patience) as lock:
            index_names(lock, self.layout)
            yield lock

    def require_begun(self) -> None:
        """Before writing results: the database may hold a user's graph that `init` has yet to map."""
        if self.layout.own and not check_version(self.store):
            raise self.nothing_loaded()

    def nothing_loaded(self) -> TooLittleDataError:
        return TooLittleDataError(
            f"The workspace {self.home.folder} has no people. Load some with "
            "`tiefinder loaders ingest FILE`, map a graph that is already in Neo4j with `tiefinder init`, "
            "or name another --workspace."
        )

    def require_own_graph(self, command: str) -> None:
        if not self.layout.own:
            raise InputError(
                f"This workspace maps a graph of your own ([graph] in {SETTINGS_FILE}), which `{command}` "
                "would change. Use another --workspace for files."
            )

    def sources(self) -> dict[str, Source]:
        return stored_sources(self.store.read) if self.layout.own else {}

    def aliases(self) -> dict[str, str]:
        return stored_homes(self.store.read) if self.layout.own else {}

    def verdicts(self) -> dict[Pair, Verdict]:
        return stored_verdicts(self.store.read, self.aliases())

    def history(self, about: About = "tie") -> dict[Pair, list[Entry]]:
        """Each pair's earlier verdicts, and its notes that have no verdict, oldest first."""
        return stored_history(self.store.read, self.aliases(), about)
