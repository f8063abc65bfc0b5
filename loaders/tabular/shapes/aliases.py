"""An alias table: the people that the user says are one."""

import numpy as np
import pyarrow.compute as pc

from tiefinder.errors import InputError
from tiefinder.loaders.lexicon import squeezed
from tiefinder.loaders.options import ReadOptions
from tiefinder.loaders.tabular.assembly import Assembly, normalised
from tiefinder.loaders.tabular.grid import Sheet, counted, filled
from tiefinder.loaders.tabular.plan import SheetPlan, listed

MARKED = ("yes", "y", "true", "x", "1")
UNMARKED = ("no", "n", "false", "0", "")


def read_aliases(sheet: Sheet, plan: SheetPlan, options: ReadOptions, assembly: Assembly) -> str:
    names = {squeezed(name): name for name in reversed(sheet.names)}
    if "alias" not in names or "sameas" not in names:
        raise InputError(
            f"{sheet.origin}: an alias table needs the columns alias and same_as, not {listed(sheet.names)}"
        )
    listed_rows = len(sheet.rows)
    if "merge" in names:
        _keep_marked(sheet, names["merge"])
    pairs = zip(_ids(sheet, names["alias"]), _ids(sheet, names["sameas"]), strict=True)
    assembly.aliases += dict.fromkeys((alias, same) for alias, same in pairs if alias != same)
    return f"an alias table, with {len(sheet.rows):,} of its {counted(listed_rows, 'row')} to merge"


def _keep_marked(sheet: Sheet, name: str) -> None:
    marks = pc.utf8_lower(sheet.column(name)).fill_null("").to_numpy(zero_copy_only=False)
    for at, mark in enumerate(marks):
        if mark not in MARKED + UNMARKED:
            raise InputError(
                f"{sheet.cell_place(name, at)}: {mark!r} is unclear; write yes or no, or leave it blank"
            )
    sheet.keep(np.isin(marks, MARKED))
    if not len(sheet.rows):
        raise InputError(
            f"{sheet.origin}: no row is marked, so nobody would be merged;"
            " put yes in the merge column of each row whose two ids are one person"
        )


def _ids(sheet: Sheet, name: str) -> list[str]:
    ids = sheet.column(name)
    if ids.null_count:
        raise InputError(f"{sheet.cell_place(name, int(filled(ids).argmin()))}: is blank; give a person's id")
    # An apostrophe keeps a spreadsheet from running what follows as a formula.
    return normalised(pc.replace_substring_regex(ids, r"^'([-=+@])", r"\1")).to_pylist()
