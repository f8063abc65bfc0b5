"""Drafting the alias table, in which the user says who is one person."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from tiefinder.errors import InputError
from tiefinder.files import free_name, replacing
from tiefinder.graph.schema.keys import key_parts
from tiefinder.jobs.audit.duplicates import Duplicate
from tiefinder.jobs.context import Context
from tiefinder.jobs.outputs import check_file, loaded_files
from tiefinder.jobs.spreadsheets import write_csv
from tiefinder.loaders.tables import IRI_SCOPE
from tiefinder.loaders.vocabulary import PERSON
from tiefinder.owning.ledger import DRAFT

DEFAULT_NAME = "aliases-draft.csv"
# Ids that would not come back as they are: a spreadsheet turns 007 into 7, and 1-2 into a date.
_FRAGILE = re.compile(r"(?![1-9]\d{0,10}$|0$)[\d\s.,:/%eE+-]+$|['\s]|.*\s$|.*[\t\n\xa0]|(?i:true|false)$")


def alias_destination(context: Context, path: Path | None) -> Path:
    """A new draft goes beside a default one that the user has worked on."""
    if path is None:
        return free_name(context.home.folder / DEFAULT_NAME, lambda each: _is_free(context, each))
    if path.suffix.lower() != ".csv":
        raise InputError(f"{path}: the alias table is a CSV file; give --aliases a name that ends in .csv")
    if not _is_free(context, path):
        raise InputError(f"{path}: is loaded, or is not an untouched draft; give --aliases another file")
    check_file(context, path)
    return path


def draft_aliases(
    context: Context, duplicates: Sequence[Duplicate], keys: Sequence[str], path: Path | None
) -> Path:
    """`keys` are everyone's."""
    path = alias_destination(context, path)
    context.home.create()
    with replacing(path) as draft:
        write_csv(_table(duplicates, [*keys, *context.aliases()]), draft)
    context.home.record([path], DRAFT)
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
    return path.resolve() not in loaded_files(context) and context.home.belongings.ledger.is_free(path)
