"""For maintainers: lists the jars of `distribution.VERSION` with their hashes.

python -m tiefinder.graph.local.release.pin > plugin/graph/local/release/jars.txt

Set `VERSION` first. `live_records.py` knows the layout of one store format, and `repair.py` that of a log's
commit entry, so then run tests/graph/local/, which checks both against the pinned release.
"""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import jgo

from tiefinder.graph.local.release.distribution import VERSION
from tiefinder.graph.local.release.download import PARALLEL_DOWNLOADS, repository
from tiefinder.owning.ledger import digest


def resolve(version: str) -> dict[str, Path]:
    """Download a Community release by its dependency graph: each jar's Maven path, and where it now is."""
    artifacts = jgo.resolve(f"org.neo4j:neo4j:{version}", repositories={"central": repository()})
    jars = {
        "/".join([*jar.groupId.split("."), jar.artifactId, jar.version, jar.filename]): jar
        for jar in artifacts
        if jar.packaging == "jar"
    }
    with ThreadPoolExecutor(PARALLEL_DOWNLOADS) as pool:
        return dict(zip(jars, pool.map(lambda jar: jar.resolve(), jars.values()), strict=True))


if __name__ == "__main__":
    for maven_path, file in sorted(resolve(VERSION).items()):
        print(digest(file), file.stat().st_size, maven_path)
