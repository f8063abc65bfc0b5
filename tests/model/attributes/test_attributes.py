from datetime import date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tiefinder.model.attributes.fairness import Rule
from tiefinder.model.attributes.matrix import attribute_matrix

STORY = " The rest of this invented story is only here to make it long."


def holders(allowed=(), **properties):
    """Each token's holders, from one list of values a property."""
    entries = [(row, name, value) for name, values in properties.items() for row, value in enumerate(values)]
    found = attribute_matrix(
        max(map(len, properties.values())), *zip(*entries, strict=True), Rule(sensitive=allowed)
    )
    columns = found.matrix.toarray().T
    return {name: column.nonzero()[0].tolist() for name, column in zip(found.names, columns, strict=True)}


def is_sensitive(name):
    return attribute_matrix(2, [0, 1], [name] * 2, ["x"] * 2).left_out == {name: "sensitive"}


def test_short_values_are_categories_whatever_their_case():
    assert holders(role=["Courier", " courier ", "cook", ["COURIER", "driver"], "unknown", "Unknown"]) == {
        "role: courier": [0, 1, 3]
    }


def test_long_text_gives_keywords():
    found = holders(
        biography=["Worked at the Harbour." + STORY, "harbour-master," + STORY, "A harbour pilot"]
    )
    assert found["biography mentions harbour"] == [0, 1, 2]
    assert "biography mentions the" not in found
    assert "biography mentions pilot" not in found


def test_a_false_flag_is_no_token():
    found = holders(armed=[True, False, True, False], wanted=[0, 0, 1, 1], jailed=["no", "Yes", "No", True])
    assert found == {"armed": [0, 2], "wanted": [2, 3], "jailed": [1, 3]}


def test_quantities_and_dates_are_binned_but_codes_are_not():
    assert holders(age=range(20, 36))["age: 20 to 23"] == [0, 1, 2, 3]
    assert holders(born=[date(1970 + n, 1, 1) for n in range(16)])["born: 1982-01-01 to 1985-01-01"][0] == 12
    assert holders(zipCode=[*range(100, 120), 100]) == {"zipCode: 100": [0, 20]}


def test_a_number_is_one_token_however_it_is_stored():
    assert holders(unit=[3, 3.0, "3", float("nan"), None, 4]) == {"unit: 3": [0, 1, 2]}
    assert holders(born=[date(2020, 5, 1), datetime(2020, 5, 1, 9)]) == {"born: 2020-05-01": [0, 1]}


def test_no_properties():
    assert attribute_matrix(3, [], [], []).matrix.shape == (3, 0)


@pytest.mark.parametrize(
    "name",
    ["Race", "SEX", "gender_female", "ethnicGroup", "ethnicgroup", "HAS_RELIGION", "Sexual Orientation",
     "HIVStatus", "isMuslim", "is_black", "blood_type", "Religious Affiliation", "health2019", "sEx"],
)  # fmt: skip
def test_sensitive_names(name):
    assert is_sensitive(name)


@pytest.mark.parametrize(
    "name", ["Essex", "trace", "sextant", "section", "archive", "black_list", "MEMBER_OF", "broadcaster", ""]
)
def test_innocent_names(name):
    assert not is_sensitive(name)


def test_sensitive_properties_are_left_out_and_named():
    found = attribute_matrix(2, [0, 1, 0, 1], ["sex", "sex", "Religion", "Religion"], ["f", "f", "x", "x"])
    assert (found.names, list(found.left_out)) == ([], ["Religion", "sex"])


def test_listing_a_property_lets_it_in():
    found = holders(["Gender"], gender=["female"] * 2, gender_female=[1, 1], religion=["x", "x"])
    assert set(found) == {"gender: female", "gender_female"}


def test_sensitive_words_do_not_return_as_values_or_keywords():
    found = holders(
        biography=["She is a Catholic woman with diabetes." + STORY] * 2,
        tags=[["Sunni Muslim", "Ministry of Health"]] * 2,
    )
    assert "tags: ministry of health" in found
    assert not [
        name for name in found if name.split()[-1] in ("she", "catholic", "woman", "diabetes", "muslim")
    ]


values = st.one_of(
    st.sampled_from(["a", "B", "b", STORY]), st.integers(0, 30), st.booleans(), st.floats(), st.dates()
)


@given(
    st.dictionaries(
        st.tuples(st.integers(0, 20), st.sampled_from(["u", "v", "sex"])),
        values | st.lists(values),
        min_size=1,
    ),
    st.randoms(),
)
def test_order_of_entries_does_not_matter(properties, random):
    entries = [(row, name, value) for (row, name), value in properties.items()]
    first = attribute_matrix(21, *zip(*entries, strict=True))
    random.shuffle(entries)
    second = attribute_matrix(21, *zip(*entries, strict=True))
    assert first.names == second.names
    assert (first.matrix != second.matrix).nnz == 0
    assert ((first.matrix > 0).sum(axis=0) >= 2).all()
