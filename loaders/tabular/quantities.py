"""Numbers and ticks as people write them."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tiefinder.errors import InputError
from tiefinder.loaders.accents import composed_column
from tiefinder.loaders.options import ReadOptions
from tiefinder.loaders.tabular.grid import SAMPLE_ROWS, Sheet, all_match, blanked, filled, mask_of

MISSING = r"n/?a|n\.a\.|nan|null|none|unknown|[-–—?.]+|#[a-z/0]+[!?]?"
YES = r"x|y|yes|true|[✓✔●•]"
NO = r"n|no|false"
MARK = rf"[01]([.,]0+)?|{YES}|{NO}|{MISSING}"
NUMBER = "[-+−]?[.,]?[0-9][0-9., '\xa0\u202f]*(e[-+]?[0-9]+)?"
WITH_POINT = r"^[-+]?((\d+|[1-9]\d{0,2}(,\d\d\d?)*,\d{3})(\.\d*)?|\.\d+)([eE][-+]?\d+)?$"
WITH_COMMA = r"^[-+]?(\d+|[1-9]\d{0,2}(\.\d{3})+)(,\d+)?([eE][-+]?\d+)?$"


def parse_numbers(
    texts: pa.Array, place: Callable[[int], str], decimal: str | None, semicolons: bool
) -> np.ndarray:
    """Floats, with NaN for a missing value. A tick or yes is 1, and no is 0."""
    if decimal == "point" or not (decimal or semicolons):
        with suppress(pa.ArrowInvalid):
            texts[:SAMPLE_ROWS].cast(pa.float64())
            numbers = texts.cast(pa.float64()).to_numpy(zero_copy_only=False)
            if not np.isinf(numbers).any():
                return numbers
    encoded = texts.dictionary_encode()

    def quoted(position: int) -> str:
        first_use = pc.index(encoded.indices, int(position)).as_py()
        return f"{place(first_use)}: {texts[first_use].as_py()[:60]!r}"

    numbers = _written_numbers(_tidied(encoded.dictionary), quoted, decimal, semicolons)
    return np.append(numbers, np.nan)[encoded.indices.fill_null(-1).to_numpy()]


def column_numbers(sheet: Sheet, name: str, options: ReadOptions) -> np.ndarray:
    return parse_numbers(
        sheet.column(name), partial(sheet.cell_place, name), options.decimal, sheet.semicolons
    )


def is_ticked(texts: pa.Array) -> np.ndarray:
    """Anything but a blank, a zero or a no."""
    return ~mask_of(pc.match_substring_regex(texts, rf"(?i)^(0([.,]0+)?|{NO}|{MISSING})$").fill_null(True))


def _tidied(texts: pa.Array) -> pa.Array:
    texts = pc.replace_substring(composed_column(texts, "NFKC"), "−", "-")
    for pattern, replacement in ((YES, "1"), (NO, "0")):
        texts = pc.replace_substring_regex(texts, f"(?i)^({pattern})$", replacement)
    texts = pc.replace_substring_regex(texts, r"[ '’](\d{3})|^[$€£] ?| ?[$€£]$", r"\1")
    return without_missing(texts)


def without_missing(texts: pa.Array) -> pa.Array:
    return blanked(texts, pc.match_substring_regex(texts, f"(?i)^({MISSING})$"))


def _written_numbers(
    texts: pa.Array, quoted: Callable[[int], str], decimal: str | None, semicolons: bool
) -> np.ndarray:
    readings = {"point": _read(texts, WITH_POINT, ",", "."), "comma": _read(texts, WITH_COMMA, ".", ",")}
    unread = {mark: np.flatnonzero(filled(texts) & ~np.isfinite(read)) for mark, read in readings.items()}
    mark = decimal or min(unread, key=lambda mark: len(unread[mark]))
    if len(unread[mark]):
        raise InputError(
            f"{quoted(unread[mark][0])} is not a number like the others; correct it, or leave it blank"
        )
    if not decimal and not len(unread["point"]) and not len(unread["comma"]):
        doubtful = mask_of(pc.match_substring_regex(texts, "[.,]" if semicolons else ","))
        if doubtful.any():
            at = int(doubtful.argmax())
            choices = " or ".join(f"--decimal {mark} ({read[at]:g})" for mark, read in readings.items())
            raise InputError(f"{quoted(at)} can be read in two ways; give {choices}")
    return readings[mark]


def _read(texts: pa.Array, pattern: str, thousands: str, point: str) -> np.ndarray:
    fitting = blanked(texts, pc.invert(pc.match_substring_regex(texts, pattern)))
    plain = pc.replace_substring(pc.replace_substring(fitting, thousands, ""), point, ".")
    return plain.cast(pa.float64()).to_numpy(zero_copy_only=False)


def is_number(text: str) -> bool:
    return bool(re.fullmatch(NUMBER, text[:40], re.IGNORECASE))


def holds_marks(texts: pa.Array) -> bool:
    return texts.null_count == len(texts) or all_match(texts[:SAMPLE_ROWS], MARK)


def holds_numbers(texts: pa.Array) -> bool:
    return holds_marks(texts) or all_match(texts[:SAMPLE_ROWS], f"{NUMBER}|{MARK}")


def holds_words(texts: pa.Array) -> bool:
    """Whether most of the filled cells are neither numbers nor ticks."""
    return _share(texts, f"{NUMBER}|{MARK}") < 0.5


def mostly_marks(texts: pa.Array) -> bool:
    return _share(texts, MARK) >= 0.75


def _share(texts: pa.Array, pattern: str) -> float:
    share = pc.mean(pc.match_substring_regex(texts[:SAMPLE_ROWS], f"(?i)^({pattern})$")).as_py()
    return 1 if share is None else share
