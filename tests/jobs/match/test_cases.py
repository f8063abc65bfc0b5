"""Five small cases of one person under two records. All of it is invented."""

import json
from pathlib import Path

from support.graphs import write

from tiefinder.graph.browse.lookup import find_entity

INPUTS = Path(__file__).parent / "inputs"


def found(workspace, name):
    return find_entity(workspace.store, workspace.context().layout, name).id


def likely(matches):
    return set(map(frozenset, matches.loc[matches["score"] >= 0.5, ["a_id", "b_id"]].to_numpy()))


def test_a_watch_list_matches_but_for_a_namesake_whether_screened_or_loaded(workspace):
    expected = {frozenset((f"R{number}", f"W{number}")) for number in range(1, 6)}
    workspace.ingest(INPUTS / "watch-list" / "registry.csv")
    screened = workspace.match(against=INPUTS / "watch-list" / "watchlist.csv")
    assert likely(screened) == expected
    assert screened.set_index("a_id").loc["W6", "why"] == "none"
    workspace.ingest(INPUTS / "watch-list" / "watchlist.csv")
    assert likely(workspace.match()) == expected


def test_a_listed_alias_matches_and_finds_its_person(workspace):
    workspace.ingest(INPUTS / "listed-alias" / "ties.csv")
    screened = workspace.match(against=INPUTS / "listed-alias" / "sanctions.ftm.json")
    workspace.ingest(INPUTS / "listed-alias" / "sanctions.ftm.json")
    assert likely(workspace.match()) == likely(screened) == {frozenset(("NK-1", "Sergey Venmurov"))}
    assert found(workspace, "Sergei Venmurov") == "NK-1"


def test_a_legal_entity_is_matched_with_people_and_companies_and_can_be_merged(workspace, tmp_path):
    named = {
        "Person": ["Orla Venmoor"],
        "Company": ["Tessel Forge Ltd"],
        "LegalEntity": ["Venmoor, Orla", "Tessel Forge", "Bram Arosa", "BRAM AROSA", "Q Ltd", "Quarrin Ltd"],
    }
    lines = [
        json.dumps({"id": f"{schema[0]}{at}", "schema": schema, "properties": {"name": [name]}})
        for schema, names in named.items()
        for at, name in enumerate(names)
    ]
    workspace.ingest(write(tmp_path, "leak.ftm", "\n".join(lines)))
    proposed = [(*sorted((row.a_id, row.b_id)), row.type) for row in workspace.match().itertuples()]
    assert sorted(proposed) == [
        ("C0", "L1", "Organization"),
        ("L0", "P0", "Person"),
        ("L2", "L3", "LegalEntity"),
    ]
    workspace.match(merge_above=0.5)
    assert [found(workspace, each) for each in ("L0", "L1")] == ["P0", "C0"]
    assert workspace.match().empty


def test_two_spellings_match_by_their_shared_boards(workspace):
    workspace.ingest(INPUTS / "same-boards" / "boards.csv")
    matches = workspace.match()
    assert likely(matches) == {frozenset(("Orla Venmoor", "ORLA VENMOOR"))}
    assert "A Ltd" in matches["why"][0] and "B Ltd" in matches["why"][0]


def test_a_second_phone_is_a_match_and_no_lead(workspace):
    workspace.ingest(INPUTS / "second-phone" / "calls.csv")
    assert likely(workspace.match()) == {frozenset(("OLD", "NEW"))}
    leads = workspace.score()
    assert len(leads) and frozenset(("OLD", "NEW")) not in likely(leads.assign(score=1))


def test_either_name_finds_a_merged_person_in_any_letter_case(workspace):
    workspace.ingest(INPUTS / "merged-name" / "ties.csv", INPUTS / "merged-name" / "aliases.csv")
    assert workspace.match().empty
    for name in ("orla venmoor", "mr. orla venmoor"):
        assert found(workspace, name) == "Mr. Orla VENMOOR"
