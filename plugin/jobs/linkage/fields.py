"""Recognising what each attribute is, and bringing those of one sort together in one form."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.resources import files

import msgspec
import numpy as np
import pandas as pd

from tiefinder.jobs.linkage.plain_values import LONGEST_VALUE, TEXT, plain_values
from tiefinder.loaders import lexicon
from tiefinder.phrases import words_in

# Of one field on one record.
MOST_VALUES = 4
# Of columns of no known sort, those that tell most.
MOST_OTHERS = 6
_SAMPLE = 200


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
        rows = plain_values(sort, rows).assign(heading=heading)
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


def _worth(field: Field) -> float:
    """The bits that its values carry. Those that nobody shares, such as row numbers, carry none."""
    counts = field.rows["value"].value_counts().to_numpy()
    return float((counts * np.log2(len(field.rows) / counts))[counts > 1].sum())
