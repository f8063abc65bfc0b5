"""Recognising what each attribute is, and bringing those of one sort together in one form."""

import re
import tomllib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib.resources import files

import msgspec
import numpy as np
import pandas as pd
from anyascii import anyascii

from tiefinder.loaders import lexicon
from tiefinder.loaders.dates import UnclearDateError, read_periods
from tiefinder.loaders.options import ReadOptions
from tiefinder.loaders.records.placeholders import NOBODY
from tiefinder.phrases import words_in

# Of one field on one record.
MOST_VALUES = 4
# Of columns of no known sort, those that tell most.
MOST_OTHERS = 6
LONGEST_VALUE = 120
_SAMPLE = 200
_MOST_NEW_YEARS = 0.02
_STREET_WORDS = r"\b(street|st|road|rd|avenue|ave|lane|ln|drive|dr|place|pl|flat|apt|no)\b"
_PLAIN_DATE = r"^(\d{4})(?:-?(\d\d)(?:-?(\d\d))?)?(?:[t ]\d\d:.*)?$"
# Lists give all the birth dates or passports that someone has used in one cell.
_SEVERAL, _BETWEEN_VALUES = ("birth", "identifier", "phone", "mail"), r"[;|\n]| or "
TEXT = "string[pyarrow]"


class FieldSort(msgspec.Struct):
    """One section of fields.toml, which describes its keys."""

    title: str
    usual: float
    kin: float
    levels: dict[str, tuple[str, float, float]]
    words: str = ""
    pattern: str = ""

    @property
    def is_personal(self) -> bool:
        return self.kin <= 0.5


SORTS = msgspec.convert(
    tomllib.loads((files(__package__) / "fields.toml").read_text("utf-8")), dict[str, FieldSort]
)
_KNOWN = {"birth": lexicon.COLUMNS["birth"], "phone": lexicon.HINTS["phone"]}
_WORDS = {name: (*sort.words.split(), *_KNOWN.get(name, ())) for name, sort in SORTS.items()}


@dataclass(frozen=True)
class Field:
    sort: str
    title: str
    # `entity`, `value` in its plain form, `text` as it was given, and `heading`; sorted by entity.
    rows: pd.DataFrame


def read_fields(values: pd.DataFrame, names: pd.DataFrame) -> list[Field]:
    """Both tables are as in `Records`."""
    pools: dict[tuple[str, str], list[pd.DataFrame]] = {}
    for heading, sort, rows in _columns(values, names):
        rows = _plain(sort, rows).assign(heading=heading)
        pools.setdefault((sort, _pool_of(sort, heading)), []).append(rows)
    fields = []
    for (sort, _), parts in sorted(pools.items()):
        rows = pd.concat(parts).drop_duplicates(["entity", "value"]).sort_values("entity", kind="stable")
        if len(rows) > 1:
            rows = rows[rows.groupby("entity").cumcount() < MOST_VALUES].reset_index(drop=True)
            fields.append(Field(sort, SORTS[sort].title or title_of(rows["heading"][0]), rows))
    others = sorted(
        ((_worth(each), at) for at, each in enumerate(fields) if each.sort == "other"), reverse=True
    )
    dropped = {at for rank, (worth, at) in enumerate(others) if not worth or rank >= MOST_OTHERS}
    return [each for at, each in enumerate(fields) if at not in dropped]


def title_of(heading: str) -> str:
    return " ".join(lexicon.words(heading))


def identifier_scheme(heading: str) -> str:
    """`passport` for `Passport No` and `passportNumber` alike."""
    return next((word for word in lexicon.words(heading) if word in _WORDS["identifier"]), title_of(heading))


def _columns(values: pd.DataFrame, names: pd.DataFrame) -> Iterator[tuple[str, str, pd.DataFrame]]:
    for heading, rows in values.groupby("field", observed=True):
        sample = rows.iloc[:: len(rows) // _SAMPLE + 1]
        if sort := _sort_of(str(heading), sample, names):
            yield str(heading), sort, rows


def _sort_of(heading: str, sample: pd.DataFrame, names: pd.DataFrame) -> str | None:
    """None for prose, and for a part of the name, which has been counted with the name."""
    texts = sample["value"].astype(TEXT)
    lengths, has_digits = texts.str.len(), texts.str.contains(r"\d").mean() > 0.5
    if lengths.median() > LONGEST_VALUE or (not has_digits and _repeats_name(sample, names)):
        return None
    is_code = has_digits and lengths.median() >= 4 and texts.nunique() > len(texts) / 20
    fits = {
        "birth": has_digits,
        "mail": texts.str.contains("@").mean() > 0.5,
        "phone": is_code,
        "identifier": is_code and not lexicon.mentions(heading, lexicon.ROLES["time"]),
        "address": lengths.median() >= 6,
    }
    for name, sort in SORTS.items():
        is_headed = lexicon.mentions(heading, _WORDS[name]) and fits.get(name, True)
        if is_headed or (sort.pattern and texts.str.fullmatch(sort.pattern).mean() > 0.5):
            return name
    return "other"


def _repeats_name(sample: pd.DataFrame, names: pd.DataFrame) -> bool:
    named = names[names["entity"].isin(sample["entity"])].groupby("entity")["name"].agg(" ".join)
    within = [
        set(words_in(value)) <= set(words_in(named.get(entity, "")))
        for entity, value in zip(sample["entity"], sample["value"], strict=True)
    ]
    return bool(np.mean(within) > 0.5)


def _pool_of(sort: str, heading: str) -> str:
    """Columns with the same answer are compared with each other. An address's second line stays apart."""
    if sort == "other":
        return lexicon.squeezed(heading)
    return "".join(filter(str.isdecimal, heading)).strip("1") if sort == "address" else ""


def _plain(sort: str, rows: pd.DataFrame) -> pd.DataFrame:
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


def _worth(field: Field) -> float:
    """The bits that its values carry. Those that nobody shares, such as row numbers, carry none."""
    counts = field.rows["value"].value_counts().to_numpy()
    return float((counts * np.log2(len(field.rows) / counts))[counts > 1].sum())
