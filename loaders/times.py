"""Turns a column of times, however they are written, into UTC. A time with no offset is taken as UTC."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from msgspec.structs import replace

from tiefinder.errors import InputError
from tiefinder.loaders.dates import UnclearDateError, is_span, read_periods
from tiefinder.loaders.options import ReadOptions

SECOND = 1_000_000
DAY = 86_400 * SECOND
NO_TIME = np.iinfo(np.int64).min
FIRST, LAST = np.array(["0001-01-01", "9999-12-31T23:59:59.999999"], "datetime64[us]").astype(np.int64)
EXCEL_DAYS_TO_1970 = 25_569
# The sizes of bare numbers that can mean only one thing, and that unit in microseconds.
UNIX_UNITS = ((1e8, 1e10, SECOND), (1e11, 1e13, 1000), (1e14, 1e16, 1), (1e17, 1e19, 0.001))
EXCEL_DAYS = (15_000, 60_000)
COMPACT_FORMATS = {6: "%Y%m", 8: "%Y%m%d", 12: "%Y%m%d%H%M", 14: "%Y%m%d%H%M%S"}
COMPACT_CLOCK = r"^(\d{8}T\d\d)(\d\d)(\d\d)"
CLOCK = (
    r"(?i)^(?P<before>.*?)(?:T|_|,? +(?:at +)?)(?P<hour>\d\d?):(?P<minute>[0-5]\d)"
    r"(?::(?P<second>[0-6]\d(?:[.,]\d+)?))? *(?:(?P<half>[ap])\.?m\.?)? *(?:Z|\(?(?:UTC|GMT))?"
    r"(?:(?P<sign>[+-])(?P<offset_hour>[01]?\d):?(?P<offset_minute>[0-5]\d)?)?\)?"
    r"(?P<after> \d{4})?(?:\[.*\]| \(.*\))?$"
)
PAST_12, MONTH = r"(1[3-9]|2\d|3[01])", r"(0?[1-9]|1[0-2])"
# Dates that can be read in one order only. 20-03-15 may also start with its year.
ONLY_IN_ORDER = {
    order: rf"^{first}( ?[/.] ?{second} ?[/.] ?\d\d|[- ]{second}[- ]\d{{4}})"
    for order, first, second in (("dmy", PAST_12, MONTH), ("mdy", MONTH, PAST_12))
}
MAY_BE_SPAN = r"(?i)^\D*\d{4}\W+\d\d(\d\d)?\W*$|\d{3}(0'?s|[x?u])|\d( (-|to|until|and|or) | ?[–—])|/\d{4}-"


class NotTimesError(InputError):
    """The column holds no dates: it counts steps, or gives the time of day alone."""


def parse_times(
    values: Iterable[object] | pa.Array,
    options: ReadOptions,
    place: Callable[[int], str],
    end: bool = False,
) -> pd.Series:
    """Return datetime64[us, UTC] for a column of text, numbers or dates, indexed from 0.

    A null, or text that names no time ("", "unknown", "before 1990"), gives NaT. `place(position)` starts an
    error's message, as in "ties.csv, line 7". With `end`, a day, month, year or span gives its last moment
    instead of its first.
    """
    texts = values if isinstance(values, pa.Array) else _as_text(values)
    stated = pc.match_substring_regex(texts, r"\d").fill_null(False)
    positions = np.flatnonzero(stated.to_numpy(zero_copy_only=False))
    moments = np.full(len(texts), NO_TIME)
    try:
        if len(positions):
            written = pc.utf8_trim_whitespace(texts.filter(stated))
            moments[positions] = _moments(written, options, end)
            if (moments == NO_TIME).all():
                raise _NoDatesError(0, "is not a date; write it like 2024-01-31, or leave it blank")
    except UnclearDateError as unclear:
        position = int(positions[unclear.position])
        error = NotTimesError if isinstance(unclear, _NoDatesError) else InputError
        raise error(f"{place(position)}: {texts[position].as_py()[:60]!r} {unclear.reason}") from None
    return pd.Series(moments.view("datetime64[us]")).dt.tz_localize("UTC")


def spans(texts: pa.Array, times: pd.Series, options: ReadOptions) -> dict[str, pd.Series]:
    """`start` and `end` for those of a column's `times` that are written as spans, such as 1995-1999."""
    likely = texts.filter(pc.match_substring_regex(texts, MAY_BE_SPAN)).unique().to_pylist()
    found = pc.is_in(texts, pa.array([text for text in likely if is_span(text.strip())], texts.type))
    if not pc.any(found).as_py():
        return {}
    ends = parse_times(texts, options, str, end=True)
    mask = found.to_numpy(zero_copy_only=False)
    return {"start": times.where(mask), "end": ends.where(mask)}


