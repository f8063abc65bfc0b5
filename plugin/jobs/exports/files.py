"""Writing leads or matches to a file, in the format that its suffix names."""

from pathlib import Path
from typing import Any

import pandas as pd

from tiefinder.errors import InputError
from tiefinder.files import replacing
from tiefinder.graph.schema.layout import POSSIBLY_SAME
from tiefinder.jobs.context import Context
from tiefinder.jobs.leads.leads import KEY_COLUMNS
from tiefinder.jobs.outputs import check_file
from tiefinder.jobs.spreadsheets import write_csv
from tiefinder.owning.ledger import EXPORT

TABLE_SUFFIXES = (".csv", ".xlsx", ".json")
SUFFIXES = (*TABLE_SUFFIXES, ".graphml", ".gexf")
REPORT_SUFFIXES = (".html", ".htm")


def check_output(context: Context, path: Path, suffixes: tuple[str, ...] = SUFFIXES) -> None:
    if path.suffix.lower() not in suffixes:
        advice = ". For a PDF, print the HTML report from a browser" if path.suffix.lower() == ".pdf" else ""
        raise InputError(f"{path}: the name must end in {', '.join(suffixes[:-1])} or {suffixes[-1]}{advice}")
    check_file(context, path)


def write_leads(context: Context, leads: pd.DataFrame, path: Path) -> None:
    check_output(context, path)
    leads = with_basis(context, leads)
    table, suffix = leads.drop(columns=KEY_COLUMNS, errors="ignore"), path.suffix.lower()
    if "ties" in table:
        if suffix in (".graphml", ".gexf"):
            raise InputError(f"{path}: a graph holds every pair, so leave out --fold.")
        table["ties"] = [ties and _written(ties, suffix) for ties in table["ties"]]
    _write(context, table, leads, path, "Leads")


def with_basis(context: Context, leads: pd.DataFrame) -> pd.DataFrame:
    """A row that is passed on alone must still say whether it is predicted or confirmed."""
    confirmed = {pair for pair, each in context.verdicts().items() if each.verdict == "confirmed"}
    pairs = map(frozenset, zip(leads["a_key"].tolist(), leads["b_key"].tolist(), strict=True))
    verdicts = leads["verdict"].tolist() if "verdict" in leads else [None] * len(leads)
    return leads.assign(
        basis=[
            "confirmed" if pair in confirmed or verdict == "confirmed" else "predicted"
            for pair, verdict in zip(pairs, verdicts, strict=True)
        ]
    )


def write_matches(context: Context, matches: pd.DataFrame, path: Path) -> None:
    # An entry of a screened list may have no candidate.
    matches = matches.assign(basis=matches["b_name"].notna().map({True: "possibly the same", False: None}))
    table = matches.drop(columns=KEY_COLUMNS, errors="ignore")
    if path.suffix.lower() != ".json":
        lists = ("agreements", "conflicts", "a_sources", "b_sources")
        table = table.assign(**{name: ["; ".join(cell) for cell in table[name]] for name in lists})
    edges = matches.assign(kind=POSSIBLY_SAME, job="match", rank=range(1, len(matches) + 1))
    _write(context, table, edges, path, "Matches")


def _write(context: Context, table: pd.DataFrame, leads: pd.DataFrame, path: Path, title: str) -> None:
    """The `table`, or the `leads` as a graph."""
    suffix = path.suffix.lower()
    with replacing(path) as draft:
        if suffix == ".csv":
            write_csv(table, draft)
        elif suffix == ".xlsx":
            from tiefinder.jobs.exports.xlsx import write_xlsx

            write_xlsx(table, draft, title)
        elif suffix == ".json":
            table.to_json(draft, orient="records", date_format="iso", force_ascii=False, double_precision=15)
        else:
            from tiefinder.jobs.exports.graph_files import write_graph

            write_graph(context, leads, draft, suffix)
    context.home.record([path], EXPORT)


def _written(ties: list[dict[str, Any]], suffix: str) -> object:
    if suffix == ".json":
        return [{name: value for name, value in tie.items() if name != "key"} for tie in ties]
    return "; ".join(tie["name"] for tie in ties)
