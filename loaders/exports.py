"""Recognises what tiefinder itself wrote, so that a prediction is never loaded as a fact.

No mark survives a spreadsheet or Gephi, and older exports have none. So it goes by what the columns hold.
"""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from tiefinder.errors import InputError
from tiefinder.loaders.lexicon import squeezed

ROWS_SEEN, COLUMNS_SEEN = 200, 100
LEADS, EVALUATION = "leads, which are predictions and not facts", "results of an evaluation, not facts"
MATCHES = "records that may be one, which are proposals and not facts"
COPIES = "ties that it had loaded or derived, which would count twice"

# Phrases of the reasons, and a run's id. They tell whatever their column is called.
PHRASES = re.compile(
    r"have \d+ (ties|people) in common, including |^Both are tied to .*\.$|resemble those of .*, who is tied"
    r"|chain of \d+ (ties|memberships) joins them|cross all kinds of tie|he score reflects mainly"
    r"|already have a tie of another kind \(|similar place in the network as a whole|in the recorded data po"
    r"|, one of its members[.;]|which shares members with it|mong its members they are tied to"
    r"|tied to \d+ of its members, including|share \d+ attributes, including|^Both .* the same \d+ .*, includ"
    r"|othing found joins them|groups join them in \d+ steps|^20\d{6}-\d{6}-[0-9a-f]{4}$"
    r"|n the record's last |ne of them is taken as watched|chain of records joins them: "
)
# Leads as a command prints them, and the notes of an evaluation.
PRINTED = re.compile(
    r"These are statistical leads to check|\A +1  [01]\.\d\d  \w.*\n {12}[A-Z]"
    r"|(?P<notes>\APredicting .* every method learnt from)"
)
# Any two of these head a table of an evaluation.
FIGURES = {
    *("method", "auc", "averageprecision", "precision", "recall", "recallofresourceallocation", "foreseen"),
    *("expectedbychance", "tiestofind", "outofreach", "meanscore", "shareright"),
    *("shareoffirstinsecond", "shareofsecondinfirst"),
}
MOVES = {"oldscore", "newscore", "oldrank", "newrank"}
CHANGES = {"confirmed", "new", "gone", "risen", "fallen"}
# A graph file that declares none of these need not be parsed to find that it is no export.
GRAPH_HINT = re.compile(rb"(?i)\b(score|why|status)\b")
JSON_MEMBER = re.compile(r'"(\w+)"\s*:\s*("(?:[^"\\]|\\.|(?!))*+"|[\w.+-]+)')

# The filled cells of each column, by its squeezed name.
Columns = Mapping[str, Sequence[str]]


class ExportError(InputError):
    def __init__(self, origin: object, holds: str, pairs: Sequence[Sequence[str]] = ()) -> None:
        advice = {
            LEADS: "To record a lead that you have checked, use `tiefinder review confirm A B`",
            MATCHES: "To merge a pair that you have checked, use `tiefinder review same A B`",
        }.get(holds, "Load the original files instead")
        super().__init__(f"{origin}: is an export of tiefinder's. It holds {holds}. {advice}.")
        # The ids of the leads, where the export is no table.
        self.pairs = pairs


def in_cells(
    cells: Sequence[Sequence[str | None]], header: Sequence[str | None] | None, titles: int
) -> str | None:
    """What an export holds, or None. With no `header`, any of the first `titles` rows may be it."""
    if any(_has_phrases(column) for column in cells):
        return LEADS
    headers = [header] if header else list(zip(*cells, strict=True))[:titles]
    for below, names in enumerate(headers, 0 if header else 1):
        named = zip(names, cells, strict=False)
        if holds := _by_names({squeezed(name): list(filter(None, each[below:])) for name, each in named}):
            return holds
    return None


