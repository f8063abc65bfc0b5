"""Launching Neo4j's two programs, the server and the admin tool, on a server's folder."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

from tiefinder.errors import StoreError
from tiefinder.graph.local.home import ServerFolder
from tiefinder.graph.local.processes import folder_mark, launch_mark
from tiefinder.graph.local.release.distribution import Distribution
from tiefinder.graph.local.settings import PLUGINS_LINK, SMALL_SETTINGS, server_settings, write_settings

OPENED_PACKAGES = ["java.nio", "java.io", "java.lang", "sun.nio.ch", "java.util.concurrent"]
OPTIONS = [
    *(f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in OPENED_PACKAGES),
    "-XX:-UsePerfData",
    "-XX:+UnlockExperimentalVMOptions",
    "-XX:+TrustFinalNonStaticFields",  # as Neo4j's own launcher does
    # The jars have just been checked against their hashes, and checking their code again slows each start.
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:-BytecodeVerificationRemote",
    # Each time that the space for classes grows, all garbage is collected first.
    "-XX:MetaspaceSize=256m",
    "-Dio.netty.tryReflectionSetAccessible=true",
    "-Dlog4j2.disable.jmx=true",
    "-Djava.awt.headless=true",
    "-Duser.language=en",
]
# An idle server gives its heap back. The admin tool never idles, and takes the quickest collector.
SERVER_COLLECTOR = ["-XX:+UseG1GC", "-XX:G1PeriodicGCInterval=300000"]
ADMIN_COLLECTOR = ["-XX:+UseParallelGC"]
# On a small graph, the optimising compiler and a collector with threads cost more than they save.
SMALL_OPTIONS = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
FOREIGN_VARIABLES = ("NEO4J", "JAVA_", "_JAVA_", "JDK_", "CLASSPATH", "LOG4J", "HEAP_SIZE")


@dataclass(frozen=True)
class Java:
    home: ServerFolder
    distribution: Distribution
    heap_megabytes: int
    plugins: Path | None
    is_small: bool = False

    def launch_server(self, port: int, launch: str) -> subprocess.Popen[bytes]:
        settings = server_settings(port, bool(self.plugins)) | (SMALL_SETTINGS if self.is_small else {})
        write_settings(self.home.folder / "conf", settings | self.distribution.settings)
        folders = [f"--home-dir={self.home.folder}", f"--config-dir={self.home.folder / 'conf'}"]
        if self.plugins:
            link = self.home.folder / PLUGINS_LINK
            link.unlink(missing_ok=True)
            link.symlink_to(self.plugins, target_is_directory=True)
        options = SMALL_OPTIONS if self.is_small else SERVER_COLLECTOR
        return self._launch([*options, launch_mark(launch), self.distribution.server_class, *folders])

    def admin(self, arguments: list[str], data: Path) -> None:
        """Run `neo4j-admin` on the databases in `data`, and raise what it says if it fails."""
        relative = data.relative_to(self.home.folder).as_posix()
        write_settings(self.home.folder / "conf", {"server.directories.data": relative})
        # Only the importer computes much. The rest start, copy files and end.
        options = ADMIN_COLLECTOR if arguments[1] == "import" else SMALL_OPTIONS
        process = self._launch([*options, "org.neo4j.cli.AdminTool", *arguments])
        try:
            process.wait()
        finally:
            process.kill()
            process.wait()
        if process.returncode:
            raise StoreError(
                f"neo4j-admin {' '.join(arguments[:2])} failed:{cause_in(self.home.output_file)}"
            )

    def _launch(self, arguments: list[str]) -> subprocess.Popen[bytes]:
        command = [
            str(self.distribution.java),
            *OPTIONS,
            # Growing from a tiny heap costs a large load a third of its time. Unused pages cost nothing.
            f"-Xms{min(self.heap_megabytes // 4, 1024)}m",
            f"-Xmx{self.heap_megabytes}m",
            folder_mark(self.home.folder),
            f"@{self._class_path_file()}",
            *arguments,
        ]
        self.home.output_file.parent.mkdir(exist_ok=True)
        with self.home.output_file.open("wb") as output:
            return subprocess.Popen(
                command,
                cwd=self.home.folder,
                env=self._environment(),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                # Away from the terminal, whose Ctrl-C is meant for the command alone.
                start_new_session=True,
                creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
            )

    def _class_path_file(self) -> Path:
        """The class path is too long for a command line on Windows."""
        jars = [*self.distribution.jars, *(sorted(self.plugins.glob("*.jar")) if self.plugins else [])]
        quoted = os.pathsep.join(map(str, jars)).replace("\\", "\\\\").replace('"', '\\"')
        file = self.home.folder / "conf" / "class-path"
        file.write_bytes(os.fsencode(f'-cp "{quoted}"'))
        return file

    def _environment(self) -> dict[str, str]:
        kept = {name: value for name, value in os.environ.items() if not name.startswith(FOREIGN_VARIABLES)}
        return kept | {
            "NEO4J_HOME": str(self.home.folder),
            "NEO4J_CONF": str(self.home.folder / "conf"),
            # Java reads file names in the locale's encoding, and cannot open one with accents under plain C.
            "LC_ALL": "C.UTF-8",
        }


def cause_in(*logs: Path) -> str:
    """The last lines of the logs that are no part of a stack trace, and where to read more."""
    present = [log for log in logs if log.exists()]
    lines = [line for log in present for line in log.read_text("utf-8", "replace").splitlines()]
    telling = [line for line in lines if line.strip() and not line.startswith("\t")]
    return "\n".join(["", *telling[-6:], f"The full text is in {' and '.join(map(str, present))}."])
