"""`connect`: what is already known to join some subjects. It takes no lock and writes nothing."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path

from tiefinder.errors import InputError
from tiefinder.graph.browse.facts import Period
from tiefinder.graph.paths.reader import Reader
from tiefinder.jobs.connect import possible
from tiefinder.jobs.connect.chains import Route, told
from tiefinder.jobs.connect.one_subject import closest_to, ties_of
from tiefinder.jobs.connect.result import Connections, Party
from tiefinder.jobs.connect.search import joining_chains, telling_chains
from tiefinder.jobs.connect.subjects import doubles_of, find_subjects
from tiefinder.jobs.connect.vicinity import Vicinity
from tiefinder.jobs.context import Context
from tiefinder.jobs.leads.leads import KEY_COLUMNS, find_leads
from tiefinder.jobs.match.state import present_state, published_state
from tiefinder.jobs.score.freshness import out_of_date
from tiefinder.loaders.options import ReadOptions

MOST_CHAINS = 5
MOST_LEADS = 10
_LEAD_FIELDS = ["rank", "a_id", "a_name", "b_id", "b_name", "kind", "score", "why", "job", *KEY_COLUMNS[:2]]


def connect(
    context: Context,
    subjects: Sequence[str] = (),
    *,
    among: str | Path | Iterable[str] | None = None,
    from_date: str | None = None,
    to_date: str | None = None,
) -> Connections:
    """Subjects are ids, names or keys. Two subjects get chains, however they were given."""
    period = read_period(from_date, to_date)
    entities, not_found, ambiguous = find_subjects(context, subjects, among)
    nodes = [each.node for each in entities]
    reader = Reader(context.store, context.layout, context.settings.model, period, keep=nodes)
    vicinity = Vicinity(reader, nodes)
    vicinity.explore()
    vicinity.measure(nodes)
    matched = published_state(context)
    is_matched = matched is not None and matched.data == present_state(context).data
    found = Connections(
        subjects=[Party.of(each, vicinity.degree(each.node)) for each in entities],
        not_found=not_found,
        ambiguous=ambiguous,
        possibly_same=doubles_of(context, reader, entities, is_matched),
        from_date=period.start,
        to_date=period.end,
        muted=len(reader.muted - set(nodes)),
    )
    {1: _one, 2: _two}.get(len(nodes), _several)(context, vicinity, found)
    if any(step.basis == "lead" for chain in found.possible_chains for step in chain.steps):
        found.notes += out_of_date(context).values()
    if found.apart and not is_matched:
        found.notes.append("One person under two records breaks a chain. `tiefinder match` looks for those.")
    if among is not None or len(subjects) > 2:
        _outside(vicinity, found)
    found.notes += _left_out(reader, found)
    return found


def read_period(from_date: str | None, to_date: str | None) -> Period:
    """A day, month or year counts whole."""
    period = Period(_moment(from_date, "--from-date", False), _moment(to_date, "--to-date", True))
    if period.start and period.end and period.start > period.end:
        raise InputError(f"--from-date {from_date} is after --to-date {to_date}.")
    return period


def _moment(text: str | None, option: str, end: bool) -> datetime | None:
    if text is None:
        return None
    from tiefinder.loaders.times import parse_times

    parsed = parse_times([text], ReadOptions(), end=end, place=lambda _: option)
    if parsed.isna().all():
        raise InputError(f"{option}: {text!r} is not a date; write it like 2024-01-31")
    moment: datetime = parsed[0].to_pydatetime()
    return moment


def _one(context: Context, vicinity: Vicinity, found: Connections) -> None:
    (subject,) = found.subjects
    vicinity.sample(subject.node)
    found.ties, found.closest = ties_of(vicinity, subject), closest_to(vicinity, subject)
    if vicinity.reader.guesses([subject.node], most=1):
        leads = find_leads(context, person=subject.key, limit=MOST_LEADS)
        found.leads = leads[_LEAD_FIELDS].to_dict("records")
        found.notes += leads.attrs["out_of_date"]


def _two(context: Context, vicinity: Vicinity, found: Connections) -> None:
    paths = telling_chains(vicinity, MOST_CHAINS)
    routes = [Route(path, vicinity.cost(path)) for path in paths]
    _tell(vicinity, found, routes + possible.between_two(context, vicinity, paths))
    for chain in found.chains:
        chain.shortest = len(chain.ids) == min(map(len, paths))
    found.apart = [] if paths else [[each.id] for each in found.subjects]


def _several(context: Context, vicinity: Vicinity, found: Connections) -> None:
    paths, parts, found.exhaustive = joining_chains(vicinity)
    routes = [Route(path, vicinity.cost(path)) for path in paths]
    _tell(vicinity, found, routes + possible.between_parts(context, vicinity, parts))
    ids = {each.node: each.id for each in found.subjects}
    if len(parts) > 1:
        found.apart = [[ids[node] for node in part] for part in sorted(parts, key=len, reverse=True)]


def _outside(vicinity: Vicinity, found: Connections) -> None:
    # Only a list needs scipy.
    from tiefinder.jobs.connect.around_list import AroundList
    from tiefinder.jobs.connect.go_betweens import go_betweens
    from tiefinder.jobs.connect.next_people import next_people

    around = AroundList(vicinity, found.subjects)
    found.go_betweens, notes = go_betweens(around)
    found.next_people = next_people(around)
    found.notes += notes


def _tell(vicinity: Vicinity, found: Connections, routes: Sequence[Route]) -> None:
    for chain in told(vicinity, routes):
        is_recorded = all(step.basis == "recorded" for step in chain.steps)
        (found.chains if is_recorded else found.possible_chains).append(chain)


def _left_out(reader: Reader, found: Connections) -> list[str]:
    muted = [each for each in found.subjects if each.node in reader.muted]
    notes = [f"{each.name} is muted, and is shown only because it is a subject." for each in muted]
    if found.muted:
        notes.append(f"Muted, and so left out: {found.muted:,}. `tiefinder review list` names them.")
    if any(reader.period):
        notes.append(
            "Facts with no date are kept, and marked. Leads and matches are not limited to the period."
        )
    return notes
