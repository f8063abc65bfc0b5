"""Which of an entity's values are names, and which must never be compared or quoted."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from tiefinder.graph.schema.other_names import holds_names
from tiefinder.jobs.linkage.fields import SORTS
from tiefinder.model.attributes.column import Column
from tiefinder.model.attributes.fairness import IGNORED, REASONS, Rule, is_sensitive_value

_WITHHELD = (REASONS["sensitive"], REASONS["political"], IGNORED)
# A field is judged by this many of its entities.
SAMPLE = 5_000
# A longer text is prose, which identifies nobody and may say anything about them.
LONGEST_VALUE = 200
# A field with more values than this is no list of categories.
MOST_CATEGORIES = 5_000
# What a record with no name is called by, where that says who it is.
_HANDLES = {name: sort.pattern for name, sort in SORTS.items() if sort.pattern}


def names_and_values(
    titles: pd.DataFrame, values: pd.DataFrame, ignored: Collection[str]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """As `Records` has them. `titles` is the `entity` and `name` of each person and organization."""
    fields = values["field"].unique().tolist()
    is_name = values["field"].isin([field for field in fields if holds_names(field)])
    others = values.loc[is_name, ["entity", "value"]].set_axis(["entity", "name"], axis=1)
    if len(others):
        others = others.assign(name=others["name"].str.split(r"\s*[;|]\s*", regex=True)).explode("name")
    names = pd.concat([titles, others.astype(titles.dtypes)], ignore_index=True).drop_duplicates()
    handles = [
        names[names["name"].str.fullmatch(pattern)].rename(columns={"name": "value"}).assign(field=field)
        for field, pattern in _HANDLES.items()
    ]
    values = values[~is_name & (values["value"].str.len() <= LONGEST_VALUE)]
    values = pd.concat([_without_sensitive(values, ignored), *filter(len, handles)], ignore_index=True)
    # A record with no name is called by its id, and two sources' running numbers mean nothing to each other.
    names = names[~names["name"].str.fullmatch(r"[\d\s()+./:_-]*|n\d+")]
    return names.sort_values("entity", kind="stable", ignore_index=True), values


def _without_sensitive(values: pd.DataFrame, ignored: Collection[str]) -> pd.DataFrame:
    """By the rule of fair evidence, but only for what is personal: a birth date or a passport stays."""
    if values.empty:
        return values
    places = values.groupby("field").indices
    hashes = pd.util.hash_array(values["entity"].to_numpy())
    columns = []
    for field, rows in places.items():
        sample = values.iloc[np.sort(rows[np.argsort(hashes[rows], kind="stable")[:SAMPLE]])]
        columns.append(Column(str(field), sample["entity"].to_numpy(), sample["value"].tolist()))
    reasons = Rule(ignore=ignored).left_out(columns, int(values["entity"].max()) + 1)
    withheld = {field for field, reason in reasons.items() if reason in _WITHHELD}
    withheld |= {field for field, reason in reasons.items() if reason.removeprefix("restates ") in withheld}
    kept = np.ones(len(values), bool)
    for column in columns:
        rows = places[column.name]
        if column.name in withheld:
            kept[rows] = False
        elif not column.is_plain and len(texts := values["value"].iloc[rows].unique()) <= MOST_CATEGORIES:
            sensitive = [text for text in texts if is_sensitive_value(text, plain=True)]
            kept[rows] = ~values["value"].iloc[rows].isin(sensitive)
    return values if kept.all() else values[kept]
