"""Whether a job will fit, known before it starts."""

_FIXED, _PER_PERSON, _PER_TIE = 900_000_000, 900, 160


def needed_bytes(people: int, ties: int) -> int:
    """A rough upper estimate of the peak memory of fitting a model and finding its leads.

    Count as ties all tied pairs, stated or derived, and also memberships and attribute values.
    """
    return _FIXED + _PER_PERSON * people + _PER_TIE * ties
