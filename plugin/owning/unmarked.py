"""Recognising what tiefinder wrote before it kept a ledger. In doubt, a file is the user's."""

import re
from pathlib import Path

from tiefinder.owning.layout import NOTES
from tiefinder.owning.ledger import DRAFT, Ledger

EVALUATION, REPRODUCTION, DEMO = "evaluation", "reproduction", "invented-data"

_DIGESTS_OF_DRAFTS = "aliases-drafted.txt"
_MAPPING_DRAFT = b"# How tiefinder would read this table."
# By purpose: the file written first, one that proves the folder ours, how that begins, and all the names.
_OUTPUTS = {
    EVALUATION: (
        "precision-and-recall.csv",
        "what-was-tested.csv",
        b"\xef\xbb\xbffold,ties to find,",
        r"notes\.txt|(precision-and-recall|what-was-tested|auc-and-average-precision|calibration|by-kind"
        r"|by-how-well-connected|layers-that-restate-each-other|changes-foreseen"
        r"|ties-that-(appeared|vanished))\.(csv|png)",
    ),
    REPRODUCTION: (
        "data.csv",
        "report.md",
        b"# The papers' experiments",
        r"report\.md|(data|doi-[a-z0-9-]+|asplund-and-fedus-[a-z0-9-]+)\.(csv|png)",
    ),
}
# Drawing the plots took longer than this, and what was written after them took less.
_MOMENT_SECONDS = 0.1


def adopt_outputs(folder: Path, purpose: str) -> None:
    """Enter those files of an earlier evaluation or reproduction that are no newer than its plots."""
    first, proof, beginning, names = _OUTPUTS[purpose]
    ledger = Ledger(folder)
    if ledger.entries() or not (folder / first).is_file() or not _begins(folder / proof, beginning):
        return
    files = [path for path in folder.iterdir() if re.fullmatch(names, path.name) and path.is_file()]
    times = {path: path.stat().st_mtime for path in files}
    start = times[folder / first]
    # A plot that was touched up later must not vouch for anything.
    end = max(
        (time for path, time in times.items() if path.suffix == ".png" and time < start + 60), default=0
    )
    if end > start + _MOMENT_SECONDS:  # else the folder is a copy, whose times say nothing
        for path in files:
            if start <= times[path] <= end + _MOMENT_SECONDS:
                ledger.record(path, purpose)


def adopt_workspace(ledger: Ledger) -> None:
    folder, known = ledger.folder, ledger.entries()
    for purpose in _OUTPUTS:
        adopt_outputs(folder / purpose, purpose)
        for path, entry in Ledger(folder / purpose).entries().items():
            ledger.record(path, purpose, entry.digests)
    for path in {*folder.glob(f"{DEMO}/invented-towns.ttl"), *folder.glob(f"{DEMO}/invented-island.xml")}:
        if path not in known:
            ledger.record(path, DEMO, [])
    for path in folder.glob("*.mapping.toml"):
        if path not in known and _begins(path, _MAPPING_DRAFT):
            ledger.record(path, DRAFT, [])  # to be hidden, though it may have been edited
    _adopt_alias_drafts(ledger)
    _move_notes(folder)


def _adopt_alias_drafts(ledger: Ledger) -> None:
    listing = ledger.folder / _DIGESTS_OF_DRAFTS
    if listing.is_file() and re.fullmatch(rb"([0-9a-f]{64}\s+)+", listing.read_bytes()):
        for path in ledger.folder.glob("aliases-draft*.csv"):
            ledger.record(path, DRAFT, listing.read_text(encoding="ascii").split())
        listing.unlink()


def _move_notes(workspace: Path) -> None:
    old = workspace / "schedule"
    notes = [path for path in old.glob("*") if re.fullmatch(r"checked-[0-9a-f]{24}\.json", path.name)]
    stamps = old / "files.json"
    if stamps.is_file() and re.fullmatch(rb'\{".*":\[\[\[\d+,\d+,\d+\].*"\]\}', stamps.read_bytes()):
        notes.append(stamps)
    for path in notes:
        (workspace / NOTES).mkdir(mode=0o700, parents=True, exist_ok=True)
        path.replace(workspace / NOTES / path.name)
    if notes and not any(old.iterdir()):
        old.rmdir()


def _begins(path: Path, beginning: bytes) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(beginning)) == beginning
