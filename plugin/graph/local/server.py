"""A workspace's own Neo4j Community server: a separate process, started on demand and left running."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from psutil import Process

from tiefinder.errors import StoreError
from tiefinder.graph.client.connection import Connection
from tiefinder.graph.local import memory
from tiefinder.graph.local.disk import require_room
from tiefinder.graph.local.health import is_down
from tiefinder.graph.local.home import DATABASE, ServerFolder
from tiefinder.graph.local.java import Java
from tiefinder.graph.local.locks import holding
from tiefinder.graph.local.password import USERNAME, prepare_password, read_password
from tiefinder.graph.local.processes import kill_leftovers, server_in, shut_down
from tiefinder.graph.local.record import Record, read_record
from tiefinder.graph.local.release.distribution import Distribution, pinned_distribution
from tiefinder.graph.local.settings import LOOPBACK
from tiefinder.graph.local.startup import UnreadableLogError, bring_up
from tiefinder.progress import notice
from tiefinder.shell import command_line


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
        self.home = ServerFolder(folder.resolve(), folder.absolute().parent)
        self._heap_megabytes = heap_megabytes
        self._plugins = plugins.resolve() if plugins else None
        self._distribution = distribution
        # Whether the graph is known to be so small that a quick start matters more than top speed.
        self.is_small = False

    @contextmanager
    def control(self) -> Iterator[None]:
        """Hold off every other command that would start or stop this server. It can be nested."""
        with ExitStack() as held:
            with self.home.reporting_failures():
                self.home.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                self.home.folder.chmod(0o700)
                waiting = "Waiting for another command that is working on the local Neo4j."
                held.enter_context(holding(self.home.folder / "control.lock", waiting))
            yield

    def status(self) -> ServerStatus | None:
        """None unless a server is running, with its database up."""
        with self.home.reporting_failures():
            running = self._running()
            status = self._status_of(running[0]) if running else None
            return None if status is None or is_down(status.connection) else status

    def start(self) -> Connection:
        with self.control(), self.home.reporting_failures():
            status = self.status()
            if status and status.connection.password:
                return status.connection
            connection = self.restart()
        command = command_line("tiefinder", "db", "stop", "--workspace", self.home.workspace)
        notice(f"The local Neo4j is left running for later commands. Stop it with: {command}")
        return connection

    def restart(self) -> Connection:
        with self.control(), self.home.reporting_failures():
            self.stop()
            require_room(self.home)
            java = self.java()
            notice("Starting the local Neo4j.")
            prepare_password(self.home)
            try:
                record = bring_up(java)
            except UnreadableLogError:
                from tiefinder.graph.local.repair import cut_torn_log

                cut_torn_log(java)
                prepare_password(self.home)
                record = bring_up(java)
            record.write(self.home.record_file)
            return self._status_of(record).connection

    def stop(self) -> bool:
        """Leave nothing running on the folder. Returns whether a server was."""
        if not self.home.folder.is_dir():
            return False
        with self.control(), self.home.reporting_failures():
            running = self._running()
            # The record goes first, so that nobody is sent to a server that is on its way down.
            self.home.record_file.unlink(missing_ok=True)
            # A clean stop after a failed write garbles the transaction log. A kill never does.
            if running and not is_down(self._status_of(running[0]).connection):
                shut_down(running[1], self.home.folder)
            kill_leftovers(self.home.folder)
            self.home.settle()
        return running is not None

    def import_files(self, arguments: list[str]) -> None:
        """Replace the database by `neo4j-admin database import full`, and leave the server stopped.

        Relative paths start at the server's folder.
        """
        # The importer splits paths at commas, which the folder's own path may hold.
        arguments = [argument.replace(f"{self.home.folder}{os.sep}", "") for argument in arguments]
        with self.control(), self.home.reporting_failures():
            self.stop()
            command = [
                "database",
                "import",
                "full",
                DATABASE,
                "--verbose",
                "--report-file=logs/import.report",
            ]
            with self.home.replacing_data() as draft:
                self.java().admin([*command, *arguments], draft / "data")

    def java(self) -> Java:
        heap = self._heap_megabytes or memory.heap_megabytes()
        return Java(
            self.home, self._distribution or pinned_distribution(), heap, self._plugins, self.is_small
        )

    def _running(self) -> tuple[Record, Process] | None:
        record = read_record(self.home.record_file)
        process = server_in(self.home.folder, record) if record else None
        if not record or not process:
            return None
        if not (Path(record.folder).exists() and self.home.folder.samefile(record.folder)):
            raise StoreError(
                f"{self.home.folder} was moved from {record.folder} while its Neo4j was running. "
                f"End process {record.pid}, which loses no saved data, or move the folder back."
            )
        return record, process

    def _status_of(self, record: Record) -> ServerStatus:
        home = self.home
        connection = Connection(f"bolt://{LOOPBACK}:{record.port}", USERNAME, read_password(home), DATABASE)
        return ServerStatus(record.pid, connection, home.password_file, record.version, home.log_file)