def with_date_order(columns: Mapping[str, pa.Array], options: ReadOptions, origin: str) -> ReadOptions:
    """The columns of one file have one order of day and month, so any of them may settle it for all."""
    if len(columns) < 2:
        return options
    seen = {
        order: f"{texts[at].as_py()[:60]!r} in {name!r}"
        for name, texts in columns.items()
        for order, pattern in ONLY_IN_ORDER.items()
        if (at := pc.index(pc.match_substring_regex(texts, pattern), True).as_py()) >= 0
    }
    if len(seen) > 1:
        raise InputError(
            f"{origin}: its dates are in two orders: {seen['mdy']} is month first, and {seen['dmy']} is day"
            " first. Write them all in one order, or like 2024-01-31"
        )
    return replace(options, date_order=options.date_order or next(iter(seen), None))


class _NoDatesError(UnclearDateError):
    pass


def _as_text(values: Iterable[object]) -> pa.Array:
    return pa.array([None if pd.isna(value) else str(value) for value in values], pa.large_string())


def _moments(texts: pa.Array, options: ReadOptions, end: bool) -> np.ndarray:
    if (numbers := _cast(texts, pa.float64())) is not None:
        moments = _from_numbers(texts, numbers.to_numpy(), options, end)
    elif (iso := _iso_moments(texts)) is not None:
        moments = iso
    elif pc.all(pc.match_substring_regex(texts, r"(?i)^\d+:\d\d(:[\d.]+)? ?([ap]m)?$")).as_py():
        raise _NoDatesError(0, "is a time of day with no date; put the date and time in one column")
    else:
        moments = _written_moments(texts, options, end)
    if len(outside := np.flatnonzero(~((moments >= FIRST) & (moments <= LAST)) & (moments != NO_TIME))):
        raise UnclearDateError(outside[0], "is not within the years 1 to 9999; correct it")
    return moments.astype(np.int64)


def _cast(texts: pa.Array, to: pa.DataType) -> pa.Array | None:
    with suppress(pa.ArrowInvalid):
        # A cast that fails is slow, so a few values go first.
        texts[:100].cast(to)
        return texts.cast(to)
    return None


def _iso_moments(texts: pa.Array) -> np.ndarray | None:
    if pc.min(pc.binary_length(texts)).as_py() > len("2024-01-31"):
        for zone in ("UTC", None):
            if (moments := _cast(texts, pa.timestamp("us", zone))) is not None:
                return moments.cast(pa.int64()).to_numpy()
    return None


def _from_numbers(texts: pa.Array, numbers: np.ndarray, options: ReadOptions, end: bool) -> np.ndarray:
    low, middle, high = numbers.min(), np.median(numbers), numbers.max()
    if options.time_unit in ("seconds", "milliseconds"):
        return np.round(numbers * (SECOND if options.time_unit == "seconds" else 1000))
    if options.time_unit == "excel" or EXCEL_DAYS[0] <= low <= high <= EXCEL_DAYS[1]:
        seconds = np.round((numbers - EXCEL_DAYS_TO_1970) * 86_400)
        return seconds * SECOND + (end & (numbers % 1 == 0)) * (DAY - 1)
    if 1500 <= middle <= 2200 and (low >= 1000 or len(np.unique(numbers[numbers < 1000])) == 1):
        return _written_moments(texts, options, end)
    if (compact := _compact_moments(texts, low, high, options, end)) is not None:
        return compact
    for least, most, unit in UNIX_UNITS:
        if least <= abs(middle) < most:
            return _unix_moments(numbers, unit, least, most)
    raise _NoDatesError(0, "is a number, not a date; give --time-unit seconds, milliseconds or excel")


