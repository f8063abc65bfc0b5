"""What the names of columns, sheets and files usually mean."""

import re
from collections.abc import Sequence

from tiefinder.loaders.lexicon import (
    COLUMNS,
    ENDS,
    GROUPS,
    PEOPLE,
    SHEETS,
    is_among,
    role_of,
    squeezed,
    words,
)
from tiefinder.loaders.vocabulary import kind_name

PERSON_WORDS = (*PEOPLE["plain"], *PEOPLE["key_roles"], "node", "vertex")
# Words that may stand beside the name of an end: `from_node_id`.
FILLERS = {"id", "name", "key", "label", "no", "nr", "number", "email", *PERSON_WORDS}
NUMBERED_ENDS = (("1", "2"), ("a", "b"), ("one", "two"), ("x", "y"), ("first", "second"))
# What the further names that a table gives one key are kept as.
OTHER_NAME = "also_named"
TOTAL = re.compile(r"((grand|sub|row|column) ?)?(totals?|sum|summe|gesamt)\b\W*(\d.*)?", re.IGNORECASE)


def _core(name: str | None) -> str:
    core = "".join(word for word in words(name) if word not in FILLERS)
    # In one letter case, words run together: FROMNODEID.
    return re.sub(r"(?<=..)(node)?(id|name)?$", "", core, count=1)


def find_ends(names: Sequence[str | None]) -> tuple[int, int] | None:
    """The positions of the two columns that are named as the ends of a tie."""
    # `source` and `source_id` come before `source_name`.
    order = sorted(range(len(names)), key=lambda at: bool({"name", "label"} & set(words(names[at]))))
    cores = {_core(names[at]): at for at in reversed(order)}
    for sides in ENDS:
        one, other = ([cores[word] for word in side if word in cores] for side in sides)
        if one and other:
            return one[0], other[0]
    return _numbered_ends(names, order)


def _numbered_ends(names: Sequence[str | None], order: list[int]) -> tuple[int, int] | None:
    spelled = {squeezed(names[at]): at for at in order}
    stems = [*sorted(FILLERS - {"email", "no", "nr", "number"}), "character", "party"]
    for first, second in NUMBERED_ENDS:
        for form in ("{0}{1}", "{0}{1}id", "{0}id{1}", "{1}{0}", "{0}{1}name"):
            for stem in stems:
                if (one := form.format(stem, first)) in spelled and (
                    other := form.format(stem, second)
                ) in spelled:
                    return spelled[one], spelled[other]
    return None


def are_opposites(one: str, other: str) -> bool:
    """`MetadataFrom` and `MetadataTo` differ only in the words for two ends."""
    first, second = ("".join(set(words(a)) - set(words(b))) for a, b in ((one, other), (other, one)))
    return any(first in ones and second in others for ones, others in ENDS if first[1:])


def is_end_name(name: str | None) -> bool:
    return any(_core(name) in one + other for one, other in ENDS[:4])


def is_id_name(name: str | None) -> bool:
    return squeezed(name) in COLUMNS["id"] or (
        squeezed(name).endswith("id") and is_among(squeezed(name)[:-2], PERSON_WORDS)
    )


def is_name_name(name: str | None) -> bool:
    return squeezed(name) in COLUMNS["name"] or is_among(squeezed(name).removesuffix("name"), PERSON_WORDS)


def is_alias_name(name: str | None) -> bool:
    return is_among(name, COLUMNS["alias"])


def is_key_name(name: str | None) -> bool:
    return is_id_name(name) or is_name_name(name)


def is_person_name(name: str | None) -> bool:
    return is_key_name(name) and squeezed(name) not in COLUMNS["id"]


def is_other_person_name(name: str | None) -> bool:
    return is_among(_core(name), COLUMNS["other_person"]) and squeezed(name) not in ("tie", "ties")


def group_type(name: str | None) -> str | None:
    """The type of the groups in a column called `company` or `event_id`, but not `company_size`."""
    return next((t for t, listed in GROUPS.items() if is_among(_core(name), listed)), None)


def is_known_name(name: str | None) -> bool:
    parts = COLUMNS["given_name"] + COLUMNS["surname"]
    tests = (is_key_name, is_end_name, is_other_person_name, role_of, group_type)
    return any(test(name) for test in tests) or squeezed(name) in ("alias", "sameas", *parts)


def sheet_kind(name: str) -> str | None:
    """`3 Communication Ties` holds COMMUNICATION. `Sheet1` and `Wave 2` name no kind."""
    unnumbered = words(re.sub(r"^\s*\d+[a-z]?\b", "", name))
    kept = [w for w in unnumbered if not w.isdigit() and not is_among(w, SHEETS["plain"] + SHEETS["period"])]
    return kind_name(" ".join(kept)) or None


def is_period_name(name: str) -> bool:
    return bool(re.fullmatch(rf"({'|'.join(SHEETS['period'])})?\d+(q\d)?", squeezed(name)))


def is_notes_name(name: str) -> bool:
    return is_among(squeezed(name).rstrip("0123456789").removeprefix("data"), SHEETS["notes"])
