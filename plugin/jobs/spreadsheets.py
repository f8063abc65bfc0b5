"""Tables that people open in a spreadsheet, where a name must stay text."""

import re
from pathlib import Path

import pandas as pd

# A spreadsheet takes a cell that begins so for a formula.
_FORMULA = r"^(?=\s*[=+\-@]|[\t\r])"


def write_csv(table: pd.DataFrame, path: Path) -> None:
    """With an apostrophe before any formula, and the byte order mark by which Excel knows UTF-8."""
    escaped = table.astype(object).replace(_FORMULA, "'", regex=True)
    escaped.to_csv(path, index=False, encoding="utf-8-sig")


def unescaped(cell: str) -> str:
    """A cell of such a CSV as it was."""
    return cell[1:] if cell.startswith("'") and re.match(_FORMULA, cell[1:]) else cell
