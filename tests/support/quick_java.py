"""The tests start Java some eighty times, so they make each start cheaper than a user's."""

import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pandas as pd

from tiefinder import Workspace
from tiefinder.graph.local import java
from tiefinder.graph.local.processes import folder_mark, kill_leftovers
from tiefinder.graph.local.server import LocalServer

ARCHIVE = "TIEFINDER_TEST_CLASSES"


def quicken():
    """Servers that a whole command starts keep the shipped options."""
    # A test's server ends before the optimising compiler repays its work, which is a third of the total.
    java.OPTIONS.append("-XX:TieredStopAtLevel=1")
    java.SERVER_COLLECTOR[:] = ["-XX:+UseSerialGC"]
    # Until the archive is there, or if it is of other jars, Java does without it.
    java.OPTIONS.extend([f"-XX:SharedArchiveFile={os.environ[ARCHIVE]}", "-Xlog:cds=off"])


@contextmanager
def archiving_classes():
    """While the first tests run, another process stores the server's classes ready parsed."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ[ARCHIVE] = str(Path(folder, "classes.jsa"))
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        # With -P, support/neo4j.py does not pass for the driver.
        process = subprocess.Popen([sys.executable, "-P", __file__, folder], **quiet)
        try:
            yield
        finally:
            process.kill()
            process.wait()
            kill_leftovers(Path(folder, "neo4j").resolve())


def _archive(folder):
    listed, draft, server = folder / "classes.txt", folder / "draft.jsa", LocalServer(folder / "neo4j")
    options = [*java.OPTIONS, "-XX:TieredStopAtLevel=1", folder_mark(server.home.folder)]
    java.OPTIONS.extend(["-XX:TieredStopAtLevel=1", f"-XX:DumpLoadedClassList={listed}"])
    with Workspace(folder, local=True) as workspace:
        workspace.ingest(pd.DataFrame({"source": ["a"], "target": ["b"]}))
    server.stop()
    # Only classes of the class path can be stored by their names alone.
    lines = [
        line for line in listed.read_text().splitlines() if line[0] not in "@#" and "source:" not in line
    ]
    listed.write_text("".join(f"{line.split()[0]}\n" for line in lines))
    dump = ["-Xshare:dump", f"-XX:SharedClassListFile={listed}", f"-XX:SharedArchiveFile={draft}"]
    class_path = f"@{server.home.folder / 'conf' / 'class-path'}"
    subprocess.run([server.java().distribution.java, *options, *dump, class_path], check=True)
    draft.rename(folder / "classes.jsa")


if __name__ == "__main__":
    _archive(Path(sys.argv[1]))
