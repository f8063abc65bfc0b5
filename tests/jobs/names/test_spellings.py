"""All names here are invented."""

import pytest

from tiefinder.jobs.names.spellings import likely_corrected, likely_same_person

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
    ("Сергей Венмуров", "Sergey Venmurov"),
    ("W.S. Varley", "WS Varley"),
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
    ("Tom Varley", "Thomas Varley"),
    ("Orla Maeve Varley", "Orla Varley"),
    ("O. Varley", "Orla Varley"),
    ("Capt. Varley Lorne", "Col. Varley Lorne"),
    ("4471", "4471"),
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


def test_a_nickname_or_a_spouse_is_no_correction():
    old, new = ["Bill Varley", "Mr Varley", "Will Varley"], ["William Varley", "Mrs Varley", "William Varley"]
    assert likely_corrected(old, new).tolist() == [False, False, True]
