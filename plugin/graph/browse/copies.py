"""One call on two people's bills, or one payment on two statements, is one fact with two sources."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

Row = Mapping[str, Any]


class _Copies(NamedTuple):
    # The rows, by their places in the list.
    rows: list[int]
    # How often it happened at each time, with each weight.
    moments: Counter[tuple[int, float]]


def once_each(rows: Iterable[Row]) -> list[Row]:
    """Of the rows of between.cypher, those that share a moment become the first, with the rest as `copies`.

    `in_all` then counts each moment as often as the fullest source has it.
    """
    rows = list(rows)
    alike: dict[object, list[_Copies]] = defaultdict(list)
    for at, row in enumerate(rows):
        found = alike[row["pair"], row["forward"], row["type"], row["role"], row["hostile"]]
        new = _Copies([at], Counter(zip(*row["moments"], strict=True)))
        for other in [each for each in found if not each.moments.keys().isdisjoint(new.moments)]:
            found.remove(other)
            new = _Copies(sorted(other.rows + new.rows), other.moments | new.moments)
        found.append(new)
    groups = sorted((each for found in alike.values() for each in found), key=lambda each: each.rows)
    return [_as_one([rows[at] for at in each.rows], each.moments.total()) for each in groups]


def _as_one(rows: list[Row], dated: int) -> Row:
    first, *copies = rows
    if not copies:
        return {**first, "copies": []}
    undated = sum(row["occurrences"] - len(row["moments"][0]) for row in rows)
    times = {"time": min(row["time"] for row in rows), "last": max(row["last"] for row in rows)}
    return {**first, **times, "copies": copies, "in_all": dated + undated}
