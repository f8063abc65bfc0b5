"""The tests start Java some eighty times, so they make each start cheaper than a user's.

Run as a program, this prepares the files that do most of that. They are kept for later runs.
"""

import re
import subprocess
import sys
import tempfile
import zipfile
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pandas as pd

from tiefinder import Workspace
from tiefinder.files import replacing
from tiefinder.graph.local import java
from tiefinder.graph.local.processes import folder_mark, kill_leftovers
from tiefinder.graph.local.release.distribution import VERSION, pinned_distribution
from tiefinder.graph.local.server import LocalServer
from tiefinder.graph.local.settings import SETTINGS

KEPT = Path(__file__).resolve().parents[2] / ".pytest_cache" / f"java-{VERSION}"
# The server's classes, ready parsed.
ARCHIVE = KEPT / "classes.jsa"
SIGNATURE = re.compile(r"META-INF/[^/]+\.(SF|RSA|DSA)")
# Java writes lines of any length to a list of classes, and reads none above 4,096.
LONGEST_LINE = 4000


def quicken():
    """Servers that a whole command starts keep the shipped options and jars."""
    # A test's server ends before the optimising compiler repays its work, which is a third of the total.
    java.OPTIONS.extend(["-XX:TieredStopAtLevel=1", "-XX:ReservedCodeCacheSize=240m"])
    java.SERVER_COLLECTOR[:] = ["-XX:+UseSerialGC"]
    # Until the archive is there, or if it is of other jars, Java does without it.
    java.OPTIONS.extend([f"-XX:SharedArchiveFile={ARCHIVE}", "-Xlog:cds=off"])
    # Planning a query costs more than running it on a test's few rows, and each test changes the statistics.
    SETTINGS["dbms.cypher.min_replan_interval"] = "1h"
    SETTINGS["server.memory.query_cache.per_db_cache_num_entries"] = "10000"
    # Otherwise a query is planned again for each length of list or text that it is given.
    SETTINGS["internal.cypher.use_parameter_size"] = "false"
    class_path_file = java.Java._class_path_file

    def with_unsigned_jars(launcher):
        jars = [KEPT / jar.name if (KEPT / jar.name).exists() else jar for jar in launcher.distribution.jars]
        return class_path_file(replace(launcher, distribution=replace(launcher.distribution, jars=jars)))

    java.Java._class_path_file = with_unsigned_jars


@contextmanager
def preparing():
    """If the files are not there, another process makes them while the first tests run."""
    if ARCHIVE.exists():
        yield
        return
    with tempfile.TemporaryDirectory() as folder:
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        # With -P, support/neo4j.py does not pass for the driver.
        process = subprocess.Popen([sys.executable, "-P", __file__, folder], **quiet)
        try:
            yield
        finally:
            process.kill()
            process.wait()
            kill_leftovers(Path(folder, "neo4j").resolve())


def _copy_unsigned(jar):
    """Java checks a signed jar at each start, and archives none of its classes. Its hash was checked."""
    with zipfile.ZipFile(jar) as signed:
        if (KEPT / jar.name).exists() or not any(map(SIGNATURE.fullmatch, signed.namelist())):
            return
        with replacing(KEPT / jar.name) as draft, zipfile.ZipFile(draft, "w") as copy:
            for name in signed.namelist():
                if name == "META-INF/MANIFEST.MF":
                    # After its first section come the digests.
                    copy.writestr(name, re.split(rb"(?<=\n)\r?\n", signed.read(name))[0])
                elif not SIGNATURE.fullmatch(name):
                    copy.writestr(name, signed.read(name))


def _archive(folder):
    listed, server = folder / "classes.txt", LocalServer(folder / "neo4j")
    options = [*java.OPTIONS, "-XX:TieredStopAtLevel=1", folder_mark(server.home.folder)]
    quicken()
    java.OPTIONS[:] = [*options, f"-XX:DumpLoadedClassList={listed}"]
    try:
        with Workspace(folder, local=True) as workspace:
            workspace.ingest(pd.DataFrame({"source": ["a"], "target": ["b"]}))
            workspace.project()
    finally:
        server.stop()
    lines = listed.read_text().splitlines(keepends=True)
    listed.write_text("".join(line for line in lines if len(line) < LONGEST_LINE))
    class_path = f"@{server.home.folder / 'conf' / 'class-path'}"
    with replacing(ARCHIVE) as draft:
        dump = ["-Xshare:dump", f"-XX:SharedClassListFile={listed}", f"-XX:SharedArchiveFile={draft}"]
        command = [pinned_distribution().java, *options, *dump, class_path]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


if __name__ == "__main__" and not ARCHIVE.exists():
    KEPT.mkdir(parents=True, exist_ok=True)
    for each in pinned_distribution().jars:
        _copy_unsigned(each)
    _archive(Path(sys.argv[1]))
