"""Drafting the alias table, in which the user says who is one person."""

import hashlib
import re
from collections import Counter
from collections.abc import Sequence
from itertools import count
from pathlib import Path

import pandas as pd

from tiefinder.errors import InputError
from tiefinder.files import replacing
from tiefinder.graph.keys import key_parts
from tiefinder.jobs.audit.duplicates import Duplicate
from tiefinder.jobs.context import Context
from tiefinder.jobs.exports.spreadsheets import write_csv
from tiefinder.loaders.tables import IRI_SCOPE
from tiefinder.loaders.vocabulary import PERSON

# The digest of every draft as it was written, by which an untouched one is known.
DIGESTS_FILE = "aliases-drafted.txt"
# Ids that would not come back as they are: a spreadsheet turns 007 into 7, and 1-2 into a date.
_FRAGILE = re.compile(r"(?![1-9]\d{0,10}$|0$)[\d\s.,:/%eE+-]+$|['\s]|.*\s$|.*[\t\n\xa0]|(?i:true|false)$")


def draft_aliases(
    context: Context, duplicates: Sequence[Duplicate], keys: Sequence[str], path: Path | None
) -> Path:
    """`keys` are everyone's. The new draft goes beside a default one that the user has worked on."""
    if path and path.suffix.lower() != ".csv":
        raise InputError(f"{path}: the alias table is a CSV file; give --aliases a name that ends in .csv")
    if path and not _is_free(context, path):
        raise InputError(f"{path}: is loaded, or is not an untouched draft; give --aliases another file")
    names = (f"aliases-draft{f'-{number}' if number > 1 else ''}.csv" for number in count(1))
    path = path or next(each for name in names if _is_free(context, each := context.home.folder / name))
    context.home.create()
    with replacing(path) as draft:
        write_csv(_table(duplicates, [*keys, *context.aliases()]), draft)
        if _digest(draft) not in _drafted(context):
            with (context.home.folder / DIGESTS_FILE).open("a") as digests:
                print(_digest(draft), file=digests)
    return path


def _table(duplicates: Sequence[Duplicate], keys: Sequence[str]) -> pd.DataFrame:
    holders = Counter(key_parts(key)[1] for key in keys)

    def cell(key: str) -> str:
        scope, id_, *_ = key_parts(key)
        return key if scope not in (PERSON, IRI_SCOPE) or holders[id_] > 1 or _FRAGILE.match(id_) else id_

    rows = [
        (cell(alias), cell(same_as), "", f"{finding.subject}: {finding.detail}")
        for alias, same_as, finding in duplicates
    ]
    return pd.DataFrame(rows, columns=["alias", "same_as", "merge", "reason"])


def _is_free(context: Context, path: Path) -> bool:
    """A loaded table's path stays taken with the file gone: loading a new one there would replace it."""
    if any(source.path == str(path.resolve()) for source in context.sources().values()):
        return False
    return not path.exists() or (path.is_file() and _digest(path) in _drafted(context))


def _drafted(context: Context) -> list[str]:
    digests = context.home.folder / DIGESTS_FILE
    return digests.read_text().split() if digests.exists() else []


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
