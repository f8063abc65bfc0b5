import pandas as pd
from playwright.sync_api import expect
from support.desk import overflowing, seen
from support.graphs import circles, settings, table
from support.users_graph import build, mapping

from tiefinder.jobs.desk.records import lined_up

PEOPLE = [
    ("a1", "Orla Vennick", "1971-03-09", "X4471902", "Harrow"),
    ("a2", "Orla Vennick", "1971-03-09", "X4471902", "Leeds"),
    ("a3", "Orla Vennick", "1971-03-09", "X4471902", ""),
    ("b1", "Tavi Lornequist", "1985-11-23", "K9083317", "Derby"),
    ("b2", "Tavi Lornequist", "1985-11-23", "K9083317", "Derby"),
]


def load_doubles(workspace, folder):
    ties = [(id_, f"p0{'ab'.index(id_[0])}{at}") for id_, *_ in PEOPLE for at in range(3)]
    workspace.ingest(
        table(folder, "people.csv", PEOPLE, "id,name,born,passport,town"),
        table(folder, "ties.csv", [*circles(), *ties, ("a1", "p055")]),
    )


def test_matches_are_compared_decided_and_undone(workspace, desk, api, tab, tmp_path):
    load_doubles(workspace, tmp_path)
    said, keys, search = tab.locator("#said"), tab.keyboard, tab.get_by_label("Search matches")

    def records(name):
        return len(api("people", search=name))

    tab.goto(desk.url)
    keys.press("m")
    expect(tab.locator("#queue")).to_contain_text(f"Run tiefinder match -w {workspace.home.folder} to find")
    workspace.match()
    tab.reload()
    expect(tab.locator("#queue")).to_contain_text("Orla")
    search.fill("orla")
    expect(tab.locator(".row")).to_have_count(3)
    search.blur()
    pair = next(at for at, row in enumerate(api("matches", search="orla")["matches"]) if "a3" not in str(row))
    tab.locator(".row").nth(pair).click()
    expect(tab.locator(".compared tr", has_text="town")).to_contain_text("≠ Differ")
    expect(tab.locator(".compared tr", has_text="passport")).to_contain_text("= Same")
    expect(tab.locator(".compared tr", has_text="Contacts in common").locator("li")).to_have_count(3)
    expect(tab.locator(".compared tr", has_text="Contacts of one only")).to_contain_text("p055")
    tab.set_viewport_size({"width": 400, "height": 800})
    assert overflowing(tab) == 0
    tab.set_viewport_size({"width": 1280, "height": 800})

    tab.get_by_role("button", name="Put on the chart").click()
    tab.locator("#chart-picture .line.match .reach").dispatch_event("click")
    tab.get_by_role("button", name="Compare the two records").click()
    expect(tab.locator(".compared tr", has_text="town")).to_contain_text("≠ Differ")
    tab.evaluate("history.go(-2)")
    expect(tab.locator("#queue .row")).to_have_count(3)

    # Two merges settle the third pair.
    tab.locator(".row").first.click()
    seen(tab)
    keys.type("none passport\nc")
    expect(said).to_contain_text("Your last verdict")
    seen(tab)
    keys.press("c")
    expect(tab.locator(".row .tag")).to_have_text(["= Same", "= Same", "Already one"])
    expect(said).to_contain_text("end of this list")
    assert records("orla") == 1

    # A verdict from elsewhere is not replaced by a merge without a yes.
    tab.get_by_role("button", name="See what is left").click()
    search.fill("tavi")
    expect(tab.locator("#lead h2")).to_contain_text("Tavi")
    expect(tab.locator(".row")).to_have_count(1)
    search.blur()
    seen(tab)
    (row,) = api("matches", search="tavi")["matches"]
    workspace.review("different", row["a_key"], row["b_key"], note="twins")
    keys.press("c")
    expect(said).to_contain_text("Note: “twins” Replace it with “Same”?")
    keys.press("Escape")
    expect(said).not_to_contain_text("Replace")
    assert records("tavi") == 2
    tab.get_by_role("button", name="Matches", exact=True).click()
    expect(tab.locator("#queue")).to_contain_text("Every match is decided")

    # A merge is found from the person's page after another match and a reload, and undone.
    workspace.match()
    tab.reload()
    keys.press("2")
    tab.get_by_label("Find a person or group").fill("orla")
    tab.locator("#found .row").click()
    undoing = tab.get_by_role("button", name="Compare or undo")
    expect(undoing).to_have_count(2)
    undoing.first.click()
    expect(tab.locator("#lead")).to_contain_text("now one record")
    expect(tab.locator(".compared tr", has_text="passport")).to_contain_text("= Same")
    seen(tab)
    keys.press("z")
    expect(tab.locator("#lead")).to_contain_text("Contacts in common")
    assert records("orla") == 2
    keys.press("a")
    expect(tab.locator("#person h2")).to_contain_text("Orla")
    workspace.match()
    tab.reload()
    expect(tab.locator("#person .card", has_text="Possible other records").locator("li")).to_have_count(1)

    workspace.erase("b1", agree=True)
    assert api("matches", verdict="all", search="tavi")["matches"] == []


def test_a_graph_of_the_users_own_is_never_merged(workspace, desk, api, tab):
    build(workspace)
    workspace.store.write(
        """
        MATCH (p:Person {personId: 7}) SET p.fullName = 'Orla Vennick'
        CREATE (twin:Person {personId: 700, fullName: p.fullName, desk: p.desk})
        WITH p, twin MATCH (p)-[:friendOf|COLLEAGUE]-(other) CREATE (twin)-[:friendOf]->(other)
        """
    )
    settings(workspace, mapping("write = true"))
    workspace.match()
    tab.goto(desk.url)
    tab.keyboard.press("m")
    tab.locator(".row", has_text="Orla").click()
    seen(tab)
    tab.keyboard.press("c")
    expect(tab.locator("#said")).to_contain_text("proposes and never merges")
    assert api("matches")["counts"] == {}
    tab.keyboard.press("r")
    expect(tab.locator(".row", has_text="Orla")).to_contain_text("≠ Different")

    settings(workspace, mapping("write = false"))
    tab.reload()
    expect(tab.locator("#said")).to_contain_text("Writing to this graph is off")
    expect(tab.locator("[data-action=undo]")).to_have_attribute("aria-disabled", "true")


def test_fields_line_up_across_headings():
    def side(**stated):
        return {"name": "Zoë", "aliases": [], "sources": [], "attributes": list(stated.items())}

    first = side(dob=["1971-03-09"], Home_Town=["Örebro"], phone=["1", "2"], listed=["yes"])
    second = side(born=["1971-03-09"], **{"home town": ["OREBRO"]}, phone=["2"], retired=["yes"])
    marks = pd.DataFrame(lined_up(first, second)).set_index("field")["mark"].to_dict()
    assert marks == {
        **{"names": "same", "dob / born": "same", "Home_Town": "same", "phone": "partly"},
        **{"listed": "", "retired": ""},
    }
