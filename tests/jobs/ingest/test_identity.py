"""Verdicts, merges and facts stay with their people when keys change hands."""

import random
import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support.graphs import circles, contents, one, pairs, table, write

from tiefinder import InputError
from tiefinder.graph.stored.series import snapshot_places
from tiefinder.graph.stored.sources import Source
from tiefinder.jobs.names.spellings import likely_corrected
from tiefinder.jobs.schedule import changed_files as changes

NAMES = ["Isaude Marrow", "Kestrel Oakhart", "Brannoch Teal", "Ysolde Fairweather", "Corwin Ashdown"]
ISAUDE, KESTREL, BRANNOCH, YSOLDE, CORWIN = NAMES


def export(folder, names):
    """As a drawing tool saves it: nodes numbered by their place, each tied to the next."""
    nodes = [f'<node id="n{at}"><data key="v">{name}</data></node>' for at, name in enumerate(names)]
    edges = [f'<edge source="n{at}" target="n{at + 1}"/>' for at in range(len(names) - 1)]
    return write(
        folder,
        "net.graphml",
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
        '<key id="v" for="node" attr.name="name" attr.type="string"/>'
        f'<graph edgedefault="undirected">{"".join(nodes + edges)}</graph></graphml>',
    )


def people(folder, name, names, first=1):
    return table(folder, name, enumerate(names, first), "id,name")


def confirmed(workspace):
    rows = workspace.query("MATCH (a)-[c:CONFIRMED]->(b) RETURN a.name, b.name, c.note")
    return sorted((*sorted((a, b)), note) for a, b, note in rows.itertuples(index=False))


def refused(workspace, match, *files, **options):
    before = contents(workspace), workspace.sources().to_dict()
    with pytest.raises(InputError, match=match):
        workspace.ingest(*files, **options)
    assert (contents(workspace), workspace.sources().to_dict()) == before


