import pandas as pd
from playwright.sync_api import expect
from support.clubs import GROUP, PERSON, load_clubs
from support.desk import overflowing, seen, settled
from support.graphs import circles, table

from tiefinder.jobs.desk import runs

HOSTILE = [
    "<img src=x onerror=console.log(1)>",
    "</bdi></button><script>console.log(2)</script>",
    '"><svg onload=console.log(3)>',
    "{{ 7*7 }} ${8*8} &amp; \\ ' ` %2F#?",
    "W" * 300,
    "\u202eمثال שם 名前",
]


def as_shown(text):
    return text.replace("\u202e", "")


def heading(lead):
    return as_shown(f"{lead['a_name']} and {lead['b_name']}")


def press_on(tab, lead, key):
    expect(tab.locator("#lead:not([aria-busy]) h2")).to_have_text(heading(lead))
    seen(tab)
    tab.keyboard.press(key)


def test_a_day_of_work_from_the_keyboard(workspace, desk, api, tab, tmp_path):
    workspace.ingest(table(tmp_path, "ties.csv", circles()))
    workspace.score()
    first, second, third, fourth = api("queue")["leads"][:4]
    tab.goto(desk.url)
    expect(tab.locator(".terms")).to_contain_text("Ties in common")
    expect(tab.locator("#lead .points")).to_contain_text("ties.csv, row")
    expect(tab.locator(".ladder .wire.predicted .stroke")).to_have_css("stroke-dasharray", "8px, 5px")

    press_on(tab, first, "n")
    tab.keyboard.type("cousins, our source recalls\n")
    for lead, key in ((first, "c"), (second, "r"), (third, "u"), (fourth, "z")):
        press_on(tab, lead, key)
    expect(tab.locator("#lead h2")).to_have_text(heading(third))
    expect(tab.locator(".row .tag")).to_have_text(["✓ Confirmed", "✕ Rejected"])
    assert workspace.verdicts()[["a_name", "b_name", "verdict", "note"]].values.tolist() == [
        [first["a_name"], first["b_name"], "confirmed", "cousins, our source recalls"],
        [second["a_name"], second["b_name"], "rejected", ""],
    ]

    press_on(tab, third, "a")
    expect(tab.locator("#person h2")).to_have_text(third["a_name"])
    tab.go_back()
    press_on(tab, third, "]")
    expect(tab.locator("#count")).to_contain_text("page 2 of")
    tab.keyboard.press("?")
    expect(tab.get_by_role("dialog")).to_contain_text("Next and previous lead")
    tab.keyboard.press("Escape")

    workspace.score()
    tab.get_by_role("button", name="Show the latest leads").click()
    expect(tab.locator("#banner")).to_be_empty()
    tab.get_by_label("Verdict").first.select_option("confirmed")
    expect(tab.locator("#lead .over")).to_have_text("Confirmed tie · knows")
    expect(tab.get_by_label("Note")).to_have_value("cousins, our source recalls")
    tab.get_by_role("button", name="Undo").click()
    expect(tab.locator(".row .tag")).to_have_text(["✎ Note"])
    assert workspace.verdicts()["verdict"].tolist() == ["rejected"]

    tab.keyboard.press("3")
    expect(tab.locator("#runs")).to_contain_text("Gone")
    settled(tab)
    expect(tab.locator("#runs .problem")).to_have_count(0)


def test_a_large_graph_is_audited_only_when_asked(workspace, desk, tab, tmp_path, monkeypatch):
    workspace.ingest(table(tmp_path, "ties.csv", circles()))
    monkeypatch.setattr(runs, "is_large", lambda *_: True)
    asked = []
    tab.on("request", lambda request: "/api/audit" in request.url and asked.append(request))
    tab.goto(desk.url)
    expect(tab.locator("#queue")).to_contain_text("No leads yet")
    tab.keyboard.press("3")
    expect(offer := tab.get_by_role("button", name="Run the audit")).to_be_visible()
    assert not asked
    offer.click()
    expect(tab.locator("#runs")).to_contain_text("The audit found nothing.")


def test_a_held_key_gives_one_verdict_and_a_lost_server_is_told(workspace, desk, api, tab, tmp_path):
    workspace.ingest(table(tmp_path, "ties.csv", circles()))
    workspace.score()
    tab.goto(desk.url)
    for lead in api("queue")["leads"][:2]:
        expect(tab.locator("#lead:not([aria-busy]) h2")).to_have_text(heading(lead))
        seen(tab)
        tab.keyboard.down("r")
    settled(tab)
    desk.close()
    assert len(workspace.verdicts()) == 1
    tab.get_by_label("Note").fill("a long note")
    tab.get_by_role("button", name="Confirm").click()
    expect(tab.locator("#said")).to_contain_text("Not saved. The page cannot reach tiefinder")
    expect(tab.get_by_label("Note")).to_have_value("a long note")


