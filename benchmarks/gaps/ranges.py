"""How often the number of right leads in a list lay within the range that was given for it."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from accuracy import TARGET
from networks import WAYS, Record, whole_network

from tiefinder.jobs.leads.guesses import once_each
from tiefinder.jobs.score.expected_right import expected_right, model_error
from tiefinder.loaders.reading import read_source
from tiefinder.model.hiding import hide
from tiefinder.model.lists.guesses import find_guesses
from tiefinder.model.network import Groups, Network, Target
from tiefinder.model.sparse import matrices
from tiefinder.model.tie_model import TieModel

# The range's constants were chosen on the first of these, and on no others.
DESIGNED_ON = (
    "PIT",
    "Caviar",
    "Enron",
    "USAir",
    "Celegans",
    "Power",
    "Revere",
    "Irish boards",
    "PIT, watched",
    "Caviar, watched",
    "Enron, watched",
)
SET_ASIDE = (
    "Madrid",
    "Manufacturing",
    "Copenhagen friends",
    "NS",
    "Router",
    "Noordin groups",
    "ISWC groups",
    "Madrid, watched",
    "Manufacturing, watched",
    "Copenhagen friends, watched",
)
# Their ties are all derived from memberships.
_OF_GROUPS = {
    "Revere": "revere/PaulRevereAppD.csv",
    "Irish boards": "irish-boards/boards.csv",
    "Noordin groups": "noordin-top/Noordin_139_Data.xlsx",
    "ISWC groups": "rdf/iswc-2011-complete.rdf",
}
WATCHED = ", watched"
RELATION, KIND = "MEMBER_OF", "COLLEAGUE"
DRAWS, LENGTHS, PEOPLE = 8, (10, 20, 100), 10


def figures(data: Path) -> pd.DataFrame:
    """For each network and sort of list: the share of ranges that held, and their mean ends."""
    rows = [
        {"network": name, "set_aside": name in SET_ASIDE} | row
        for name in (*DESIGNED_ON, *SET_ASIDE)
        for leads in trials(data, name)
        for row in checked_lists(leads)
    ]
    grouped = pd.DataFrame(rows).groupby(["network", "set_aside", "list"], sort=False)
    return grouped.mean().assign(lists=grouped.size()).reset_index()


def trials(data: Path, name: str) -> Iterator[pd.DataFrame]:
    """The leads with a tenth of the facts hidden, or of a record made by watching, and which are right."""
    whole, target = (
        _of_groups(data, name)
        if name in _OF_GROUPS
        else (whole_network(data, name.removesuffix(WATCHED)), TARGET)
    )
    for seed in range(DRAWS):
        if WATCHED in name:
            record = Record.of(whole, [*WAYS.values()][seed % len(WAYS)], seed)
            visible, hidden = record.network, record.missing
        else:
            visible, hidden, _ = hide(whole, target, np.random.default_rng(seed))
        model = TieModel.fit(visible, target, examined=False)
        pairs, scores = model.leads(top=10, limit=100_000)
        leads = pd.DataFrame({"a": pairs[:, 0], "b": pairs[:, 1], "score": scores, "guess": -1})
        watched = model.recording.watched
        leads.attrs["error"] = model_error(watched is None, None if watched is None else watched.sum())
        leads["right"] = leads["right_as_guess"] = matrices.among(pairs, hidden)
        if target.derived:
            found = find_guesses(visible, target, pairs, scores, np.full(len(pairs), KIND))
            guessed = np.column_stack([pairs[found.index, found["end"]], found["group"]])
            leads.loc[found.index, "guess"] = np.unique(guessed, axis=0, return_inverse=True)[1]
            is_member = matrices.values_at(whole.groups[RELATION].members, guessed) > 0
            leads.loc[found.index, "right_as_guess"] = is_member
        if len(leads):
            yield leads


def checked_lists(leads: pd.DataFrame) -> Iterator[dict[str, object]]:
    lists = [(f"best {length}", _folded(leads).head(length)) for length in LENGTHS]
    lists.append(("every pair", leads))
    if (leads["guess"] >= 0).any():
        lists += [(f"best {length} pairs", leads.head(length)) for length in LENGTHS]
    people = np.random.default_rng(0).permutation(np.unique(leads[["a", "b"]]))[:PEOPLE]
    for person in people:
        lists.append(
            ("one person's", _folded(leads[(leads["a"] == person) | (leads["b"] == person)]).head(20))
        )
    for name, shown in lists:
        ends, right = shown[["a", "b"]].to_numpy(), shown["right"].sum()
        low, mean, high = expected_right(
            shown["score"].to_numpy(), ends, shown["guess"].to_numpy(), leads.attrs["error"]
        )
        outcome = {"held": low <= right <= high, "fewer": right < low, "more": right > high}
        yield {"list": name, **outcome, "low": low, "expected": mean, "high": high, "right": right}


def _folded(leads: pd.DataFrame) -> pd.DataFrame:
    is_folded = leads["guess"].duplicated(keep=False)
    right = leads["right_as_guess"].where(is_folded, leads["right"])
    return leads.assign(right=right)[once_each(leads["guess"].to_numpy())]


def _of_groups(data: Path, name: str) -> tuple[Network, Target]:
    facts = read_source(data / _OF_GROUPS[name]).relationships.query("type == @RELATION")
    people, groups = (np.unique(facts[end], return_inverse=True)[1] for end in ("from_entity", "to_entity"))
    members = matrices.from_pairs(np.column_stack([people, groups]), (people.max() + 1, groups.max() + 1))
    people_names, group_names = (list(map(str, range(count))) for count in members.shape)
    return Network(people_names, {}, {RELATION: Groups(members, group_names, KIND)}), Target(
        derived=(RELATION,)
    )
