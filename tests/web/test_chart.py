import re

import networkx as nx
from lxml import etree
from playwright.sync_api import expect
from support.data import real_data
from support.desk import overflowing, settled
from support.graphs import circles, settings, table
from support.users_graph import build, everything, mapping

ODD = "<img src=x onerror=console.log(1)> مثال 名前"
SEATS = [
    ("Ada Quill", "Small Ltd", "director", "2010-01-01", "2012-12-31"),
    (ODD, "Small Ltd", "secretary", "2011-01-01", "2014-12-31"),
    (ODD, "Late Ltd", "director", "2018-01-01", "2020-12-31"),
    ("Bo Marsh", "Late Ltd", "director", "2019-01-01", "2021-12-31"),
    ("Ada Quill", "Agent Ltd", "director", "2010-01-01", "2021-12-31"),
    *((f"Client {at:02}", "Agent Ltd", "director", "2010-01-01", "2021-12-31") for at in range(60)),
]


class Chart:
    def __init__(self, tab):
        self.tab = tab
        self.said, self.size = tab.locator("#chart-said"), tab.locator("#chart-size")
        self.panel = tab.locator("#chart-chosen")

    def add(self, name):
        self.tab.get_by_label("Add a person or group").fill(name)
        self.tab.locator("#chart-found .row").first.click()
        expect(self.said).to_contain_text(f"On the chart: {name}")

    def node(self, name):
        return self.tab.locator("#chart-picture .spot", has=self.tab.locator("title", has_text=f"{name} ·"))

    def choose(self, name):
        self.node(name).first.locator("circle").click(force=True)
        expect(self.panel.locator("h2")).to_have_text(name)

    def press(self, name):
        settled(self.tab)
        self.tab.get_by_role("button", name=name).click()

    def expand(self, kind):
        self.panel.locator(f"[name='{kind}']").click()

    def lines(self, basis):
        return self.tab.locator(f"#chart-picture .line.{basis}")


def test_from_two_subjects_to_a_saved_chart_before_any_score(workspace, desk, tab, tmp_path):
    workspace.ingest(table(tmp_path, "seats.csv", SEATS, "person,company,role,start,end"))
    chart = Chart(tab)
    tab.goto(desk.url)
    tab.get_by_role("button", name="Chart", exact=True).click()
    expect(tab.locator("#chart-empty")).to_contain_text("Search for a person")
    chart.add("Bo Marsh")
    chart.add("Ada Quill")
    chart.press("Find chains")
    expect(chart.panel).to_contain_text("did not overlap in time")
    expect(chart.panel).to_contain_text("seats.csv, row")
    expect(chart.size).to_have_text("5 nodes, 4 lines")
    expect(chart.node(ODD)).to_have_count(1)

    slider = tab.locator("#chart-period [name=to]")
    slider.fill(str(int(slider.get_attribute("min")) + 1000))
    expect(chart.size).to_have_text("5 nodes, 2 of 4 lines")
    slider.press("End")

    chart.choose(ODD)
    chart.press("Mute")
    expect(chart.node(ODD)).to_have_class("spot muted near chosen")
    chart.choose("Ada Quill")
    chart.press("Find chains")
    expect(chart.said).to_contain_text("No chain of recorded facts")
    chart.choose(ODD)
    chart.press("Unmute")
    expect(chart.said).to_contain_text("no longer muted")

    chart.choose("Ada Quill")
    chart.expand("stated:MEMBER_OF")
    expect(chart.said).to_have_text("Added Agent Ltd.")
    chart.choose("Agent Ltd")
    chart.expand("stated:MEMBER_OF")
    chart.press("Next")
    expect(chart.panel).to_contain_text("26 to 50 of 60")
    chart.press("Add these 25")
    expect(chart.node("35 more")).to_have_count(1)
    chart.press("Undo")
    expect(chart.node("60 more")).to_have_count(1)

    ada = chart.node("Ada Quill").locator("circle")
    before = ada.bounding_box()
    ada.hover(force=True)
    tab.mouse.down()
    tab.mouse.move(before["x"] + 80, before["y"] + 60)
    tab.mouse.up()
    moved = ada.bounding_box()
    assert moved["x"] > before["x"] + 40
    chart.press("Zoom in")
    assert ada.bounding_box() != moved

    chart.press("Save, open, export")
    tab.get_by_label("Name of the chart").fill("Case <1>")
    tab.keyboard.press("Enter")
    expect(tab.locator("#chart-saved")).to_contain_text("Case <1> 6 nodes")
    for form in ("SVG", "GEXF"):
        with tab.expect_download() as download:
            chart.press(f"Export {form}")
        download.value.save_as(tmp_path / form)
    assert "Ada Quill" in "".join(etree.parse(tmp_path / "SVG").getroot().itertext())
    assert ODD in dict(nx.read_gexf(tmp_path / "GEXF").nodes(data="label")).values()
    chart.press("New chart")
    chart.add("Bo Marsh")
    chart.press("Save, open, export")
    tab.get_by_label("Name of the chart").fill("Case <1>")
    tab.keyboard.press("Enter")
    expect(tab.locator("#chart-filed")).to_contain_text("Another version")

    workspace.review("same", "Client 00", "Bo Marsh")
    tab.get_by_role("button", name="Case <1>", exact=True).click()
    expect(tab.locator("#chart-name")).to_have_text("Case <1>")
    tab.reload()
    expect(chart.size).to_have_text("7 nodes, 7 lines")
    expect(chart.node("59 more")).to_have_count(1)
    tab.set_viewport_size({"width": 400, "height": 800})
    assert overflowing(tab) == 0
    for name in ("Save, open, export", "Delete Case", "Yes, delete"):
        chart.press(name)
    expect(tab.locator("#chart-saved")).to_contain_text("No chart is saved")


