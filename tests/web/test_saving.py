"""Nothing typed is lost, and no key acts on a pair unseen. The leads stand for both queues."""

from playwright.sync_api import expect
from support.desk import seen
from support.faults import publish_made_up
from support.graphs import circles, table


class Delay:
    """Holds back the page's requests to one route."""

    def __init__(self, tab, route):
        self.tab, self.pattern, self.held, self.is_on = tab, f"**/api/{route}*", [], True
        tab.route(self.pattern, lambda route: self.held.append(route) if self.is_on else route.fallback())

    def end(self, how=lambda route: route.continue_()):
        for _ in range(6000):
            if self.held:
                break
            self.tab.wait_for_timeout(10)
        assert self.held
        self.is_on = False
        for route in self.held:
            how(route)


def refused(route):
    route.fulfill(status=503, json={"error": "Neo4j went away."})


def answer_lost(route):
    route.fetch()
    route.abort()


def test_words_and_keys_through_slow_and_failing_replies(workspace, desk, api, tab, tmp_path):
    workspace.ingest(table(tmp_path, "ties.csv", circles()))
    publish_made_up(workspace, 40, seed=1)
    leads = api("queue")["leads"]
    said, note, keys = tab.locator("#said"), tab.get_by_label("Note"), tab.keyboard
    warnings = []
    tab.on("dialog", lambda dialog: (warnings.append(dialog.type), dialog.accept()))
    # The chart of terms plays no part here, and is the dearest thing on the page.
    tab.route("**/api/terms*", refused)

    def on(at):
        expect(tab.locator("#lead h2")).to_have_text(f"{leads[at]['a_name']} and {leads[at]['b_name']}")
        seen(tab)

    def stored(at):
        verdict = api.about("pair", leads[at])["verdict"]
        return verdict and (verdict["verdict"], verdict["note"])

    # Words added during a slow save are saved, and a correction is held and asked about.
    tab.goto(desk.url)
    on(0)
    slow = Delay(tab, "review")
    keys.type("ncousins\ncn, by marriage\nr")
    expect(said).to_contain_text("“Reject” is held")
    slow.end()
    expect(said).to_contain_text("Replace it with “Reject”?")
    assert stored(0) == ("confirmed", "cousins")
    keys.press("y")
    expect(said).to_contain_text("Rejected Reviewed")
    assert stored(0) == ("rejected", "cousins, by marriage")

    # A note begun before its lead has arrived is whole, and outlives a move and a reload.
    slow, unanswered = Delay(tab, "pair"), Delay(tab, "note")
    keys.type("jcnask the clerk\n")
    expect(said).to_contain_text("A key was not used")
    slow.end()
    on(1)
    expect(said).to_contain_text("Saving your note")
    keys.press("j")
    unanswered.is_on = False
    tab.reload()
    on(2)
    assert warnings == ["beforeunload"] and stored(1) is None
    tab.locator(".row", has_text="✎ Note").click()
    expect(note).to_have_value("ask the clerk")
    expect(said).to_contain_text("The note is saved")

    # A failure is told after moving on, and a save whose answer was lost is no conflict.
    on(1)
    slow = Delay(tab, "review")
    keys.type("cj")
    slow.end(refused)
    expect(tab.locator("#unsaved")).to_contain_text("Not saved: “Confirm”")
    tab.get_by_role("button", name="Open it").click()
    on(1)
    slow = Delay(tab, "review")
    keys.press("c")
    slow.end(answer_lost)
    expect(said).to_contain_text("cannot reach tiefinder")
    keys.press("c")
    on(2)
    assert stored(1) == ("confirmed", "ask the clerk")

    # A run of keys gives one verdict.
    slow = Delay(tab, "review")
    keys.type("rrrrrr")
    slow.end()
    on(3)
    expect(said).to_contain_text("not used")
    assert [stored(2), stored(3)] == [("rejected", ""), None]

    # A verdict from elsewhere is shown and asked about, and its note is kept.
    api.review("confirm", leads[3], note="seen together")
    keys.type("nnot sure\nu")
    expect(said).to_contain_text("changed elsewhere")
    expect(said).to_contain_text("seen together")
    assert stored(3) == ("confirmed", "seen together")
    on(3)
    keys.press("y")
    expect(said).to_contain_text("Unsure Reviewed")
    assert stored(3) == ("unsure", "seen together / not sure")

    # Moves and typing wait for a page, and a select box passes the keys on.
    kind, slow = tab.get_by_label("Kind"), Delay(tab, "queue")
    kind.select_option(leads[0]["kind"])
    kind.focus()
    keys.type("jnearly\n")
    slow.end()
    leads = api("queue", kind=leads[0]["kind"])["leads"]
    on(1)
    kind.focus()
    keys.press("c")
    on(2)
    assert stored(1) == ("confirmed", "early")
    expect(kind).to_have_value(leads[0]["kind"])
