"""Muting, and whom `audit` proposes for it. All names are invented."""

import numpy as np
import pandas as pd
import pytest
from support import users_graph
from support.data import real_data
from support.graphs import circles, pairs, settings, table

from tiefinder import InputError
from tiefinder.graph.results.muted import muted_keys, muted_nodes
from tiefinder.jobs.audit.hubs import strangers_hubs
from tiefinder.jobs.match.pull import pull_records
from tiefinder.jobs.score.freshness import out_of_date
from tiefinder.model.sparse.matrices import symmetric

NOMINEE, AGENT = "Nomi Quill", "Brassplate Agents"
PEOPLE = [f"p{number:03}" for number in range(60)]


def load(workspace, folder, without=()):
    def rows(name, header, found):
        return table(folder, name, [row for row in found if {*row}.isdisjoint(without)], header)

    seats = [(each, f"Firm {at // 4}") for at, each in enumerate(PEOPLE)]
    seats += [*((each, AGENT) for each in PEOPLE[::5]), (NOMINEE, "Firm 1"), (NOMINEE, "Firm 9")]
    agents = [AGENT if at % 6 == 1 else f"Office {at // 10}" for at in range(60)]
    described = [
        (each, "" if agent in without else agent) for each, agent in zip(PEOPLE, agents, strict=True)
    ]
    workspace.ingest(
        table(folder, "people.csv", described, "id,office"),
        rows("ties.csv", "source,target", [*circles(), *((NOMINEE, each) for each in PEOPLE[::3])]),
        rows("seats.csv", "person,organization", seats),
    )


def scored(workspace):
    workspace.score()
    return workspace.leads(limit=1000)[["a_id", "b_id", "score", "why"]]


def muted(workspace):
    context = workspace.context()
    return sorted(map(context.layout.id_in, muted_keys(context.store.read, context.layout)))


def test_the_muted_count_as_if_their_facts_were_not_there(workspace, cli, tmp_path):
    load(workspace, tmp_path)
    first, colleagues = scored(workspace), pairs(workspace, "COLLEAGUE")
    assert first["why"].str.contains(NOMINEE).any() and (first[["a_id", "b_id"]] == NOMINEE).any(axis=None)

    assert "review undo" in cli("review", "mute", "nomi quill", "--note", "a nominee").stdout
    workspace.review("mute", AGENT)
    assert not any(name in workspace.leads(limit=1000).to_csv() for name in (NOMINEE, AGENT))
    assert ("p000", "p005") in {*colleagues} - {*pairs(workspace, "COLLEAGUE")}
    assert "muted" in "".join(out_of_date(workspace.context()).values())
    assert "a nominee" in cli("review", "list").stdout
    with pytest.raises(InputError, match="Nomi Quill is muted"):
        workspace.explain("p001", NOMINEE)
    assert (
        "is muted" in cli("score", "--pairs", table(tmp_path, "x.csv", [("p001", NOMINEE)]), ok=False).output
    )
    records = pull_records(workspace.context()).records
    assert not {NOMINEE, AGENT} & {*records.titles[records.facts[["a", "b"]].to_numpy().ravel()]}
    assert AGENT not in {*records.values["value"]}
    silenced = scored(workspace)
    assert not out_of_date(workspace.context())

    cli("review", "undo", NOMINEE)
    cli("review", "unmute", AGENT)
    assert "is not muted" in cli("review", "undo", AGENT, ok=False).output
    pd.testing.assert_frame_equal(scored(workspace), first)
    assert pairs(workspace, "COLLEAGUE") == colleagues

    workspace.store.write("MATCH (n) DETACH DELETE n")
    load(workspace, tmp_path, without=(NOMINEE, AGENT))
    pd.testing.assert_frame_equal(scored(workspace), silenced)


def test_a_mute_follows_new_ids_and_merges_and_goes_with_erase_and_clean(workspace, tmp_path):
    def roll(ids):
        people = zip(ids, [NOMINEE, "Nomi Quill-Harrowgate", "Kestrel Oakhart"], strict=True)
        workspace.ingest(table(tmp_path, "people.csv", people, "id,name"))

    roll("cxy")
    workspace.review("mute", NOMINEE)
    workspace.review("mute", "y", note=f"works for {NOMINEE}")
    roll("zbc")
    assert muted(workspace) == ["c", "z"]
    workspace.review("same", "z", "b")
    assert muted(workspace) == ["b", "c"]
    workspace.review("undo", "z", "b")
    assert muted(workspace) == ["c", "z"]
    workspace.erase("z", agree=True)
    assert muted(workspace) == ["c"] and "Quill" not in workspace.verdicts().to_csv()
    workspace.clean()
    assert muted(workspace) == ["c"]
    workspace.clean(verdicts=True)
    assert muted(workspace) == []


def test_a_mapped_graph_is_muted_only_where_writing_is_on(workspace):
    users_graph.build(workspace)
    settings(workspace, users_graph.mapping())
    with pytest.raises(InputError, match="Writing to this graph is off"):
        workspace.review("mute", "Worker 3")
    settings(workspace, users_graph.mapping("write = true"))
    for name in ("Worker 3", "Firm 2"):
        workspace.review("mute", name)
    context = workspace.context()
    assert len(muted_nodes(context.store.read, context.layout)) == 2
    leads = scored(workspace)
    assert len(leads) and not leads["why"].str.contains(r"Worker 3\b|Firm 2").any()
    assert "3" not in {*leads["a_id"], *leads["b_id"]}


def test_audit_proposes_a_nominee_until_it_is_muted(workspace, tmp_path):
    seats = [(who, f"Firm {at}") for at in range(30) for who in (NOMINEE, f"p{at:03}")]
    seats += [(f"q{at:03}", "Large Board Plc") for at in range(30)]
    workspace.ingest(table(tmp_path, "seats.csv", seats, "person,organization"))
    (found,) = workspace.audit().query("check == 'hub'").itertuples()
    assert found.subject == NOMINEE and "30 contacts" in found.detail and "review mute" in found.detail
    workspace.review("mute", NOMINEE)
    assert workspace.audit().query("check == 'hub'").empty


def proposed(ties, size):
    everyone = np.ones(size, bool)
    return [hub.entity for hub in strangers_hubs(symmetric(np.array(ties), size), everyone, everyone)]


def test_a_switchboard_is_proposed_and_a_leader_is_not():
    rng, circle = np.random.default_rng(0), [(a, b) for a in range(6) for b in range(a)]
    ties = [(start + a, start + b) for start in range(0, 1200, 6) for a, b in circle]
    ties += [(each, each + 6) for each in range(0, 1194, 6)]
    callers = [(1200, each) for each in rng.choice(1200, 300, replace=False)]
    assert proposed([*ties, *callers, *((1201, each) for each in range(90))], 1202) == [1200]


def test_the_leader_of_caviar_is_not_proposed():
    phases = (pd.read_csv(path, index_col=0).stack() for path in real_data("caviar").glob("*.csv"))
    ties = [(int(a), int(b)) for phase in phases for a, b in phase[phase > 0].index]
    assert len(ties) > 200 and proposed(ties, 111) == []
