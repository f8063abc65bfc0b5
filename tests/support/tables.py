"""Writes invented tables, and turns what was read into plain values that a test can compare."""

import xlsxwriter

from tiefinder.loaders.options import ReadOptions
from tiefinder.loaders.reading import read_source


def read_table(folder, text, name="input.csv", **options):
    path = folder / name
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_source(path, ReadOptions(**options))


def write_workbook(path, sheets):
    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return path


def facts(tables, *columns):
    ids, rows = tables.entities["id"].to_numpy(), tables.relationships
    ends = ids[rows["from_entity"]], ids[rows["to_entity"]]
    return list(zip(*ends, *(rows[column].tolist() for column in columns), strict=True))


def ids(tables, scope="Person"):
    return sorted(tables.entities.loc[tables.entities["scope"] == scope, "id"])


def values(tables):
    keys = tables.entities["id"].to_numpy()
    return {(keys[row.entity], row.name): row.value for row in tables.values.itertuples()}
