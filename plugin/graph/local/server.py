"""A workspace's own Neo4j Community server: a separate process, started on demand and left running."""

import shlex
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tiefinder.errors import StoreError
from tiefinder.graph.connection import Connection
from tiefinder.graph.local import memory
from tiefinder.graph.local.distribution import Distribution, pinned_distribution
from tiefinder.graph.local.home import DATABASE, Home
from tiefinder.graph.local.java import Java
from tiefinder.graph.local.locks import holding, lock_on
from tiefinder.graph.local.password import USERNAME, prepare_password, read_password
from tiefinder.graph.local.processes import folder_mark, kill_leftovers, launch_mark, marked, shut_down
from tiefinder.graph.local.record import read_record
from tiefinder.graph.local.settings import LOOPBACK
from tiefinder.graph.local.startup import bring_up
from tiefinder.progress import notice

STOP_SECONDS = 120


@dataclass(frozen=True)
class ServerStatus:
    pid: int
    connection: Connection
    password_file: Path
    version: str
    log_file: Path


class LocalServer:
    """The server whose files are in `folder`. The options take effect when it is next launched."""

    def __init__(
        self,
        folder: Path,
        *,
        heap_megabytes: int | None = None,
        plugins: Path | None = None,
        distribution: Distribution | None = None,
    ) -> None:
        self.home = Home(folder.resolve())
        self._workspace = folder.absolute().parent
        self._heap_megabytes = heap_megabytes
        self._plugins = plugins.resolve() if plugins else None
        self._distribution = distribution
        self._record_file = self.home.folder / "server.json"
        self._lock = lock_on(self.home.folder / "control.lock")

    @contextmanager
    def control(self) -> Iterator[None]:
        """Hold off every other command that would start or stop this server. It can be nested."""
        self.home.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.home.folder.chmod(0o700)
        with holding(self._lock, "Waiting for another command that is working on the local Neo4j."):
            yield

    def status(self) -> ServerStatus | None:
        record = read_record(self._record_file)
        if not record or not marked(record.pid, folder_mark(self.home.folder), launch_mark(record.launch)):
            return None
        connection = Connection(
            f"bolt://{LOOPBACK}:{record.port}", USERNAME, read_password(self.home), DATABASE
        )
        return ServerStatus(
            record.pid, connection, self.home.password_file, record.version, self.home.log_file
        )

    def start(self) -> Connection:
        with self.control():
            status = self.status()
            if status and status.connection.password:
                return status.connection
            connection = self.restart()
        command = f"tiefinder db stop --workspace {shlex.quote(str(self._workspace))}"
        notice(f"The local Neo4j is left running for later commands. Stop it with: {command}")
        return connection

    def restart(self) -> Connection:
        with self.control():
            self.stop()
            java = self.java()
            notice("Starting the local Neo4j.")
            prepare_password(self.home)
            bring_up(java).write(self._record_file)
            status = self.status()
        if status is None:
            raise StoreError(f"The local Neo4j ended as soon as it had started. See {self.home.log_file}.")
        return status.connection

    def stop(self) -> bool:
        """Leave nothing running on the folder. Returns whether a server was."""
        if not self.home.folder.is_dir():
            return False
        with self.control():
            status = self.status()
            # The record goes first, so that nobody is sent to a server that is on its way down.
            self._record_file.unlink(missing_ok=True)
            if status and (process := marked(status.pid, folder_mark(self.home.folder))):
                shut_down(process, STOP_SECONDS)
            kill_leftovers(self.home.folder)
            self.home.settle()
        return status is not None

    def import_files(self, arguments: list[str]) -> None:
        """Replace the database by `neo4j-admin database import full`, and leave the server stopped."""
        with self.control():
            self.stop()
            with self.home.replacing_data() as draft:
                report = f"--report-file={self.home.log_file.with_name('import.report')}"
                self.java().admin(
                    ["database", "import", "full", DATABASE, report, *arguments], draft / "data"
                )
                for accounts in self.home.data.glob("*/system"):
                    shutil.copytree(accounts, draft / accounts.relative_to(self.home.folder))

    def java(self) -> Java:
        heap = self._heap_megabytes or memory.heap_megabytes()
        return Java(self.home, self._distribution or pinned_distribution(), heap, self._plugins)
