"""The log of one phone, whose rows give only a direction and the other party.

The phone's own number stands above the table, on a cover sheet or in the file's name.
"""

import re
from collections.abc import Iterable
from pathlib import PurePath

from tiefinder.errors import InputError
from tiefinder.loaders.lexicon import is_among, mentions, words
from tiefinder.loaders.records.words import WORDS, sort_of
from tiefinder.loaders.tabular.grid import Grid, Sheet, text_column

OWN_NUMBER = "Subscriber number"
COVER_ROWS = 50
_WORDS = WORDS["one_phone"]
_NUMBER = re.compile(r"(?<![0-9])\(?\+?[0-9](?:[ ()-]{0,2}[0-9]){7,14}(?![0-9])")
# Dates, and moments as programs put them in a file's name.
_MOMENT = re.compile(
    r"(?<![0-9+])(?:\d\d?[-/.]\d\d?[-/.]\d{4}|\d{4}[-/.]\d\d[-/.]\d\d|1\d{9}(?:\d{3})?"
    r"|(?:20\d\d[01]\d[0-3]\d|[0-3]\d[01]\d20\d\d)(?:[-_T ]?\d{4}(?:\d\d)?)?)(?![0-9])"
)
_PREFIX = re.compile(r"(?im)^(?:from|to):\s*")


def other_party(sheet: Sheet) -> str | None:
    """Its column, if the sheet has directions and only one column of telephone numbers."""
    naming = (*WORDS["columns"]["direction"], *WORDS["columns"]["call_kind"], "type")
    ways = (sheet.sample(name) for name in sheet.names if is_among(name, naming))
    if not any(_mostly(sort_of(cell, "direction") for cell in cells) for cells in ways):
        return None
    found = [
        name
        for name in sheet.names
        if mentions(name, _WORDS["party"])
        and not mentions(name, _WORDS["no_phone"])
        and _mostly(map(_NUMBER.search, sheet.sample(name)))
    ]
    is_plain = len(found) == 1 and set(words(found[0])) <= {*_WORDS["party"], *_WORDS["fillers"]}
    # A bank statement has directions and counterparties too.
    is_timed = any(mentions(name, _WORDS["signs"]) for name in (sheet.name, *sheet.names))
    return found[0] if is_plain and is_timed else None


def add_own_number(sheet: Sheet, other: str) -> str:
    """Give the sheet the column that it lacks, and return its name."""
    titled = _numbers(line for line in sheet.titles if _names_phone(line))
    found = titled or _numbers([PurePath(sheet.origin).name])
    if len(found) != 1:
        cause = f"names several phones, such as {found[0]} and {found[1]}" if found else "does not say whose"
        raise InputError(
            f"{sheet.origin}: is the log of one phone, with the other party in {other!r}, but {cause}. Load a"
            " copy with one line above the table that gives the phone's own number, such as"
            " 'Phone: +44 7700 900001', or with that number in the file's name"
        )
    (own,) = found
    where = "its title or cover sheet" if titled else "the file's name"
    sheet.notes.append(f"the phone's own number, {own}, is taken from {where}")
    cells = sheet.column(other).dictionary_encode()
    parties = text_column(_party(cell, own) for cell in cells.dictionary.to_pylist())
    sheet.put(other, parties.take(cells.indices))
    return sheet.add(OWN_NUMBER, text_column([own] * len(sheet.rows)))


def cover_lines(grid: Grid) -> list[str]:
    """Those that give the phone's number, if the grid is a short list of labels and their values."""
    if len(grid.rows) > COVER_ROWS:
        return []
    rows = [list(filter(None, grid.row(at))) for at in range(len(grid.rows))]
    if any(len(row) > 2 for row in rows):
        return []
    labels = {*_WORDS["own"], *_WORDS["fillers"]}
    labelled = (" ".join(row) for row in rows if len(row) == 2 and set(words(row[0])) <= labels)
    return [line for line in labelled if _names_phone(line) and _numbers([line])]


def _mostly(answers: Iterable[object]) -> bool:
    said = list(map(bool, answers))
    return 2 * sum(said) > len(said)


def _names_phone(line: str) -> bool:
    return mentions(line, _WORDS["own"]) and not mentions(line, _WORDS["no_phone"])


def _numbers(texts: Iterable[str]) -> list[str]:
    """Each once, however it is spelt."""
    found = (number for text in texts for number in _NUMBER.findall(_MOMENT.sub("|", text)))
    return list({_ending(number): number for number in found}.values())


def _ending(number: str) -> str:
    return re.sub("[^0-9]", "", number)[-8:]


def _party(cell: str, own: str) -> str:
    """An extraction writes `From: +447700900002 Mum`, and may list the phone itself too."""
    others = [number for number in _NUMBER.findall(cell) if _ending(number) != _ending(own)]
    return others[0] if len(others) == 1 else _PREFIX.sub("", cell)
