"""Every request of the desk, over HTTP, to a `serve` that has just started. Each turn has another lead."""

import json
import subprocess
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPConnection
from typing import Any
from urllib.parse import urlencode

import numpy as np
from harness import COMMAND, Plan, command, fresh_workspace, spread
from inputs import heavy_tailed, invented_names, write_named

from tiefinder import Workspace

TURNS = 20


class Desk:
    def __init__(self, port: int, token: str) -> None:
        self._connection = HTTPConnection("127.0.0.1", port)
        self._headers = {"Authorization": f"Bearer {token}"}
        self.times: dict[str, list[float]] = defaultdict(list)

    def get(self, label: str, /, **given: Any) -> Any:
        return self._ask(label, "GET", f"?{urlencode(given)}", None)

    def post(self, label: str, /, **given: Any) -> Any:
        return self._ask(label, "POST", "", json.dumps(given))

    def _ask(self, label: str, method: str, query: str, body: str | None) -> Any:
        """The label is the request's name, and after a comma what is special about it."""
        start = time.perf_counter()
        self._connection.request(method, f"/api/{label.split(',')[0]}{query}", body, self._headers)
        response = self._connection.getresponse()
        text = response.read()
        self.times[label].append(time.perf_counter() - start)
        if response.status != 200:
            raise RuntimeError(f"{label} failed: {text!r}")
        return json.loads(text)


def run(plan: Plan) -> None:
    people = plan.sized(1_000_000)
    pairs, names = heavy_tailed(people, 5 * people), invented_names(people)
    with fresh_workspace(plan, start=False) as workspace:
        command(workspace, "loaders", "ingest", *write_named(plan.scratch, pairs, names))
        for arguments in (["match"], ["score", "--seed", 1], ["score"]):
            command(workspace, *arguments)
        time_requests(workspace, f"{people:,} people", TURNS)


def time_requests(workspace: Workspace, where: str, turns: int) -> None:
    with _serving(workspace) as desk:
        for turn in range(turns):
            _work(desk, turn)
        desk.get("audit")  # it reads the whole graph, so once will do
    for label, times in desk.times.items():
        late = np.quantile(times, 0.95, method="inverted_cdf")
        row = [
            f"desk: {label}, {where}",
            spread(times, " s"),
            f"first: {times[0]:.2f} s",
            f"95%: {late:.2f} s",
        ]
        print(f"| {' | '.join(row)} |", flush=True)


@contextmanager
def _serving(workspace: Workspace) -> Iterator[Desk]:
    arguments = [*COMMAND, "serve", "--json", "--no-open", "--workspace", str(workspace.home.folder)]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            text = ""
            while not text.rstrip().endswith("}") and (line := server.stdout.readline()):
                text += line
            page = json.loads(text)
            yield Desk(page["port"], page["token"])
        finally:
            server.terminate()


def _work(desk: Desk, turn: int) -> None:
    """What an analyst does with one lead, one chart and one match."""
    for request in ("overview", "watch", "standing", "runs", "charts"):
        desk.get(request)
    queue = desk.get("queue")
    later = desk.get("queue, a later page", page=2 + 7 * turn, listing=queue["listing"])
    lead = later["leads"][turn % len(later["leads"])]
    a, b, job = lead["a_key"], lead["b_key"], lead["job"]
    desk.get("queue, searched", search=lead["a_name"])
    desk.get("queue, judged", verdict="all")
    desk.get("pair", a=a, b=b, job=job)
    desk.get("terms", a=a, b=b, job=job)
    desk.get("people", search=lead["b_name"][:-2])
    for ties in desk.get("person", key=a)["ties"][:1]:
        desk.get("ties", key=a, kind=ties["listed_as"], offset=12)
    desk.get("chains", a=a, b=queue["leads"][turn % len(queue["leads"])]["b_key"], start="", end="")
    _chart(desk, a, b, f"Chart {turn}")
    desk.post("note", about="tie", a=a, b=b, note="To check")
    desk.post(
        "review", action="reject", a=a, b=b, job=job, kind=lead["kind"], note="To check", base="To check"
    )
    desk.post("mute", key=b, muted=True)
    desk.post("mute, undone", key=b, muted=False)
    for match in desk.get("matches")["matches"][:1]:
        pair = {"a": match["a_key"], "b": match["b_key"]}
        desk.get("match", **pair)
        action = "same" if turn % 2 else "different"
        desk.post(f"decide, {action}", action=action, **pair)
    desk.get("changes, after a verdict", job=job)
    desk.get("changes, again", job=job)


def _chart(desk: Desk, a: str, b: str, name: str) -> None:
    places = [{"key": a, "x": 0, "y": 0}, {"key": b, "x": 50, "y": 0}]
    for kind in desk.post("kinds", places=places, key=a)[:1]:
        nodes = desk.post("neighbours", places=places, key=a, kind=kind["kind"])["nodes"]
        places += [{"key": each["key"], "x": 50 * at, "y": 50} for at, each in enumerate(nodes)]
    lines = desk.post("chart", places=places)["lines"]
    for line in lines[:1]:
        desk.get("line", a=line["a"], b=line["b"], basis=line["basis"], job=line.get("job") or "")
    in_sight = [(each["a"], each["b"], each["basis"]) for each in lines]
    desk.post("export-chart", places=places, name=name, lines=in_sight, format="svg")
    desk.post("save-chart", places=places, name=name)
    desk.get("saved-chart", name=name)
    desk.post("delete-chart", name=name)
