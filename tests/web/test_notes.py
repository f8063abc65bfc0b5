"""Notes with no verdict, and the history of a pair, on a user's own server that goes away."""

import socket
import threading
from contextlib import suppress
from dataclasses import replace
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from support.desk import seen
from support.faults import publish_made_up
from support.graphs import circles, settings, table
from support.neo4j import point_at

from tiefinder import Workspace
from tiefinder.web import serve


class Relay:
    """Passes a loopback port on to the test's server, unless it is cut."""

    def __init__(self, uri):
        self.target, self.is_cut, self.open = (urlsplit(uri).hostname, urlsplit(uri).port), False, []
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.uri = f"bolt://127.0.0.1:{self.listener.getsockname()[1]}"
        threading.Thread(target=self.accept, daemon=True).start()

    def accept(self):
        with suppress(OSError):
            while near := self.listener.accept()[0]:
                if self.is_cut:
                    near.close()
                    continue
                far = socket.create_connection(self.target)
                self.open += [near, far]
                for ends in ((near, far), (far, near)):
                    ends[0].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    threading.Thread(target=self.carry, args=ends, daemon=True).start()

    def carry(self, source, sink):
        with suppress(OSError):
            while data := source.recv(65536):
                sink.sendall(data)

    def cut(self, *more):
        self.is_cut = True
        for each in (*self.open, *more):
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
            each.close()


@pytest.fixture
def relay(server):
    relay = Relay(server.uri)
    yield relay
    relay.cut(relay.listener)


@pytest.fixture
def desk(workspace, server, relay, monkeypatch, pytestconfig, tmp_path):
    workspace.ingest(table(tmp_path, "ties.csv", circles(count=2)))
    publish_made_up(workspace, 5, seed=1)
    point_at(pytestconfig, monkeypatch, replace(server, uri=relay.uri))
    # A router would lead round the relay.
    monkeypatch.setenv("NEO4J_URI", relay.uri)
    monkeypatch.setattr("tiefinder.graph.client.store.RETRY_SECONDS", 0)
    with Workspace(tmp_path / "visitor") as visitor, serve(visitor) as running:
        yield running


def test_notes_outlast_tabs_and_an_absent_server(workspace, desk, relay, tab, browser):
    said, note, keys = tab.locator("#said"), tab.get_by_label("Note"), tab.keyboard
    other = browser.new_page()
    for page in (tab, other):
        page.route("**/api/terms*", lambda route: route.fulfill(status=503, json={"error": "Left out."}))
        page.goto(desk.url)
        seen(page)

    def history():
        return workspace.review_history()[["verdict", "note"]].values.tolist()

    # Two tabs write on one pair, and neither's words are lost. It is no verdict.
    other.keyboard.type("nno")
    expect(other.locator("#said")).to_contain_text("The note is saved")
    keys.type("nI know her\n")
    expect(note).to_have_value("no / I know her")
    other.reload()
    expect(other.get_by_label("Note")).to_have_value("no / I know her")
    expect(other.locator(".row", has_text="✎ Note")).to_have_count(1)
    other.close()
    assert history() == [["note", "no / I know her"]] and workspace.verdicts().empty

    # The server goes away and comes back. The page says so, and needs no key to try again.
    relay.cut()
    note.fill("ask the clerk")
    expect(said).to_contain_text("not saved yet")
    relay.is_cut = False
    expect(said).to_contain_text("The note is saved")
    assert history() == [["note", "ask the clerk"]]

    # A verdict takes the note along. A change to that is tried again too, and leaves a history.
    keys.type("\nc")
    expect(said).to_contain_text("Your last verdict")
    assert history() == []
    keys.press("k")
    expect(said).to_contain_text("Its score then was")
    relay.cut()
    note.fill("the clerk agrees")
    keys.press("Enter")
    expect(said).to_contain_text("Not saved")
    relay.is_cut = False
    tab.get_by_text("History of this pair (1)").click()
    expect(tab.locator("#history li")).to_contain_text("“ask the clerk” Replaced by")
    assert workspace.verdicts()["note"].tolist() == ["the clerk agrees"]


def test_a_graph_that_takes_no_notes_says_so_first(workspace, desk, tab, tmp_path):
    settings(
        Workspace(tmp_path / "visitor"),
        '[graph]\nlabel = "Person"\nkey = "_key"\nprediction_type = "PREDICTED"',
    )
    tab.on("dialog", lambda dialog: dialog.accept())
    tab.route("**/api/terms*", lambda route: route.fulfill(status=503, json={"error": "Left out."}))
    tab.goto(desk.url)
    expect(tab.locator("#said")).to_contain_text("Notes cannot be stored")
    tab.keyboard.type("nfor my eyes\n")
    expect(tab.locator("#said")).to_contain_text("in this tab only")
    tab.reload()
    expect(tab.get_by_label("Note")).to_have_value("for my eyes")
    assert workspace.review_history().empty
