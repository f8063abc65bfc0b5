import math
from datetime import date

import networkx as nx
import pytest
from support import users_graph
from support.faults import publish_made_up
from support.graphs import settings, write

from tiefinder.errors import InputError
from tiefinder.graph.browse import among
from tiefinder.jobs.drawing.building import build_chart
from tiefinder.jobs.drawing.chart import Period
from tiefinder.jobs.drawing.gexf import as_gexf
from tiefinder.jobs.drawing.neighbours import neighbour_kinds, neighbours
from tiefinder.jobs.drawing.saved import delete_chart, list_charts, open_chart, save_chart
from tiefinder.jobs.identity.muting import mute
from tiefinder.owning.charts import ChartChangedError, Place

OFFICERS = """person,company,role,start,end
Orla Venmoor,Quarrin Ltd,Director,2011-03-03,2015
Tavi Lorne,Quarrin Ltd,Shareholder,2014,
Orla Venmoor,Quarrin Ltd,Director,2020-06,2021-02
Ives Marr,Quarrin Ltd,Secretary,2001,2003
Pell Oster,Brack Ltd,Director,,
"""
ORLA, TAVI, IVES, PELL = (
    f'["Person","{name}"]' for name in ("Orla Venmoor", "Tavi Lorne", "Ives Marr", "Pell Oster")
)
QUARRIN = '["Organization","Quarrin Ltd"]'


@pytest.fixture
def context(workspace, tmp_path):
    workspace.ingest(write(tmp_path, "officers.csv", OFFICERS))
    return workspace.context()


def drawn(chart):
    return {(frozenset((each.a, each.b)), each.basis): each for each in chart.lines}


def line(a, b, basis):
    return frozenset((a, b)), basis


def test_lines_have_a_basis_and_periods(workspace, context, monkeypatch):
    people = [ORLA, TAVI, IVES, PELL]
    # Ives left before the others came.
    (derived,) = build_chart(context, people).lines
    assert (derived.basis, derived.label) == ("derived", "colleague: Quarrin Ltd")
    assert derived.periods == [
        Period(date(2014, 1, 1), date(2015, 12, 31)),
        Period(date(2020, 6, 1), date(2021, 2, 28)),
    ]
    workspace.project()
    lines = drawn(chart := build_chart(context, [*people, QUARRIN]))
    assert set(lines) == {line(each, QUARRIN, "stated") for each in (ORLA, TAVI, IVES)}
    held = lines[line(TAVI, QUARRIN, "stated")]
    assert (held.label, held.periods, held.undated) == (
        "shareholder",
        [Period(date(2014, 1, 1), None)],
        False,
    )
    assert [each.type for each in chart.nodes] == [*["Person"] * 4, "Organization"]
    monkeypatch.setattr(among, "FEW", 0)
    assert build_chart(context, [*people, QUARRIN]) == chart

    publish_made_up(workspace, 6, 1)
    workspace.review("confirm", "Orla Venmoor", "Pell Oster")
    workspace.review("reject", "Tavi Lorne", "Pell Oster")
    assert {each for each in drawn(build_chart(context, people)) if PELL in each[0]} == {
        line(ORLA, PELL, "confirmed"),
        line(IVES, PELL, "predicted"),
    }
    assert [(each.kind, each.count) for each in neighbour_kinds(context, ORLA)] == [
        ("stated:MEMBER_OF", 1),
        ("derived:COLLEAGUE", 1),
        ("confirmed:", 1),
        ("predicted:", 2),
    ]
    page = neighbours(context, QUARRIN, "stated:MEMBER_OF", offset=1, limit=1, without=[IVES])
    assert (page.total, [each.name for each in page.nodes]) == (2, ["Tavi Lorne"])
    folded = build_chart(context, [QUARRIN, ORLA, Place(QUARRIN, fold="stated:MEMBER_OF")])
    assert (folded.nodes[-1].name, folded.lines[-1].a) == ("2 more", QUARRIN)
    mute(context, QUARRIN)
    assert build_chart(context, [QUARRIN]).nodes[0].muted
    assert "derived" not in {each.basis for each in build_chart(context, people).lines}


