"""An invented passenger list, which spells townspeople in its own ways and shares no id with the towns."""

from collections.abc import Callable, Sequence
from datetime import date, timedelta
from itertools import cycle
from random import Random
from typing import NamedTuple

from tiefinder.jobs.demo import names
from tiefinder.jobs.demo.towns import Resident, birth_date
from tiefinder.jobs.demo.truth import Pair

HEADER = "# Invented data for the tiefinder demo. Every passenger here is fictional."
RESIDENTS, STRANGERS = 24, 15
SPELLINGS: tuple[Callable[[str, str], str], ...] = (
    lambda first, last: f"{last.upper()}, {first}",
    lambda first, last: f"{first[0]}. {last}",
    lambda first, last: f"{first} {last[:4]}{last[5:]}",
    lambda first, last: f"Dr {first} {last}",
    lambda first, last: f"{first} Q. {last}",
    lambda first, last: f"{first} {last[:-2]}{last[-1]}{last[-2]}",
)


class PassengerList(NamedTuple):
    table: str
    # Pairs of ids: those that are one person, and the one that only shares a name.
    same: set[Pair]
    namesakes: Pair
    shared_name: str


def list_passengers(random: Random, residents: Sequence[Resident]) -> PassengerList:
    namesake, *aboard = random.sample(residents, RESIDENTS + 1)
    # Each is a name, a date of birth, and the resident whom it resembles.
    rows: list[tuple[str, date, Resident | None]] = [
        (spell(*resident.name.split()), resident.born, resident)
        for resident, spell in zip(aboard, cycle(SPELLINGS))
    ]
    rows.append((namesake.name, namesake.born - timedelta(days=11_500), namesake))
    for surname in random.sample(names.VISITORS, STRANGERS):
        rows.append((f"{random.choice(names.FIRST_NAMES)} {surname}", birth_date(random), None))
    random.shuffle(rows)
    lines = [f'passenger{number},"{name}",{born}' for number, (name, born, _) in enumerate(rows, 1)]
    pairs = {
        like: frozenset((like.id, f"passenger{number}")) for number, (*_, like) in enumerate(rows, 1) if like
    }
    namesakes = pairs.pop(namesake)
    table = "\n".join([HEADER, "id,name,date of birth", *lines, ""])
    return PassengerList(table, set(pairs.values()), namesakes, namesake.name)