def test_hostile_names_stay_text_and_fit_a_narrow_window(workspace, desk, api, tab):
    names = {f"p{number:03}": f"{HOSTILE[number % 6]} {number}" for number in range(60)}
    ties = pd.DataFrame([(names[a], names[b]) for a, b in circles()], columns=["source", "target"])
    workspace.ingest(ties, source="<b>ties</b>")
    workspace.score()
    lead = api("queue")["leads"][0]
    workspace.review("unsure", lead["a_key"], lead["b_key"], note=HOSTILE[0], by=HOSTILE[1])
    workspace.score(seed=1)

    def check(selector, text):
        expect(tab.locator(selector)).to_contain_text(as_shown(text))
        settled(tab)
        assert tab.locator("main :is(img, script, b, [onload])").count() == 0
        for width in (400, 1366):
            tab.set_viewport_size({"width": width, "height": 768})
            assert overflowing(tab) == 0

    tab.goto(desk.url)
    for name in HOSTILE:
        check("#queue", name)
    tab.get_by_label("Verdict").first.select_option("unsure")
    expect(tab.locator(".row")).to_have_count(1)
    tab.locator(".row").click()
    check("#said", HOSTILE[1])
    check("#lead .points", "<b>ties</b>")
    press_on(tab, lead, "b")
    check("#person h2", lead["b_name"])
    tab.keyboard.press("3")
    check("#runs", HOSTILE[0])


def test_a_hub_a_double_and_a_distant_pair_in_a_narrow_window(workspace, desk, tab, tmp_path):
    hub = [("Hub", f"fan{number}") for number in range(700)]
    chain = [("Start", "Second"), ("Second", "Third"), ("Third", "Finish")]
    workspace.ingest(table(tmp_path, "ties.csv", circles() + hub + chain))
    best = workspace.score().query("a_id.str.startswith('p') and b_id.str.startswith('p')").iloc[0]
    flag = "MATCH ({id: $a})-[lead:PREDICTED]-({id: $b}) SET lead.same_person = true"
    workspace.store.write(flag, a=best.a_id, b=best.b_id)
    workspace.review("unsure", "Start", "Finish")
    tab.set_viewport_size({"width": 400, "height": 800})
    tab.goto(desk.url)
    tab.get_by_label("Search leads").fill(f"{best.a_id} {best.b_id}")
    expect(tab.locator(".row")).to_have_count(1)
    tab.get_by_role("button", name="One person?").click()
    expect(tab.locator("#lead .notice")).to_contain_text("two records of one person")
    expect(tab.locator("#queue")).to_be_hidden()
    tab.get_by_role("button", name="Compare the two records").click()
    expect(tab.locator("#lead")).to_contain_text("Contacts in common")
    tab.go_back()

    tab.get_by_role("button", name="‹ Queue").click()
    tab.get_by_label("Search leads").fill("finish")
    tab.get_by_label("Verdict").first.select_option("unsure")
    tab.get_by_role("button", name="? Unsure").click()
    expect(tab.locator(".ladder .node")).to_have_text(["Third", "Second"])

    tab.get_by_role("button", name="People").click()
    tab.get_by_role("searchbox").fill("hub")
    tab.locator("#found .row").click()
    expect(tab.locator(".known li")).to_have_count(12)
    expect(tab.locator(".known")).to_contain_text("+688 more")
    assert overflowing(tab) == 0


def test_the_token_leaves_the_address_bar_and_stays_in_its_tab(browser, desk, tab):
    tab.goto(desk.url)
    expect(tab.locator("#queue")).to_contain_text("No leads yet")
    assert desk.token not in tab.url + tab.content() and tab.context.cookies() == []
    tab.reload()
    expect(tab.locator("#queue")).to_contain_text("No leads yet")
    tab.keyboard.press("3")
    expect(tab.locator("#runs")).to_contain_text("Nothing has been scored")

    stranger = browser.new_page()
    stranger.goto(tab.url)
    expect(stranger.locator("#queue")).to_contain_text("locked")
    stranger.close()


def test_a_guess_is_one_row_and_one_verdict(workspace, desk, tab, api):
    load_clubs(workspace, "Organization")
    tab.goto(desk.url)
    expect(tab.locator("#expected")).to_contain_text("leads to be right, if")
    tab.locator(".row", has_text=PERSON).filter(has_text=GROUP).click()
    expect(tab.locator("#lead h2")).to_contain_text(PERSON)
    expect(tab.locator(".following li")).to_have_count(4)

    def own_pairs():
        return [lead for lead in api("queue", search=f"{PERSON} Guest ars")["leads"] if not lead["ties"]]

    assert len(own_pairs()) == 1
    seen(tab)
    tab.keyboard.press("r")
    expect(tab.locator("#expected")).to_contain_text("still open")
    assert workspace.verdicts()[["b_name", "kind"]].to_numpy().tolist() == [[GROUP, "MEMBER_OF"]]
    assert own_pairs() == []
