import re

from playwright.sync_api import expect
from support.desk import overflowing, settled
from support.graphs import circles, table

LONG = "عبد الرحمن بن محمد بن عبد الله بن عبد الوهاب آل الشيخ التميمي النجدي الحنبلي "
TYPED = {
    "walesa": "Lech Wałęsa",
    "soren": "Søren Ek",
    "dang van": "Đặng Văn An",
    "YILMAZ": "Ece Yılmaz",
    "o'brien": "Sean O’Brien",
    "noordin top": "Noordin M. Top",
    "jose": "José Ruiz",
    "احمد": "أَحْمَد",
    "Paul Revere": "Revere.Paul",
    "Ana live": "Ana \u202elive",
    LONG + "الأول": LONG + "الأول",
}


def test_people_are_found_as_they_are_typed_and_told_apart(workspace, desk, api, tab, tmp_path):
    names = [*TYPED.values(), "Jo Twin", "Jo Twin"]
    names += [f"Crowd {at}" for at in range(len(names), 60)]
    people = table(tmp_path, "people.csv", [(f"p{at:03}", name) for at, name in enumerate(names)], "id,name")
    merging = table(tmp_path, "aliases.csv", [("The Fox", "p000")], "alias,same_as")
    workspace.ingest(table(tmp_path, "ties.csv", [*circles(), ("The Fox", "p001")]), people, merging)
    workspace.score()
    for text, name in (TYPED | {"fox": "Lech Wałęsa", "P001": "Søren Ek"}).items():
        leads = api("queue", search=text)["leads"]
        assert leads and all(name in (lead["a_name"], lead["b_name"]) for lead in leads), text
        assert [each["name"] for each in api("people", search=text)] == [name]
    assert api("queue", search="p01")["leads"] == api("people", search="p01") == []

    tab.goto(desk.url)
    tab.get_by_label("Search leads").fill("twin")
    expect(tab.locator("#queue")).to_contain_text("End of the list")
    for shown in ("Jo Twin (p011)", "Jo Twin (p012)"):
        expect(tab.locator("#queue")).to_contain_text(shown)
    tab.set_viewport_size({"width": 400, "height": 800})
    tab.get_by_label("Search leads").fill("الأول")
    expect(tab.locator("#queue .row").first).to_contain_text(LONG)
    assert tab.eval_on_selector_all(".names > bdi", "all => all.every(e => e.scrollWidth <= e.clientWidth)")
    tab.get_by_label("Search leads").fill("")
    tab.get_by_label("Score from").first.fill("5")
    expect(tab.locator("#count")).to_contain_text(f"{api('queue', score=0.05)['total']} lead")

    tab.set_viewport_size({"width": 1280, "height": 800})
    tab.get_by_role("button", name="People").click()
    tab.get_by_label("Find a person or group").fill("twin")
    expect(tab.locator("#found .row")).to_have_text([re.compile("p01[12]")] * 2)
    expect(tab.locator("#found")).not_to_contain_text("More than")
    tab.get_by_label("Find a person or group").fill("crowd")
    expect(tab.locator("#found .row")).to_have_count(20)
    expect(tab.locator("#found")).to_contain_text("More than 20 fit")
    for key in ("Enter", "j", "ArrowDown", "k"):
        tab.keyboard.press(key)
    expect(tab.locator("#found .row").nth(1)).to_be_focused()


def test_each_screen_gives_the_next_step_and_each_tie_its_basis(workspace, desk, tab, tmp_path):
    def visit(view, text):
        tab.get_by_role("button", name=view, exact=True).click()
        expect(tab.locator(".view:not([hidden])")).to_contain_text(text)
        settled(tab)

    where = f" -w {workspace.home.folder}"
    tab.goto(desk.url)
    for view in ("Matches", "People", "Chart", "Runs", "Leads"):
        visit(view, f"tiefinder loaders ingest FILE{where}")

    seats = [
        (f"p{at:03}", "Quarrin Ltd", "shareholder" if at else "director", "2011-03-03") for at in range(14)
    ]
    workspace.ingest(table(tmp_path, "ties.csv", circles()))
    workspace.ingest(table(tmp_path, "seats.csv", seats, "person,organization,role,start"))
    for view in ("Runs", "Leads"):
        visit(view, f"Run tiefinder score{where} to")
    tab.get_by_role("button", name="Open the chart").click()
    expect(tab.locator("#chart-empty")).to_contain_text("Search for a person")

    workspace.score()
    workspace.review("confirm", "p000", "p059", note="seen together")
    workspace.score(seed=1)
    workspace.ingest(table(tmp_path, "more.csv", [("p001", "p058")]))
    visit("Runs", f"more.csv was loaded. Run tiefinder score{where} again")
    assert "`" not in tab.locator("#runs").text_content()
    tab.locator("#runs .jobs summary").first.click()
    tab.locator("#runs details[open] .link").first.click()
    expect(tab.locator("#person h2")).to_be_visible()
    tab.go_back()
    settled(tab)
    expect(tab.locator("#runs details[open]")).to_have_count(1)

    tab.keyboard.press("2")
    tab.get_by_label("Find a person or group").fill("p000")
    tab.locator("#found .row", has_text="p000").first.click()
    expect(tab.locator("#person h2")).to_have_text("p000")
    confirmed, stated, derived = (
        tab.locator(f".ties:has(.line.{basis})") for basis in ("confirmed", "stated", "derived")
    )
    expect(confirmed).to_contain_text("seen together")
    seat = stated.filter(has_text="Memberships")
    expect(seat).to_contain_text("p000 is a director of Quarrin Ltd, from 3 March 2011. seats.csv, row 2")
    expect(derived.locator("li").first).to_contain_text(re.compile("through Quarrin Ltd.*derived from seats"))
    seat.get_by_role("button", name="Quarrin Ltd").click()
    expect(tab.locator(".ties h4").first).to_contain_text("Members14")
    tab.get_by_role("button", name="Show more").click()
    expect(tab.locator(".ties li")).to_have_count(14)
    tab.set_viewport_size({"width": 400, "height": 800})
    assert overflowing(tab) == 0
