"""A register of officers in a layout that we do not know: who holds which office in which company."""

import pandas as pd

from tiefinder.loaders import lexicon
from tiefinder.loaders.tabular import words
from tiefinder.loaders.tabular.detect.key_columns import group_column, key_column
from tiefinder.loaders.tabular.grid import SAMPLE_ROWS, Sheet
from tiefinder.loaders.tabular.plan import SheetPlan
from tiefinder.loaders.vocabulary import ORGANIZATION

OFFICES = lexicon.COLUMNS["offices"]


def register_ends(sheet: Sheet) -> tuple[str, str] | None:
    """The columns of the officer and the company. A table with ids of its own may be a list of people."""
    company = group_column(sheet, ORGANIZATION) if sheet.header else None
    if company is None or any(map(words.is_id_name, sheet.names)):
        return None
    if (person := key_column(sheet)) and _holds_offices(sheet):
        return person, company
    officers = [name for name in sheet.names if _heads_officers(name)]
    # Beside a company's name, a column of its directors may only count them.
    if not person and len(officers) == 1 and not any(map(str.isdigit, sheet.sample(officers[0]))):
        return officers[0], company
    return None


def _heads_officers(name: str) -> bool:
    return lexicon.is_among(lexicon.squeezed(name).removeprefix("nameof").removesuffix("name"), OFFICES)


def _office_column(sheet: Sheet) -> str | None:
    return next((name for name in sheet.names if lexicon.is_among(name, lexicon.COLUMNS["office"])), None)


def _holds_offices(sheet: Sheet) -> bool:
    """A list of staff has a few directors too."""
    column = _office_column(sheet)
    cells = sheet.column(column)[:SAMPLE_ROWS].drop_null().to_pylist() if column else []
    return sum(lexicon.mentions(cell, OFFICES) for cell in cells) > 0.8 * len(cells)


def plan_officers(sheet: Sheet, plan: SheetPlan) -> None:
    """A date of birth describes the officer and not the appointment, or `match` could not compare it."""
    kept = plan.columns("attribute")
    # A column of exactly the name `role` is one already.
    if (office := _office_column(sheet)) and office in kept and "role" not in kept:
        plan.roles[office] = "role"
    births = [name for name in kept if lexicon.is_among(name, lexicon.COLUMNS["birth"])]
    personal = [name for name in kept if lexicon.is_among(name, lexicon.COLUMNS["personal"])]
    plan.roles.update(dict.fromkeys(births + personal, "from_attribute"))
    (person,) = plan.columns("from")
    if "id" in lexicon.words(person):
        return
    plan.corporate_officers = True
    # Otherwise the name alone stays the key, so that other files join this one by it.
    if births and (namesake := _namesake(sheet, person, births[0])):
        plan.roles[births[0]] = "from_key"
        sheet.notes.append(
            f"{namesake!r} has two years of birth, so people are told apart by name and {births[0]!r};"
            " `tiefinder match` proposes who they are in other files"
        )


def _namesake(sheet: Sheet, person: str, birth: str) -> str | None:
    rows = (
        pd.DataFrame({"name": sheet.column(person), "birth": sheet.column(birth)}).dropna().drop_duplicates()
    )
    rows = rows[rows["name"].duplicated(keep=False)].astype(str)
    rows = rows.assign(birth=rows["birth"].str.extract(r"\b((?:19|20)\d\d)\b")[0]).dropna().drop_duplicates()
    names = rows["name"][rows["name"].duplicated()]
    return next((name for name in names if not name.isdigit()), None)
