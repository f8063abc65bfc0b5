"""How a text file ends, kept so that a copy that was cut off can be told from one that was edited."""

import zlib
from pathlib import Path

BYTES_READ = 65_536
LINES_KEPT = 200
# What follows a final line break.
NO_LINE = "0"


def file_ending(path: Path) -> str:
    """A checksum for each of the last lines, with spaces between. Empty for a folder or a binary file."""
    if not path.is_file():
        return ""
    with path.open("rb") as stream:
        stream.seek(max(path.stat().st_size - BYTES_READ, 0))
        tail = stream.read()
    if b"\0" in tail:
        return ""
    lines = [*tail.splitlines(), *([b""] if tail.endswith((b"\n", b"\r")) else [])]
    return " ".join(f"{zlib.crc32(line.strip()):x}" for line in lines[-LINES_KEPT:])
