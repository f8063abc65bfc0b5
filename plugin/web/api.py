"""What the page asks for: each route parses its request and calls one function."""

from typing import Annotated, Any, Literal, TypeVar

import msgspec
from flask import Blueprint, Response, request
from msgspec import UNSET, Meta, Struct

from tiefinder.graph.results.history import About
from tiefinder.jobs.desk import chart, entities, matches, notes, pairs, runs, ties
from tiefinder.jobs.desk.queue import Filters
from tiefinder.jobs.desk.saving import Seen
from tiefinder.jobs.desk.session import Session, standing
from tiefinder.jobs.drawing.building import build_chart
from tiefinder.jobs.drawing.saved import delete_chart, list_charts, open_chart
from tiefinder.owning.charts import Place

T = TypeVar("T")

LONGEST_NOTE = 20_000


class Paging(Struct):
    page: Annotated[int, Meta(ge=1)] = 1
    listing: str = ""


class Noted(Struct, kw_only=True):
    a: str
    b: str
    note: Annotated[str, Meta(max_length=LONGEST_NOTE)] = ""
    # The pair's note with no verdict, as the page last saw it stored.
    base: str = ""
    # Whether the page is trying again by itself.
    again: bool = False


class Note(Noted, kw_only=True):
    about: About


class Given(Noted, kw_only=True):
    seen: Seen = UNSET


class Review(Given):
    action: str
    kind: str = ""
    job: str = ""


class Decision(Given):
    action: Literal["same", "different", "undo"]


class MoreTies(Struct):
    key: str
    kind: str
    offset: Annotated[int, Meta(ge=0, lt=2**31)]


class Placed(Struct):
    places: list[Place]


class Around(Placed):
    key: str


class Neighbours(Around):
    kind: str
    offset: Annotated[int, Meta(ge=0)] = 0


class Saving(Placed):
    name: str
    revision: str | None = None


class Export(Placed):
    name: str
    lines: set[tuple[str, str, str]]
    format: Literal["svg", "gexf"]


class Named(Struct):
    name: str


class Muting(Struct):
    key: str
    muted: bool


def api(session: Session) -> Blueprint:
    routes, context = Blueprint("api", __name__, url_prefix="/api"), session.workspace.context

    def with_record(about: About, found: dict[str, Any]) -> dict[str, Any]:
        verdict = found["verdict"]
        keys = (verdict.a_key, verdict.b_key) if verdict and about == "identity" else _given("a", "b")
        return found | {"record": notes.pair_record(context(), about, *keys)}

    views = {
        "overview": session.overview,
        "watch": session.watch,
        "queue": lambda: session.queue(_parsed(Filters), **msgspec.structs.asdict(_parsed(Paging))),
        "matches": lambda: session.matches(_parsed(Filters), **msgspec.structs.asdict(_parsed(Paging))),
        "match": lambda: with_record("identity", session.match(*_given("a", "b"))),
        "pair": lambda: with_record("tie", pairs.describe_pair(context(), *_given("a", "b", "job"))),
        "terms": lambda: pairs.score_terms(context(), *_given("a", "b", "job")),
        "people": lambda: entities.search_entities(context(), *_given("search")),
        "person": lambda: session.person(*_given("key")),
        "ties": lambda: ties.more_ties(context(), **msgspec.structs.asdict(_parsed(MoreTies))),
        "runs": lambda: runs.describe_runs(context()),
        "changes": lambda: session.changes(*_given("job")),
        "audit": lambda: runs.audit_findings(context()),
        "standing": lambda: standing(context()),
        "line": lambda: chart.describe_line(context(), *_given("a", "b", "basis", "job")),
        "chains": lambda: chart.find_chains(context(), *_given("a", "b", "start", "end")),
        "charts": lambda: list_charts(context()),
        "saved-chart": lambda: open_chart(context(), *_given("name")),
    }
    # These change something, or are given a whole chart, which is too long for an address.
    posts = {
        "chart": lambda: build_chart(context(), **_posted(Placed)),
        "kinds": lambda: chart.kinds_to_add(context(), **_posted(Around)),
        "neighbours": lambda: chart.neighbours_to_add(context(), **_posted(Neighbours)),
        "export-chart": lambda: chart.export(context(), **_posted(Export)),
        "save-chart": lambda: chart.save(context(), **_posted(Saving)),
        "delete-chart": lambda: delete_chart(context(), **_posted(Named)),
        "mute": lambda: chart.set_muted(context(), **_posted(Muting)),
        "review": lambda: session.save(notes.taking_note, "tie", pairs.judge, **_posted(Review)),
        "decide": lambda: session.save(
            notes.taking_note, "identity", matches.judge_match, **_posted(Decision)
        ),
        "note": lambda: session.save(notes.save_note, **_posted(Note)),
    }
    for name, view in (views | posts).items():
        methods = ["POST" if name in posts else "GET"]
        routes.add_url_rule(f"/{name}", name, lambda view=view: as_json(view()), methods=methods)
    return routes


def as_json(document: Any, status: int = 200) -> Response:
    return Response(msgspec.json.encode(document, enc_hook=_as_builtin), status, mimetype="application/json")


def _given(*names: str) -> list[str]:
    return [request.args[name] for name in names]


def _posted(shape: type[Struct]) -> dict[str, Any]:
    return msgspec.structs.asdict(msgspec.json.decode(request.get_data(), type=shape))


def _parsed(shape: type[T]) -> T:
    return msgspec.convert(request.args.to_dict(), shape, strict=False)


def _as_builtin(value: Any) -> Any:
    if hasattr(value, "columns"):
        return value.astype(object).where(value.notna(), None).to_dict("records")
    return value.item() if hasattr(value, "item") else str(value)
