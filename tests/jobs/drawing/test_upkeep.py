from support.graphs import table

from tiefinder.jobs.drawing.saved import list_charts, open_chart, save_chart
from tiefinder.owning.charts import Place


def test_charts_follow_new_keys_and_lose_the_erased(workspace, tmp_path):
    def load(*people):
        workspace.ingest(table(tmp_path, "people.csv", enumerate(people, 1), "id,name"))

    load("Orla Venmoor", "Tavi Lorne", "Ives Marr")
    context = workspace.context()
    save_chart(context, "The Venmoor case", [Place('["Person","1"]'), Place('["Person","2"]')])
    load("Ives Marr", "Orla Venmoor", "Tavi Lorne")
    nodes = open_chart(context, "The Venmoor case").nodes
    assert [(each.id, each.name, each.was) for each in nodes] == [
        ("2", "Orla Venmoor", None),
        ("3", "Tavi Lorne", None),
    ]
    workspace.erase("Orla Venmoor", agree=True)
    (left,) = list_charts(context)
    chart = open_chart(context, left.name)
    assert ([each.name for each in chart.nodes], chart.gone) == (["Tavi Lorne"], [])
    assert not any(b"Venmoor" in path.read_bytes() for path in workspace.home.folder.rglob("*.json"))
    assert "charts" not in workspace.clean() and workspace.clean(verdicts=True)["charts"] == 1
    assert list_charts(context) == []
