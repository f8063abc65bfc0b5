"""All names here are invented."""

from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tiefinder.jobs.names.blocking import lookalikes
from tiefinder.jobs.names.spellings import likely_same_person

ONE_PERSON = [
    ("Orla Quennell", "ORLA  QUENNELL."),
    ("Orla Quennell", "Quennell, Orla"),
    ("Zoë Brøndt-Ødegård", "Zoe Brondt Odegard"),
    ("Sa'id Tavares", "Said Tavares"),
    ("Abdul Wahir", "Abdulwahir"),
    ("Tavi", "Tavi (the driver)"),
    ("Tavi2", "Tavi2 (Lorne)"),
    ("Tavi Lorne (alias Fox)*", "Tavi Lorne (alias Fox)"),
    ("Tavi Lorne alias Fox", "Tavi Lorne (Fox)"),
    ("Tavi Lorne a.k.a. Fox", "Tavi Lorne"),
    ('Tavi "Fox" Lorne', "Tavi Lorne"),
    ("Dr. Orla Quennell", "Orla Quennell"),
    ("Orla M. Quennell", "Orla Quennell"),
    ("Jon Varley", "John Varley"),
    ("Mohamed Tessel", "Mohammed Tessel"),
    ("Muhammad Tessel", "Mohammad Tessel"),
    ("Orla Qeunnell", "Orla Quennell"),
    ("Orla Smtih", "Orla Smith"),
    ("Orla Harbotle", "Harbottle, Orla"),
    ("Orla Hendrikson", "Orla Hendrkson"),
    ("Ёлка Тавина", "елка тавина"),
    ("Ana Orla de Varley", "de Varley, Ana Orla"),
    ("p001", "P001"),
]
TWO_PEOPLE = [
    ("p001", "p002"),
    ("p1.2", "p12"),
    ("007", "7"),
    ("-1", "1"),
    ("Member 1204", "Member 1240"),
    ("suspect_a", "suspect_b"),
    ("informantB", "informantC"),
    ("Tavi1", "Tavi2"),
    ("Tavi Lorne", "Tavi Lorne Jr."),
    ("Tavi Lorne Sr", "Tavi Lorne Jr"),
    ("Tavi Lorne (Jr)", "Tavi Lorne"),
    ("Tavi Lorne II", "Tavi Lorne III"),
    ("Tavi Lorne (2)", "Tavi Lorne"),
    ("Tavi Lorne (Leeds)", "Tavi Lorne (York)"),
    ("Tavi A. Lorne", "Tavi B. Lorne"),
    ("Mrs Tavi Lorne", "Tavi Lorne"),
    ("Tavi Lorne", "Tavi Lorne's sister"),
    ("Mario Quennell", "Maria Quennell"),
    ("Marta Quennell", "Maria Quennell"),
    ("Daniel Quennell", "Daniela Quennell"),
    ("Jason Quennell", "Mason Quennell"),
    ("Joan Quennell", "John Quennell"),
    ("Martin Quennell", "Marvin Quennell"),
    ("Sasha Tavinov", "Sasha Tavinova"),
    ("Ana Tessel Varley", "Ana Varley Tessel"),
    ("Ana Orla Varley", "Orla Ana Varley"),
    ("Li Wen", "Li Wei"),
    ("林大文", "林大武"),
    ("राम तावी", "रमा तावी"),
    ("", ""),
    ("?", "-"),
]


@pytest.mark.parametrize(("pairs", "same"), [(ONE_PERSON, True), (TWO_PEOPLE, False)])
def test_pairs_in_either_order(pairs, same):
    first, second = zip(*pairs, strict=True)
    for answers in (likely_same_person(first, second), likely_same_person(second, first)):
        assert [pair for pair, answer in zip(pairs, answers, strict=True) if answer != same] == []


def test_no_pairs():
    assert likely_same_person([], []).tolist() == []
    assert lookalikes([]) == lookalikes(["Orla"]) == []


WORDS = [
    "Orla",
    "orla",
    "Quennell",
    "Quenel",
    "Qeunnell",
    "Hendrik",
    "Hendrk",
    "M.",
    "Jr",
    "(Fox)",
    "2",
    "Jon",
]
NAMES = st.lists(st.sampled_from(WORDS), min_size=1, max_size=3).map(" ".join) | st.text(max_size=12)


@given(st.sets(NAMES, max_size=12))
def test_blocking_finds_what_comparing_all_pairs_finds(drawn):
    names = sorted(drawn | {name for pair in ONE_PERSON + TWO_PEOPLE for name in pair})
    pairs = list(combinations(names, 2))
    same = likely_same_person(*zip(*pairs, strict=True))
    expected = {pair for pair, answer in zip(pairs, same, strict=True) if answer}
    assert {(names[a], names[b]) for a, b, _ in lookalikes(names)} == expected
