"""The dates that a spell or an event gives to the facts that rest on it."""

from contextlib import suppress

import numpy as np
import pandas as pd

from tiefinder.errors import InputError
from tiefinder.loaders.lexicon import ROLES, squeezed
from tiefinder.loaders.options import ReadOptions
from tiefinder.loaders.rdf.namespaces import local_name
from tiefinder.loaders.rdf.statements import Statements
from tiefinder.loaders.tables import TIME_ROLES
from tiefinder.loaders.times import parse_times

# Beside the lexicon's words, the local names in known vocabularies: PIT has no general terms for these.
WORDS = {
    "time": "traveldate",
    "start": "dtstart movedin beganstudies hasbeginning",
    "end": "dtend validthrough validuntil movedout completedstudies hasend",
    # ORG keeps a membership's dates in an OWL-Time interval, whose two ends are nodes too.
    "interval": "memberduring",
    "instant": "inxsddatetime inxsddatetimestamp inxsddate inxsdgyearmonth inxsdgyear",
}
ROLE_OF_WORD = {
    word: role for role, words in WORDS.items() for word in (*ROLES.get(role, ()), *words.split())
}


def node_dates(
    nodes: np.ndarray, statements: Statements, options: ReadOptions, notes: list[str]
) -> pd.DataFrame:
    """`time`, `start` and `end`, indexed by those of the nodes that have any."""
    table = statements.having(filter(_role, statements.predicates))
    roles = statements.per_predicate(_role, table, object)
    stated = {role: table.loc[roles == role, ["subject", "object"]] for role in WORDS}
    columns = {}
    for column in TIME_ROLES:
        direct = pd.concat([stated[column], _through(stated[column], stated["instant"])])
        found = pd.concat([direct, _through(stated["interval"], direct)])
        found = found[found["subject"].isin(nodes) & ~statements.is_node[found["object"]]]
        texts = pd.Series(
            [getattr(statements.terms[at], "value", "") for at in found["object"]], dtype=object
        )
        times = _times(texts, options, column == "end", notes).groupby(found["subject"].to_numpy())
        columns[column] = times.max() if column == "end" else times.min()
    return pd.DataFrame(columns)


def _role(predicate: str) -> str | None:
    return ROLE_OF_WORD.get(squeezed(local_name(predicate)))


def _through(first: pd.DataFrame, second: pd.DataFrame) -> pd.DataFrame:
    return (
        first.rename(columns={"object": "via"})
        .merge(second.rename(columns={"subject": "via"}))
        .drop(columns="via")
    )


def _times(texts: pd.Series, options: ReadOptions, end: bool, notes: list[str]) -> pd.Series:
    """An unclear date stays a value of its node, and leaves its facts undated."""
    try:
        return parse_times(texts, options, lambda _: "", end)
    except InputError as error:
        first_unclear = error
    times = {}
    for text in texts.unique():
        with suppress(InputError):
            times[text] = parse_times([text], options, lambda _: "", end)[0]
    if unclear := (~texts.isin(list(times))).sum():
        notes.append(f"Left the facts of {unclear:,} unclear date(s) undated{first_unclear}.")
    return pd.Series([times.get(text) for text in texts], dtype="datetime64[us, UTC]")
