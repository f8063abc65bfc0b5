from playwright.sync_api import expect
from support.graphs import table

from tiefinder.jobs.leads.review import review

LONG_ID = "http://profilesinterror.example.org/document/people/a_long_way_down#Person_"
ARABIC = "عبد الرحمن بن محمد بن عبد الله بن إبراهيم الحسني الشامي"
NAMES = {"a": LONG_ID + "1", "b": ARABIC, "c": "Ann Lee", "d": "Ann Lee", "e": "Eve \u202eRomley", "f": "Fay"}
CUT = """() => [...document.querySelectorAll(":is(.ladder, .fan) :is(.link, .label, .guess, small, b)")]
  .filter((each) => each.offsetParent)
  .filter((each) => each.scrollWidth > each.clientWidth + 1 ||
    each.getBoundingClientRect().right > innerWidth)
  .map((each) => each.textContent)"""


def test_the_pictures_tell_bases_and_names_apart_at_any_width(workspace, desk, tab, tmp_path):
    workspace.ingest(table(tmp_path, "people.csv", NAMES.items(), "id,name"))
    workspace.ingest(table(tmp_path, "ties.csv", ["ac", "bc", "ad", "bd", "be"]))
    workspace.ingest(table(tmp_path, "seats.csv", [("a", "Mill"), ("e", "Mill")]), to_type="Organization")
    workspace.project()
    review(workspace.context(), "confirm", "a", "b", "", kind="FAMILY")
    tab.goto(desk.url)
    tab.get_by_label("Verdict").first.select_option("confirmed")
    tab.locator("#queue .row").click()
    expect(tab.locator("#lead .over")).to_have_text("Confirmed tie · family")
    expect(tab.locator(".ladder .node")).to_have_text(["Ann Lee c", "Ann Lee d", "Eve Romley"])
    expect(tab.locator(".ladder div:has(> .wire.derived)")).to_have_text("colleague, through Mill (derived)")
    expect(tab.locator(".ladder div:has(> .wire.confirmed)")).to_have_text("family (confirmed)")
    expect(tab.locator(".ladder .legend .line")).to_have_count(3)
    for width in (400, 1280):
        tab.set_viewport_size({"width": width, "height": 1100})
        assert tab.evaluate(CUT) == []

    tab.locator(".ends").get_by_text(NAMES["a"]).click()
    expect(tab.locator(".known li:has(.wire.derived)")).to_contain_text("through Mill")
    expect(tab.locator(".known li:has(.wire.confirmed)")).to_contain_text(ARABIC)
    for width in (400, 1280):
        tab.set_viewport_size({"width": width, "height": 1100})
        assert tab.evaluate(CUT) == []