def test_a_saved_chart_follows_the_graph(workspace, context, tmp_path):
    def shown():
        return {each.key: each.x for each in open_chart(context, "case").nodes}

    saved = save_chart(context, "case", [Place(key, at, 0) for at, key in enumerate((ORLA, TAVI, PELL))])
    workspace.review("same", "Orla Venmoor", "Tavi Lorne")
    assert len(shown()) == 2
    merged = [Place(key, x, 0) for key, x in shown().items()]
    saved = save_chart(context, "case", merged, saved.revision)
    workspace.review("undo", "Orla Venmoor", "Tavi Lorne")
    assert shown() == {ORLA: 0, TAVI: 1, PELL: 2}
    workspace.ingest(write(tmp_path, "officers.csv", OFFICERS.replace("Pell Oster,Brack", "Una Wray,Brack")))
    assert [each.name for each in open_chart(context, "case").gone] == ["Pell Oster"]
    save_chart(context, "case", [Place(ORLA), Place(PELL, 5, 5)], saved.revision)
    workspace.ingest(write(tmp_path, "officers.csv", OFFICERS))
    assert shown() == {ORLA: None, PELL: 5}


def test_any_name_is_safe_and_nothing_is_overwritten(workspace, context):
    names = ["../../a/b", "CON", "Ünïcode 名前", "x" * 200]
    first, *_ = [save_chart(context, name, [Place(ORLA)]) for name in names]
    assert [each.name for each in list_charts(context)] == names[::-1]
    files = [path for path in workspace.home.belongings.files_to_back_up() if path.parent.name == "charts"]
    assert len(files) == len(names) and not any(path.stat().st_mode & 0o077 for path in files)
    save_chart(context, first.name, [Place(TAVI)], first.revision)
    for refused in (
        lambda: save_chart(context, "con", []),
        lambda: save_chart(context, first.name, [], first.revision),
        lambda: delete_chart(context, first.name, first.revision),
    ):
        with pytest.raises(ChartChangedError):
            refused()
    for name, place in ((" ", Place(ORLA)), ("a\0", Place(ORLA)), ("a", Place(ORLA, math.nan, 0))):
        with pytest.raises(InputError):
            save_chart(context, name, [place])
    assert [each.key for each in open_chart(context, first.name).nodes] == [TAVI]
    delete_chart(context, "con")
    with pytest.raises(InputError, match="No chart is saved as 'CON'"):
        open_chart(context, "CON")
    next(path for path in files if path.exists()).write_text("{")
    assert len(list_charts(context)) == 2


def test_gexf_marks_each_basis_and_is_not_loaded(workspace, context, tmp_path):
    def export():
        chart = build_chart(context, [Place(ORLA, 1, 2), TAVI, PELL])
        path = write(tmp_path, "chart.gexf", as_gexf(chart))
        with pytest.raises(InputError, match="is an export of tiefinder's"):
            workspace.ingest(path)
        return {basis for *_, basis in nx.read_gexf(path).edges(data="basis")}

    assert export() == {"derived"}
    publish_made_up(workspace, 6, 1)
    assert export() == {"derived", "predicted"}


def test_a_read_only_graph_is_charted_and_left_alone(workspace):
    users_graph.build(workspace)
    settings(workspace, users_graph.mapping())
    before, context = users_graph.everything(workspace), workspace.context()
    (firm,) = neighbours(context, "0", "stated:WORKS_AT").nodes
    assert (firm.name, firm.type) == ("Firm 0", "Company")
    save_chart(context, "staff", map(Place, ["0", "1", "2", "3", "4", "59"]))
    lines = open_chart(context, "staff").lines
    assert sum(each.basis == "derived" for each in lines) == 10
    stated = [each for each in lines if each.basis != "derived"]
    assert stated and all(each.basis == "stated" and each.periods and each.b != "59" for each in stated)
    assert users_graph.everything(workspace) == before
