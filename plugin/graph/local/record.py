"""The note that a folder keeps of its server. It is written once the server answers."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from tiefinder.files import replacing


@dataclass(frozen=True)
class Record:
    pid: int
    launch: str
    port: int
    version: str
    folder: str

    def write(self, path: Path) -> None:
        with replacing(path) as draft:
            draft.write_text(json.dumps(asdict(self)), encoding="utf-8")


def read_record(path: Path) -> Record | None:
    try:
        return Record(**json.loads(path.read_text(encoding="utf-8")))
    except (FileNotFoundError, NotADirectoryError, ValueError, TypeError):
        return None