def in_records(records: Iterable[Iterable[tuple[str, Any]]], our_ends: bool = False) -> str | None:
    """The same for the attributes of a graph's edges, or the members of JSON objects."""
    columns: dict[str, list[str]] = {}
    for record in records:
        for name, value in record:
            if len(column := columns.setdefault(name, [])) < ROWS_SEEN:
                column.append(str(value))
    if any(len(column) > 2 and _has_phrases(column) for column in columns.values()):
        return LEADS
    return _by_names({squeezed(name): column for name, column in columns.items()}, our_ends)


def refuse_text(origin: object, head: str) -> None:
    """What a command printed, and JSON. `head` is the start of the file."""
    if printed := PRINTED.search(head):
        raise ExportError(origin, EVALUATION if printed["notes"] else LEADS)
    if head.lstrip().startswith(("[", "{")):
        members = [(name, value.strip('"')) for name, value in JSON_MEMBER.findall(head) if value != "null"]
        if holds := in_records([members]):
            raise ExportError(origin, holds)


def json_pairs(text: str) -> list[tuple[str, str]]:
    """The two ends of each lead in a JSON export."""
    found: list[tuple[str, str]] = []

    def note(lead: dict[str, Any]) -> None:
        ends = ((lead.get(f"a_{part}"), lead.get(f"b_{part}")) for part in ("id", "key", "name"))
        found.extend([(str(a), str(b)) for a, b in ends if a is not None and b is not None][:1])

    with suppress(ValueError, RecursionError):
        json.loads(text, object_hook=note)
        return found
    return []


def _has_phrases(cells: Sequence[str | None]) -> bool:
    """In a good part of the rows: one reason, quoted in a remark on a tie, makes no export."""
    return sum(bool(cell and PHRASES.search(cell[:1000])) for cell in cells) > len(cells) / 4


def _by_names(columns: Columns, our_ends: bool = False) -> str | None:
    names = set(columns)
    if len(names & FIGURES) > 1 or ("foreseen" in names and names & {"score", "rank"}):
        return EVALUATION
    ends = our_ends + sum({f"a{part}", f"b{part}"} <= names for part in ("id", "name", "key"))
    if ends and {"agreements", "conflicts"} <= names:
        return MATCHES
    statuses = set(columns.get("status", ()))
    if "predicted" in statuses and (ends or statuses <= {"predicted", "recorded"} or "score" in names):
        return LEADS
    if _are_leads(columns, ends):
        return LEADS
    return COPIES if statuses == {"recorded"} and (ends or "sources" in names) else None


def _are_leads(columns: Columns, ends: int) -> bool:
    """`ends` counts the pairs of columns that are named as ours are. A score or a rank alone is anyone's."""
    scores, ranks = (_numbers(columns.get(name, ())) for name in ("score", "rank"))
    chances = any(0 < score < 1 for score in scores) and all(0 <= score <= 1 for score in scores)
    unrounded = chances and any(round(score, 3) != score for score in scores)
    in_order = [score for _, score in sorted(zip(ranks, scores, strict=False), key=lambda each: each[0])]
    ranked = chances and len(ranks) == len(scores) and in_order == sorted(in_order, reverse=True)
    reasoned = any(re.fullmatch(r"(They|Both) .*\.", cell) for cell in columns.get("why", ()))
    ours = reasoned or "sameperson" in columns or "any" in columns.get("job", ())
    changes = set(columns.get("change", ()))
    changed = bool(changes) and changes <= CHANGES
    moves = len(MOVES & set(columns))
    if not ends:
        return (chances and ours) or (ranked and unrounded and "kind" in columns) or (changed and moves > 0)
    numbered = len(set(ranks)) == len(ranks) > 2
    return ours or unrounded or ranked or numbered or changed or moves > 0 or (chances and ends > 1)


def _numbers(cells: Sequence[str]) -> list[float]:
    """As a spreadsheet of any country may have saved them. Other cells, such as a footnote, are passed by."""
    numbers = []
    for cell in cells:
        with suppress(ValueError):
            numbers.append(float(cell.replace(",", ".").rstrip("% ")) / (100 if cell.endswith("%") else 1))
    return numbers