@settings(max_examples=6, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(orders=st.lists(st.permutations(NAMES), min_size=2, max_size=2))
def test_verdicts_follow_their_people_through_any_renumbering(workspace, tmp_path, orders):
    workspace.query("MATCH (n) DETACH DELETE n", write=True)
    workspace.ingest(export(tmp_path, NAMES[:4]))
    workspace.review("confirm", ISAUDE, BRANNOCH, note="one")
    workspace.review("confirm", KESTREL, YSOLDE, note="two")
    for order in orders:
        workspace.ingest(export(tmp_path, order))
        assert confirmed(workspace) == [(BRANNOCH, ISAUDE, "one"), (KESTREL, YSOLDE, "two")]


def test_a_round_fails_where_a_verdict_cannot_follow(workspace, tmp_path, monkeypatch):
    monkeypatch.setattr(changes, "SETTLE_SECONDS", 0)
    workspace.ingest(export(tmp_path, NAMES[:4]))
    workspace.review("confirm", ISAUDE, BRANNOCH, note="one")
    before = contents(workspace)
    without_her = export(tmp_path, NAMES[1:])
    with pytest.raises(InputError, match=f"'n0' was '{ISAUDE}' and is now '{KESTREL}'"):
        workspace.schedule(once=True)
    assert contents(workspace) == before
    refused(workspace, "review undo", without_her, join=True)
    refused(
        workspace,
        "several people are called",
        export(tmp_path, [KESTREL, YSOLDE, BRANNOCH, BRANNOCH, ISAUDE]),
    )
    workspace.review("confirm", KESTREL, YSOLDE, note="two")
    workspace.ingest(export(tmp_path, NAMES[1:]), namespace="second")
    assert confirmed(workspace) == [(KESTREL, YSOLDE, "two")]
    assert workspace.verdicts()["in_force"].tolist() == [False, True]


def test_a_verdict_follows_a_name_that_is_corrected_and_renumbered_at_once(workspace, tmp_path):
    workspace.ingest(export(tmp_path, NAMES[:4]))
    workspace.review("confirm", ISAUDE, BRANNOCH)
    workspace.ingest(export(tmp_path, [CORWIN, ISAUDE, KESTREL, "Branoch Teal", YSOLDE]))
    assert confirmed(workspace) == [("Branoch Teal", ISAUDE, "")]
    assert workspace.verdicts()["b_name"].tolist() == ["Branoch Teal"]


def test_a_corrected_name_and_new_rows_just_load_and_a_new_name_needs_join(workspace, tmp_path):
    ties = table(tmp_path, "ties.csv", [(1, 2), (2, 3)])
    workspace.ingest(people(tmp_path, "people.csv", NAMES[:3]), ties)
    workspace.review("confirm", ISAUDE, BRANNOCH)
    workspace.ingest(people(tmp_path, "people.csv", ["Isaud K. Marow", *NAMES[1:]]))
    workspace.ingest(table(tmp_path, "ties.csv", [(1, 2), (2, 3), (3, 4)]))
    assert confirmed(workspace) == [(BRANNOCH, "Isaud K. Marow", "")]
    married = people(tmp_path, "people.csv", ["Isaude Quill", *NAMES[1:]])
    refused(workspace, "still means the same person, add --join", married)
    workspace.ingest(married, join=True)
    assert confirmed(workspace) == [(BRANNOCH, "Isaude Quill", "")]


def test_a_verdict_follows_a_corrected_name_that_is_its_own_id(workspace, tmp_path):
    rows = [("Isaude Marow", KESTREL), (KESTREL, BRANNOCH), (YSOLDE, CORWIN)]
    workspace.ingest(table(tmp_path, "ties.csv", rows))
    workspace.review("confirm", "Isaude Marow", BRANNOCH)
    workspace.ingest(table(tmp_path, "ties.csv", [(ISAUDE, KESTREL), *rows[1:]]))
    assert confirmed(workspace) == [(BRANNOCH, ISAUDE, "")]
    # Spelt alike, but with other ties: someone else.
    workspace.ingest(table(tmp_path, "ties.csv", [("Isaude Marron", CORWIN), *rows[1:]]))
    assert confirmed(workspace) == []


def test_strangers_inherit_nothing_from_a_removed_source(workspace, tmp_path):
    first = people(tmp_path, "first.csv", NAMES[:3])
    workspace.ingest(first)
    workspace.review("confirm", ISAUDE, BRANNOCH)
    workspace.ingest(table(tmp_path, "aliases.csv", [(2, 1)], "alias,same_as"))
    workspace.remove("first.csv")
    second = people(tmp_path, "second.csv", [YSOLDE, CORWIN, "Perrin Vale"])
    refused(workspace, "aliases.csv merges that key", second)
    refused(workspace, "bare numbers", table(tmp_path, "calls.csv", [(1, 3)]))
    workspace.remove("aliases.csv")
    refused(workspace, "there is a verdict.*--namespace", second)
    workspace.ingest(second, namespace="second")
    assert confirmed(workspace) == []
    workspace.ingest(first)
    assert confirmed(workspace) == [(BRANNOCH, ISAUDE, "")]
    workspace.remove("first.csv")
    workspace.review("undo", BRANNOCH.lower(), ISAUDE)
    assert workspace.verdicts().empty
    # What is left of the verdict stops no load, and passes to no stranger.
    workspace.ingest(second)
    (undone,) = workspace.review_history(ISAUDE, BRANNOCH).itertuples()
    assert not workspace.query("MATCH (p:Person) RETURN p._key AS key")["key"].isin([undone.a_key]).any()
    workspace.erase(ISAUDE, agree=True)
    assert workspace.review_history().empty


def test_an_alias_table_is_not_applied_to_renumbered_people(workspace, tmp_path):
    names = [ISAUDE, "I. Marrow", KESTREL]
    aliases = table(tmp_path, "aliases.csv", [(2, 1)], "alias,same_as")
    workspace.ingest(people(tmp_path, "people.csv", names), aliases)
    renumbered = people(tmp_path, "people.csv", names[::-1])
    refused(workspace, "correct aliases.csv", renumbered, aliases)
    workspace.ingest(renumbered, table(tmp_path, "aliases.csv", [(2, 3)], "alias,same_as"))
    assert one(workspace, "MATCH (p {aliases: 'I. Marrow'}) RETURN p.name") == ISAUDE


def test_other_sources_and_own_additions_do_not_pass_to_the_next_holder(workspace, tmp_path):
    workspace.ingest(people(tmp_path, "people.csv", NAMES[:3]), table(tmp_path, "ties.csv", [(1, 2)]))
    renumbered = people(tmp_path, "people.csv", [YSOLDE, *NAMES[:3]])
    refused(workspace, "Load the new ties.csv in the same command", renumbered)
    ties = table(tmp_path, "ties.csv", [(2, 3)])
    workspace.query("MATCH (p {id: '1'}) SET p:Watched", write=True)
    refused(workspace, "what you have added", renumbered, ties)
    workspace.query("MATCH (p:Watched) REMOVE p:Watched", write=True)
    workspace.ingest(renumbered, ties)
    assert one(workspace, "MATCH (a)-[:KNOWS]->(b) RETURN [a.name, b.name]") == [ISAUDE, KESTREL]


def test_a_reload_is_stopped_where_a_first_load_would_be(workspace, tmp_path):
    first = people(tmp_path, "a.csv", NAMES[:2])
    workspace.ingest(first, people(tmp_path, "b.csv", NAMES[2:4], first=7))
    grown = table(tmp_path, "b.csv", [(7, BRANNOCH), (8, YSOLDE), (1, CORWIN)], "id,name")
    for files in ([grown], [first, grown]):
        refused(workspace, f"'{CORWIN}' here, but '{ISAUDE}' in a.csv", *files)


@pytest.mark.parametrize(
    "old, new, same",
    [
        ("Orla Venmoor", "Orla Venmore", True),
        ("O. Venmoor", "VENMOOR, Orla", True),
        ("Venmoor", "Orla Venmoor", True),
        ("Orla Venmoor", "Tavi Venmoor", False),
        ("Person 1", "Person 2", False),
        ("Varley.Jon", "Varley.JonJun", False),
        ("Jon Varley", "Jon Varley Jr", False),
    ],
)
def test_what_counts_as_a_correction(old, new, same):
    assert likely_corrected([old], [new]).tolist() == [same]


def test_a_source_keeps_its_options_even_in_a_renamed_folder(workspace, tmp_path):
    rows = [(f"k{at}", name, f"X{at}0042") for at, name in enumerate(NAMES)]
    file = table(tmp_path, "old/people.csv", rows, "id,name,passport")
    (draft,) = workspace.ingest(file, dry_run=True).attrs["mappings"]
    text = re.sub(r'(passport"? = )"\w+"', r'\1"ignored"', (tmp_path / draft).read_text(encoding="utf-8"))
    workspace.ingest(file, mapping=write(tmp_path, "old/mapping.toml", text))
    workspace.ingest(file, date_order="dmy")
    (tmp_path / "old").rename(tmp_path / "new")
    workspace.ingest(table(tmp_path, "new/people.csv", rows[1:], "id,name,passport"))
    assert one(workspace, "MATCH (p:Person) RETURN [count(p), count(p.passport)]") == [4, 0]
    assert workspace.sources()["name"].tolist() == ["people.csv"]


def test_a_file_that_repeats_one_that_is_gone_is_not_loaded_beside_it(workspace, tmp_path):
    rows = circles(2)
    workspace.ingest(old := table(tmp_path, "ties.csv", rows))
    old.unlink()
    workspace.ingest(table(tmp_path, "other/ties.csv", [("x", "y")]))
    corrected = table(tmp_path, "corrected.csv", random.Random(0).sample(rows[1:], len(rows) - 1))
    refused(workspace, "--source 'ties.csv' if it replaces", corrected)
    workspace.ingest(corrected, source="ties.csv")
    assert pairs(workspace, "KNOWS") == sorted(tuple(sorted(row)) for row in [*rows[1:], ("x", "y")])


def test_a_list_in_parts_gives_the_leads_of_the_whole(workspace, tmp_path):
    rows, columns = circles(), ["a_id", "b_id", "score"]
    workspace.ingest(table(tmp_path, "whole.csv", rows))
    whole = workspace.score(write=False)[columns]
    workspace.remove("whole.csv")
    workspace.ingest(table(tmp_path, "part1.csv", rows[:100]), table(tmp_path, "part2.csv", rows[100:]))
    assert workspace.score(write=False)[columns].equals(whole)


@pytest.mark.parametrize(
    "pattern, timed",
    [
        *((each, True) for each in ("phase{}", "calls_week_{}", "net-t{}", "202{}", "calls 2024-0{}-01")),
        *((each, False) for each in ("part{}", "ties{}", "export ({})", "2024 calls part{}", "list_00{}")),
    ],
)
def test_only_numbers_that_count_time_make_a_series(pattern, timed):
    sources = [Source(f"s{at}", path=f"/data/{pattern.format(at)}.csv", facts=1) for at in (2, 1)]
    assert snapshot_places(sources) == ({"s1": 1, "s2": 2} if timed else {})


def test_verdicts_and_aliases_follow_ids_into_a_namespace(workspace, tmp_path):
    ties = table(tmp_path, "ties.csv", [(1, 2), (2, 3), (3, 4)])
    workspace.ingest(ties, table(tmp_path, "aliases.csv", [(4, 1)], "alias,same_as"))
    workspace.review("confirm", "1", "3")
    workspace.ingest(ties, namespace="case")
    assert confirmed(workspace) == [("1", "3", "")]
    assert one(workspace, "MATCH (p:Person) RETURN count(p)") == 3
