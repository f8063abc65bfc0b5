"""The demo's invented world, as files: two registers with gaps, a call log and a passenger list."""

from dataclasses import dataclass
from pathlib import Path
from random import Random

from tiefinder.errors import InputError
from tiefinder.jobs.demo import names
from tiefinder.jobs.demo.calls import watch_phones
from tiefinder.jobs.demo.island import Island
from tiefinder.jobs.demo.passengers import PassengerList, list_passengers
from tiefinder.jobs.demo.towns import HOUSEHOLDS_A_TOWN, Towns
from tiefinder.jobs.demo.truth import Pair, Truth
from tiefinder.loaders.vocabulary import COLLEAGUE, CONGREGATE, CONTACT, FAMILY, SHARED_LOCATION
from tiefinder.owning.ledger import Ledger
from tiefinder.owning.unmarked import DEMO

KINDS = (CONTACT, COLLEAGUE, FAMILY, CONGREGATE, SHARED_LOCATION)
SEED = 0
TOWNS_FILE = "invented-towns.ttl"


@dataclass(frozen=True)
class World:
    files: list[Path]
    # For each kind, the pairs of entity ids that are truly tied, though the files do not show it.
    withheld: dict[str, set[Pair]]
    # The ids of those whose phones were watched. No file says who they are.
    watched: set[str]
    passengers: PassengerList


def write_world(folder: Path) -> World:
    random = Random(SEED)
    truth = Truth(random)
    surnames, households = (
        random.sample(names.SURNAMES, len(names.SURNAMES)),
        HOUSEHOLDS_A_TOWN * len(names.TOWNS),
    )
    towns = Towns(random, truth, surnames[:households])
    contents = {
        folder / TOWNS_FILE: towns.turtle().encode(),
        folder / "invented-island.xml": Island(random, truth, surnames[households:]).dynetml(),
    }
    log = watch_phones(random, truth.contacts)
    contents[folder / "invented-calls.csv"] = log.calls.encode()
    contents[folder / "invented-subscribers.csv"] = log.subscribers.encode()
    passengers = list_passengers(random, towns.residents)
    contents[folder / "invented-passengers.csv"] = passengers.table.encode()
    ledger = Ledger(folder)
    for path, content in contents.items():
        if not ledger.is_free(path) and not (path.is_file() and path.read_bytes() == content):
            raise InputError(
                f"{path} is not as the demo wrote it. Move it, or name a new folder with --workspace."
            )
    for path, content in contents.items():
        with ledger.writing(path, DEMO) as draft:
            draft.write_bytes(content)
    withheld = truth.withheld(log.watched)
    return World(list(contents), {kind: withheld[kind] for kind in KINDS}, log.watched, passengers)