def test_a_lead_on_the_chart_from_the_keyboard(workspace, desk, api, tab, tmp_path):
    dated = [(*pair, f"2024-03-{1 + at % 28:02}") for at, pair in enumerate(circles())]
    workspace.ingest(table(tmp_path, "ties.csv", dated, "source,target,date"))
    workspace.score()
    lead, chart, keys = api("queue")["leads"][0], Chart(tab), tab.keyboard
    tab.goto(desk.url)
    expect(tab.locator("#lead .timeline li").first).to_contain_text("March 2024")
    tab.get_by_role("button", name="Put on the chart").press("Enter")
    expect(chart.lines("predicted").locator(".stroke")).to_have_css("stroke-dasharray", "8px, 5px")

    def enter(expected, *presses):
        settled(tab)
        for key in presses:
            keys.press(key)
        expect(tab.locator(":focus")).to_contain_text(expected)
        keys.press("Enter")

    enter(lead["a_name"], "l")
    enter(re.compile("know", re.IGNORECASE), "Tab", "Tab")
    expect(chart.said).to_contain_text("Added")
    settled(tab)
    for key in ("Escape", "Delete"):
        keys.press(key)
    expect(chart.said).to_have_text(f"Taken off the chart: {lead['a_name']}.")
    keys.press("z")
    expect(chart.said).to_have_text("Undone.")
    tab.locator("#chart-list tr", has_text="Stated").first.get_by_role("button").press("Enter")
    expect(chart.panel).to_contain_text("ties.csv, row")
    row = tab.locator("#chart-list tr", has_text="Predicted").filter(has_text=lead["a_name"])
    row.filter(has_text=lead["b_name"]).get_by_role("button").press("Enter")
    enter("Open the lead", "Tab")
    expect(tab.locator("#lead h2")).to_have_text(f"{lead['a_name']} and {lead['b_name']}")
    api.review("confirm", lead)
    keys.press("g")
    expect(chart.lines("confirmed")).to_have_count(1)


def test_a_graph_of_your_own_is_charted_and_left_alone(workspace, desk, tab):
    build(workspace)
    settings(workspace, mapping())
    before, chart = everything(workspace), Chart(tab)
    tab.goto(desk.url)
    chart.press("People")
    tab.get_by_placeholder("Find a person or group").fill("Worker 11")
    tab.locator("#found .row").first.click()
    chart.press("Put on the chart")
    chart.press("(derived)")
    expect(chart.lines("derived").first).to_be_attached()
    expect(chart.panel).to_contain_text("Writing to this graph is off")
    assert everything(workspace) == before


def test_no_name_covers_another_on_noordin_top(workspace, desk, tab):
    workspace.ingest(real_data("noordin-top") / "Noordin_139_Data.xlsx")
    chart = Chart(tab)
    keys = workspace.query(
        "MATCH (n:TiefinderEntity) RETURN n._key ORDER BY COUNT { (n)--() } DESC LIMIT 200"
    )
    tab.goto(desk.url)
    kept = "keys => sessionStorage.chart = JSON.stringify({places: keys.map(key => ({key}))})"
    tab.evaluate(kept, keys.iloc[:, 0].tolist())
    tab.reload()
    tab.get_by_role("button", name="Chart", exact=True).click()
    expect(chart.size).to_contain_text("200 nodes")
    names = "#chart-picture .spot text:not([display])"
    boxes = tab.eval_on_selector_all(names, "all => all.map(each => each.getBoundingClientRect().toJSON())")
    covered = [
        (a, b)
        for at, a in enumerate(boxes)
        for b in boxes[:at]
        if min(a["right"], b["right"]) - max(a["left"], b["left"]) > 4
        and min(a["bottom"], b["bottom"]) - max(a["top"], b["top"]) > 4
    ]
    assert len(boxes) > 30 and covered == []
