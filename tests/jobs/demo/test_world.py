from collections import Counter, defaultdict
from itertools import combinations

import pytest

from tiefinder.jobs.demo.warm_up import _compile_kernels
from tiefinder.jobs.demo.world import write_world
from tiefinder.loaders.reading import read_source
from tiefinder.model.features import top_products

FACTS = {
    "COLLEAGUE": "MEMBER_OF",
    "FAMILY": "IN_FAMILY",
    "CONGREGATE": "USED_FACILITY",
    "SHARED_LOCATION": "LOCATED_AT",
}


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    return write_world(tmp_path_factory.mktemp("world"))


def derivable(tables, kind):
    ids, groups = tables.entities["id"].tolist(), defaultdict(list)
    for first, second, type_ in tables.relationships[["from_entity", "to_entity", "type"]].to_numpy():
        if type_ == FACTS[kind]:
            groups[second].append(ids[first])
    return {frozenset(pair) for members in groups.values() for pair in combinations(members, 2)}


def test_the_world_is_the_same_each_time_and_says_it_is_invented(world, tmp_path):
    again = write_world(tmp_path)
    assert [path.read_bytes() for path in again.files] == [path.read_bytes() for path in world.files]
    assert all(b"Invented data" in path.read_bytes()[:100] for path in world.files)


def test_the_island_has_west_banks_shape(world):
    tables = read_source(world.files[1])
    shape = {"Person": 47, "Location": 66, "Organization": 38, "Resource": 59, "Knowledge": 32, "Task": 22}
    assert Counter(tables.entities["scope"]) == shape
    assert tables.values["value"].nunique() == 34


def test_the_call_log_has_every_contact_of_the_watched_and_no_other(world):
    calls, subscribers = map(read_source, world.files[2:4])
    owners = (
        calls.entities["id"]
        .map({number.replace("-", ""): owner for number, owner in subscribers.aliases})
        .to_numpy()
    )
    recorded = set(map(frozenset, owners[calls.relationships[["from_entity", "to_entity"]]]))
    assert recorded and all(pair & world.watched for pair in recorded)
    assert world.withheld["CONTACT"] and not world.watched & set().union(*world.withheld["CONTACT"])


def test_withheld_ties_join_real_people_and_are_not_in_the_files(world):
    sources = [read_source(path) for path in world.files[:2]]
    names = {
        row.id: row.name
        for tables in sources
        for row in tables.entities.itertuples()
        if "Person" in row.labels
    }
    assert len(set(names.values())) == len(names) > 300
    for kind in FACTS:
        recorded, withheld = (
            set().union(*(derivable(tables, kind) for tables in sources)),
            world.withheld[kind],
        )
        assert not recorded & withheld
        assert set().union(*withheld) <= names.keys()
        assert 0.05 < len(withheld) / len(recorded | withheld) < 0.3


def test_the_passengers_share_no_id_with_the_towns_and_only_a_namesake_shares_a_spelling(world):
    towns, aboard = (read_source(world.files[at]).entities.set_index("id")["name"] for at in (0, 4))
    assert not set(towns.index) & set(aboard.index)
    assert set(towns) & set(aboard) == {world.passengers.shared_name}
    for pair in [*world.passengers.same, world.passengers.namesakes]:
        assert sum(id_ in towns for id_ in pair) == sum(id_ in aboard for id_ in pair) == 1


def test_the_warm_up_scores_its_toy_network():
    """In the demo a fault there is passed over, and would only make it slower."""
    _compile_kernels()
    assert top_products._fill_best.compiled.signatures
