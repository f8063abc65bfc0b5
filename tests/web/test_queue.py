from collections import Counter
from datetime import UTC, datetime
from itertools import chain

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tiefinder.graph.results.verdicts import Verdict
from tiefinder.jobs.desk.queue import Filters, as_table, list_leads
from tiefinder.jobs.desk.spreading import MOST_ON_A_PAGE, PAGE, spread


def leads(rows):
    found = pd.DataFrame(rows, columns=["a_name", "b_name", "kind", "score", "new"])
    same = {f"{end}_{field}": found[f"{end}_name"] for end in "ab" for field in ("key", "id")}
    return as_table(found.assign(job=found["kind"], same_person=False, **same))


def verdict(a, b, word, kind="FAMILY"):
    return {frozenset((a, b)): Verdict(a, b, a, b, word, kind, "desk 4", datetime.now(UTC))}


def listed(table, verdicts, **filters):
    page = list_leads(table, verdicts, Filters(**filters)).page(1, verdicts)
    return [f"{lead['a_name']}/{lead['b_name']}/{lead['kind']}" for lead in page["leads"]]


FEW = leads(
    [
        ("Zoë Ek", "Bo", "FAMILY", 0.9, False),
        ("Bo", "Cy (jr.)", "CONTACT", 0.499, True),
        ("Zoë Ek", "Bo", "CONTACT", 0.3, False),
        ("Di", "Cy (jr.)", "FAMILY", 0.1, False),
    ]
)


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({}, ["Zoë Ek/Bo/FAMILY", "Bo/Cy (jr.)/CONTACT", "Di/Cy (jr.)/FAMILY"]),
        ({"search": " bo  ZOE"}, ["Zoë Ek/Bo/FAMILY"]),
        ({"search": "(jr", "kind": "FAMILY"}, ["Di/Cy (jr.)/FAMILY"]),
        ({"search": ".*"}, []),
        ({"kind": "CONTACT"}, ["Bo/Cy (jr.)/CONTACT", "Zoë Ek/Bo/CONTACT"]),
        ({"person": "Bo"}, ["Zoë Ek/Bo/FAMILY", "Bo/Cy (jr.)/CONTACT"]),
        ({"score": 0.5}, ["Zoë Ek/Bo/FAMILY", "Bo/Cy (jr.)/CONTACT"]),
        ({"new": True}, ["Bo/Cy (jr.)/CONTACT"]),
        ({"verdict": "unsure"}, []),
    ],
)
def test_filters(filters, expected):
    assert listed(FEW, {}, **filters) == expected


def test_a_judged_pair_is_listed_as_the_kind_judged_even_without_a_lead():
    verdicts = verdict("Bo", "Zoë Ek", "confirmed", "CONTACT") | verdict("Bo", "Cy (jr.)", "rejected")
    assert listed(FEW, verdicts) == ["Di/Cy (jr.)/FAMILY"]
    assert listed(FEW, verdicts, verdict="confirmed") == ["Zoë Ek/Bo/CONTACT"]
    assert listed(FEW, verdicts, verdict="rejected", search="cy") == ["Bo/Cy (jr.)/FAMILY"]
    assert len(listed(FEW, verdicts, verdict="all")) == 3
    assert len(listed(leads([]), verdicts, verdict="all")) == 2


def test_no_hub_fills_the_first_page_of_100_000_leads():
    rows = [("hub" if n < 5000 else f"a{n}", f"b{n}", "KNOWS", 1 - n / 1e5, False) for n in range(100_000)]
    listing = list_leads(leads(rows), {}, Filters())
    first, last = listing.page(1, {}), listing.page(10**9, {})
    assert [lead["b_name"] for lead in first["leads"]] == [f"b{n}" for n in (0, 1, 2, *range(5000, 5022))]
    assert (last["total"], last["page"], last["leads"][-1]["b_name"]) == (100_000, 4000, "b99999")


people = st.integers(0, 3) | st.integers(0, 200)


@given(st.lists(st.tuples(people, people).filter(lambda pair: pair[0] != pair[1]), min_size=40, max_size=120))
def test_pages_hold_every_lead_once(pairs):
    pages = [spread(pairs, number)[(number - 1) * PAGE :] for number in range(1, len(pairs) // PAGE + 2)]
    assert sorted(chain(*pages)) == list(range(len(pairs))) and pages[0][0] == 0
    with_others = pairs + [(1000 + n, 2000 + n) for n in range(PAGE)]
    uses = Counter(person for place in spread(with_others, 1) for person in with_others[place])
    assert max(uses.values()) <= MOST_ON_A_PAGE
