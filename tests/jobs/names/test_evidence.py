"""The names here are invented."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tiefinder.jobs.names.evidence import Level, Names

PEOPLE = [
    ("Orla Venmoor", "VENMOOR, Orla", Level.SAME, "the same rare name"),
    ("Abd al-Rahman Tessel", "Abdurrahman Tessel", Level.SAME, "the same rare name"),
    ("Tom Varley", "Thomas Varley", Level.VARIANT, "Tom is short for Thomas"),
    ("Orla Venmoor", "Venmoor Orla", Level.VARIANT, "another order"),
    ("Orla Qeunnell", "Orla Quennell", Level.VARIANT, "spelling"),
    ("Sir Bram Lorne", "Bram Lorne", Level.VARIANT, "title"),
    ("Ana van der Tessel", "Ana Vandertessel", Level.VARIANT, "nearly the same"),
    ("Юрий Венмуров", "Yuri Venmurov", Level.VARIANT, "another script"),
    ("Γιώργος Ταβόπουλος", "Giorgos Tavopoulos", Level.VARIANT, "another script"),
    ("يوسف الترماني", "Youssef al-Tarmani", Level.VARIANT, "another script"),
    ("林大文", "Dawen Lin", Level.VARIANT, "another script"),
    ("Tavi Lorne (alias Bram Fox)", "Bram Fox", Level.SAME, "(as Bram Fox)"),
    ("Orla Maeve Venmoor", "Orla Venmoor", Level.PARTIAL, "a middle name on one side only"),
    ("O. Venmoor", "Orla Venmoor", Level.PARTIAL, "initial"),
    ("Venmoor", "Orla Venmoor", Level.PARTIAL, "part of the other"),
    ("Mario Quennell", "Maria Quennell", Level.SAME_SURNAME_ONLY, "the given names differ"),
    ("Orla Quennell", "Orla Venmoor", Level.SAME_GIVEN_ONLY, "the surnames differ"),
    ("Tavi Lorne Sr", "Tavi Lorne Jr", Level.APART, "generation"),
    ("Tavi Lorne II", "Tavi Lorne III", Level.APART, "generation"),
    ("Tavi Lorne (Leeds)", "Tavi Lorne (York)", Level.APART, "remarks"),
    ("Tavi A. Lorne", "Tavi B. Lorne", Level.APART, "middle names"),
    ("Orla Venmoor", "Tavi Lorne", Level.DIFFERENT, "the names differ"),
    ("p001", "P001", Level.SAME, "the same name"),
    ("Unknown", "UNKNOWN", Level.MISSING, "no names"),
    ("p001", "p002", Level.MISSING, "no names"),
    ("+44 20 7946 0001", "Orla Venmoor", Level.MISSING, "no names"),
    ("http://example.org/person/1", "http://example.org/person/2", Level.MISSING, "no names"),
]
COMPANIES = [
    ("Quarrin Ltd", "QUARRIN LIMITED", Level.SAME, "the same name"),
    ("ООО Тавина", "Tavina LLC", Level.VARIANT, "another script"),
    ("Quarrin Ltd", "Quarrin GmbH", Level.VARIANT, "another legal form"),
    ("Quarrin Holdings", "Quarrin", Level.PARTIAL, "part of the other"),
    ("Quarrin Holdings Ltd", "Quarrin Trading Ltd", Level.APART, "Holdings"),
    ("Quarrin 1 Ltd", "Quarrin 2 Ltd", Level.APART, "number"),
    ("Quarrin Holdings", "Tessel Holdings", Level.DIFFERENT, "the names differ"),
]


def why(names, a, b):
    return names.reasons(np.array([a]), np.array([b]))[0]


def one_each(names, of_people=True):
    return Names(np.arange(len(names)), names, len(names), of_people=of_people)


@pytest.mark.parametrize(("cases", "of_people"), [(PEOPLE, True), (COMPANIES, False)])
def test_levels_weights_reasons_and_keys(cases, of_people):
    for one, other, level, phrase in cases:
        names = one_each([one, other], of_people)
        (bits,), (found,), _ = names.compare([0], [1])
        assert (one, found) == (one, level)
        assert phrase in why(names, 0, 1)
        if level <= Level.PARTIAL:
            assert bits > 6 and names.keys()["key"].duplicated().any(), one
        else:
            assert bits == 0 if level == Level.MISSING else bits < 6, one


def test_a_name_counts_by_its_rarity():
    assert one_each(["John Smith", "John Smith", "Orla Venmoor", "Tavi Lorne"]).compare([0], [1])[0] >= 14
    crowd = one_each(["John Smith"] * 300 + ["Orla Venmoor"] * 2 + [f"p{n}" for n in range(9_698)])
    common, rare = crowd.compare([0, 300], [1, 301])[0]
    assert common == pytest.approx(np.log2(10_000 / 300), abs=1) and rare > 17
    assert why(crowd, 0, 1) == "the same common name"


def test_the_best_alias_counts_and_some_have_no_name():
    given_names = ["Tavi Lorne", "Orla Venmoor", "Bram Fox", "Orla Venmoor", "p7"]
    names = Names(np.array([0, 3, 2, 0, 0]), given_names, 4, of_people=True)
    bits, levels, _ = names.compare([0, 0, 0], [3, 1, 2])
    assert levels.tolist() == [Level.SAME, Level.MISSING, Level.DIFFERENT]
    assert np.sign(bits).tolist() == [1, 0, -1]
    assert why(names, 3, 0).endswith("(as Orla Venmoor)")
    assert names.words()["entity"].value_counts().to_dict() == {0: 5, 2: 2, 3: 2}
    assert one_each([]).keys().empty and not len(one_each([]).compare([], [])[0])


PIECES = 'Orla Quenel Quennell M. Jr (Fox) 2 van Dr alias , Ltd 林 علي ь " 3rd'
NAMES = st.lists(st.sampled_from(PIECES.split()), max_size=15).map(" ".join) | st.text(max_size=12)


@settings(max_examples=60)
@given(st.lists(NAMES, min_size=1, max_size=5), st.booleans())
def test_any_text_is_weighed_the_same_either_way_round(texts, of_people):
    names = one_each(texts, of_people)
    a, b = np.indices((len(texts), len(texts))).reshape(2, -1)
    bits = names.compare(a, b)[0]
    assert np.isfinite(bits).all() and np.allclose(bits, names.compare(b, a)[0])
    assert why(names, 0, len(texts) - 1) and not names.keys().duplicated().any()
