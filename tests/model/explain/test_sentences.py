from tiefinder.model.explain.sentences import _joined


def test_a_link_that_has_several_names_is_told_once():
    first, second = (f'both are linked to Tides by "{name}"' for name in ("creator", "author"))
    other = 'both are linked to Reefs by "made"'
    assert _joined((first, second, other)) == f"{first}; {other}"
