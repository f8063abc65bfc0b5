"""A company that one record names in full, and another by its initials alone."""

import re
from collections import defaultdict

import numpy as np
import pandas as pd

from tiefinder.jobs.linkage.records import Records, Sort
from tiefinder.jobs.names.reading import read

# Not learnt, and well short of likely: many companies outside the data have the same initials.
_SCORE = 0.2
# Initials that fit more records than this point to none of them.
_MOST_FITTING = 3
# In capitals, with or without a legal form after it.
_ACRONYM = re.compile(r"(?:[A-Z]\.?){3,7}(?: \S+)?")


def acronym_pairs(records: Records) -> pd.DataFrame:
    """With the columns that `link` returns."""
    sorts = records.sorts[records.names["entity"].to_numpy(int)]
    names = records.names[np.isin(sorts, (Sort.ORGANIZATION, Sort.EITHER))]
    named = list(zip(names["entity"].tolist(), names["name"].tolist(), strict=True))
    short = defaultdict(list)
    for entity, name in named:
        if _ACRONYM.fullmatch(name) and len(words := read(name, of_people=False)[0].words) == 1:
            short[words[0]].append(entity)
    fitting: dict[str, dict[int, str]] = defaultdict(dict)
    for entity, name in named if short else ():
        if records.sorts[entity] == Sort.ORGANIZATION:
            for initials in _initials(name) & short.keys():
                fitting[initials][entity] = name
    rows = [
        (*sorted((one, other)), f"{initials.upper()} may be short for {name}")
        for initials, full in fitting.items()
        if max(len(full), len(short[initials])) <= _MOST_FITTING
        for one in short[initials]
        for other, name in full.items()
        if one != other
    ]
    against = "only the initials were compared"
    return pd.DataFrame(
        [(a, b, _SCORE, f"For: {why}. Against: {against}.", [why], [against]) for a, b, why in rows],
        columns=["a", "b", "score", "why", "agreements", "conflicts"],
    ).astype({"a": int, "b": int})


def _initials(name: str) -> set[str]:
    """With and without small words such as `of`, and with and without a closing `Company` or `Ltd`."""
    words, minor, notes = read(name, of_people=False)[0]
    every = "".join(word[0] for word in words)
    main = "".join(word[0] for at, word in enumerate(words) if not minor >> at & 1)
    closing = name.split()[-1][0].lower() if notes.form else ""
    return {every, main, every + closing, main + closing}