def _unix_moments(numbers: np.ndarray, unit: float, least: float, most: float) -> np.ndarray:
    size = np.abs(numbers)
    if len(odd := np.flatnonzero((size >= most) | ((size < least / 10) & (size > 0)))):
        reason = "is far from the other Unix times here; correct it, or give --time-unit if it is right"
        raise UnclearDateError(odd[0], reason)
    return np.round(numbers * unit)


def _compact_moments(
    texts: pa.Array, low: float, high: float, options: ReadOptions, end: bool
) -> np.ndarray | None:
    """Dates with no separators, such as 20240131."""
    digits = len(texts[0].as_py())
    scale = 10.0 ** min(digits - 4, 20)
    if digits not in COMPACT_FORMATS or not 1800 * scale <= low <= high < 2200 * scale:
        return None
    if digits <= 8:
        return _written_moments(pc.replace_substring_regex(texts, r"^(\d{4})(\d\d)$", r"\1-\2"), options, end)
    moments = pd.to_datetime(texts.to_pandas(), format=COMPACT_FORMATS[digits], errors="coerce")
    return None if moments.isna().any() else moments.to_numpy("datetime64[us]").astype(np.int64)


def _written_moments(texts: pa.Array, options: ReadOptions, end: bool) -> np.ndarray:
    distinct = texts.dictionary_encode()
    try:
        return _dates_and_clocks(distinct.dictionary, options, end)[distinct.indices.to_numpy()]
    except UnclearDateError as unclear:
        raise _at_first_use(unclear, distinct) from None


def _at_first_use(unclear: UnclearDateError, encoded: pa.DictionaryArray) -> UnclearDateError:
    return UnclearDateError(pc.index(encoded.indices, int(unclear.position)).as_py(), unclear.reason)


def _dates_and_clocks(texts: pa.Array, options: ReadOptions, end: bool) -> np.ndarray:
    """The clock is read for all at once; the dates, of which few are distinct, one by one."""
    clocks = pc.extract_regex(pc.replace_substring_regex(texts, COMPACT_CLOCK, r"\1:\2:\3"), CLOCK)
    has_clock = clocks.is_valid()
    sides = (pc.struct_field(clocks, side).cast(pa.string()) for side in ("before", "after"))
    dates = pc.if_else(has_clock, pc.binary_join_element_wise(*sides, ""), texts).dictionary_encode()
    try:
        read = read_periods(dates.dictionary.to_pylist(), options)
    except UnclearDateError as unclear:
        raise _at_first_use(unclear, dates) from None
    periods = np.array([period or (None, None) for period in read], "datetime64[us]")
    first, after = periods.astype(np.int64)[dates.indices.to_numpy()].T
    whole = np.maximum(first, after - 1) if end else first
    moments = np.where(has_clock.to_numpy(zero_copy_only=False), first + _since_midnight(clocks), whole)
    return np.where(first == NO_TIME, NO_TIME, moments)


def _since_midnight(clocks: pa.StructArray) -> np.ndarray:
    def text(name: str) -> pa.Array:
        return pc.struct_field(clocks, name).fill_null("")

    def number(name: str) -> np.ndarray:
        digits = pc.utf8_lpad(pc.replace_substring(text(name), ",", "."), 1, "0")
        return digits.cast(pa.float64()).to_numpy()

    def among(name: str, *values: str) -> np.ndarray:
        return pc.is_in(text(name), pa.array(values)).to_numpy(zero_copy_only=False)

    hour = number("hour")
    if len(impossible := np.flatnonzero(hour > 24)):
        raise UnclearDateError(impossible[0], "has an hour past 24; correct it")
    hour = np.select([among("half", "a", "A"), among("half", "p", "P")], [hour % 12, hour % 12 + 12], hour)
    offset = np.where(among("sign", "-"), -1, 1) * (number("offset_hour") * 60 + number("offset_minute"))
    return np.round(((hour * 60 + number("minute") - offset) * 60 + number("second")) * SECOND).astype(
        np.int64
    )
