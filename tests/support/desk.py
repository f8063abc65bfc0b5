"""Asking the analyst's page for data, as its script does, and waiting for it in a browser."""

import requests
from playwright.sync_api import expect


class Api:
    def __init__(self, desk):
        self.root = f"http://127.0.0.1:{desk.port}"
        self.session = requests.Session()
        self.session.trust_env = False
        self.session.headers["Authorization"] = f"Bearer {desk.token}"

    def __call__(self, route, status=200, **parameters):
        return _answer(self.session.get(f"{self.root}/api/{route}", params=parameters), status)

    def about(self, route, lead, status=200):
        return self(route, status, a=lead["a_key"], b=lead["b_key"], job=lead["job"])

    def review(self, action, lead, status=200, note=""):
        body = {"action": action, "a": lead["a_key"], "b": lead["b_key"], "kind": lead["kind"], "note": note}
        return _answer(self.session.post(f"{self.root}/api/review", json=body), status)


def settled(tab):
    expect(tab.locator("[aria-busy]")).to_have_count(0)


def seen(tab):
    """Until the pair has been on screen long enough for a verdict."""
    expect(tab.locator("[data-action=unsure]")).to_have_attribute("aria-disabled", "false")


def overflowing(tab):
    boxes = "html, .scroll, .card, #verdict, .top"
    return tab.eval_on_selector_all(boxes, "all => all.filter(e => e.scrollWidth > e.clientWidth + 1).length")


def _answer(response, status):
    assert response.status_code == status, response.text
    return response.json()
