"""Bringing the values of one sort of attribute into one form, so that they can be compared."""

import re
from collections.abc import Callable

import pandas as pd
from anyascii import anyascii

from tiefinder.loaders.dates import UnclearDateError, read_periods
from tiefinder.loaders.options import ReadOptions
from tiefinder.loaders.records.placeholders import NOBODY

LONGEST_VALUE = 120
_MOST_NEW_YEARS = 0.02
_STREET_WORDS = r"\b(street|st|road|rd|avenue|ave|lane|ln|drive|dr|place|pl|flat|apt|no)\b"
_PLAIN_DATE = r"^(\d{4})(?:-?(\d\d)(?:-?(\d\d))?)?(?:[t ]\d\d:.*)?$"
# Lists give all the birth dates or passports that someone has used in one cell.
_SEVERAL, _BETWEEN_VALUES = ("birth", "identifier", "phone", "mail"), r"[;|\n]| or "
TEXT = "string[pyarrow]"


def plain_values(sort: str, rows: pd.DataFrame) -> pd.DataFrame:
    """From `entity` and `value`: `entity`, `value` in its plain form, and `text` as it was given."""
    if sort in _SEVERAL and rows["value"].str.contains(_BETWEEN_VALUES).any():
        rows = rows.assign(value=rows["value"].str.split(_BETWEEN_VALUES, regex=True)).explode("value")
    codes, distinct = pd.factorize(rows["value"])
    texts = pd.Series(distinct, dtype=TEXT).str[:LONGEST_VALUE].str.strip()
    if sort == "birth":
        texts = _without_serials(texts)
    plain = texts.str.lower().str.removesuffix(".0")
    is_foreign = plain.str.contains(r"[^ -~]")
    plain = plain.mask(is_foreign, plain[is_foreign].map(anyascii).astype(TEXT).str.lower())
    plain = _PLAIN.get(sort, _squeezed)(plain)
    plain = plain.mask((plain == "") | texts.str.contains(NOBODY))
    found = pd.DataFrame(
        {"entity": rows["entity"].to_numpy(), "value": plain.array[codes], "text": texts.array[codes]}
    )
    found = found.dropna()
    if sort == "birth":
        # Many registers write the first of January where they know only the year.
        is_new_year = found["value"].str[4:] == "0101"
        if is_new_year.sum() > max(_MOST_NEW_YEARS * len(found), 2):
            found.loc[is_new_year, "value"] = found["value"].str[:4]
    return found


def _squeezed(texts: pd.Series) -> pd.Series:
    return texts.str.replace(r"[^a-z0-9]", "", regex=True)


def _codes(texts: pd.Series) -> pd.Series:
    """Not `0000`, `99999999` or `none given`."""
    codes = _squeezed(texts).str.lstrip("0")
    return codes.mask(codes.str.fullmatch(r"(?:.?.?|[a-z]*|1{5,}|9{5,})"))


def _without_serials(texts: pd.Series) -> pd.Series:
    """Excel's numbers of days, as dates. Among six digits, five are a date that has lost its first zero."""
    is_serial = texts.str.fullmatch(r"[1-4]\d{4}(\.0+)?")
    if not is_serial.any() or texts.str.fullmatch(r"\d{6}(\.0+)?").any():
        return texts
    days = pd.to_datetime(texts[is_serial].astype(float), unit="D", origin="1899-12-30")
    return texts.mask(is_serial, days.dt.strftime("%Y-%m-%d"))


def _dates(texts: pd.Series) -> pd.Series:
    """Digits, from the year to as much as is known. An impossible date is kept, as it may be one slip off."""
    dates, is_written = texts.str.replace(_PLAIN_DATE, r"\1\2\3", regex=True), ~texts.str.match(_PLAIN_DATE)
    # An order that stays unclear does little harm, as a swapped day and month count as a slip.
    by_order = [[_read_date(text, order) for text in texts[is_written]] for order in ("dmy", "mdy")]
    usual, other = sorted(by_order, key=lambda read: read.count(""))
    read = [
        first or second or _lone_year(text)
        for first, second, text in zip(usual, other, texts[is_written], strict=True)
    ]
    dates = dates.mask(is_written, pd.Series(read, texts.index[is_written], TEXT))
    return dates.mask(dates.str.match("(?:0000|9999|19000101)"))


def _lone_year(text: str) -> str:
    """Of `dd/mm/1931`, as some sanctions lists write it."""
    years = re.findall(r"\b(?:19|20)\d\d\b", text)
    return years[0] if len(years) == 1 else ""


def _read_date(text: str, order: str) -> str:
    try:
        period = read_periods([text], ReadOptions(date_order=order))[0]
    except UnclearDateError:
        return ""
    if period is None or (days := (period[1] - period[0]).days) > 366:
        return ""
    return period[0].isoformat().replace("-", "")[: 8 if days == 1 else 6 if days <= 31 else 4]


_PLAIN: dict[str, Callable[[pd.Series], pd.Series]] = {
    "birth": _dates,
    "mail": lambda texts: texts.str.removeprefix("mailto:").where(texts.str.contains("@")),
    # The last digits are the same with a country's code or without.
    "phone": lambda texts: _codes(texts.str.replace(r"\D", "", regex=True).str[-9:]),
    "identifier": _codes,
    "postcode": lambda texts: _squeezed(texts).str.lstrip("0"),
    "address": lambda texts: _squeezed(texts.str.replace(_STREET_WORDS, "", regex=True)),
}
