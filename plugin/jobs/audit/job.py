"""`audit`: what in the data would mislead the model. It only reads, and takes no lock."""

from pathlib import Path
from typing import NamedTuple

import pandas as pd

from tiefinder.errors import InputError
from tiefinder.graph.browse.audit import read_outline
from tiefinder.graph.schema.catalogue import read_catalogue
from tiefinder.jobs.audit import records
from tiefinder.jobs.audit.draft import alias_destination, draft_aliases
from tiefinder.jobs.audit.duplicates import Duplicate, common_names, likely_duplicates
from tiefinder.jobs.audit.findings import Finding
from tiefinder.jobs.audit.hubs import hubs_to_mute
from tiefinder.jobs.audit.structure import misleading_groups, people_without_ties, ties_between_people
from tiefinder.jobs.context import Context
from tiefinder.jobs.network.mismatches import check_names


class _Audit(NamedTuple):
    findings: pd.DataFrame
    duplicates: list[Duplicate]
    keys: list[str]


def audit(context: Context) -> pd.DataFrame:
    """One row a finding: `check`, `subject` and `detail`. `attrs["people"]` is how many were checked."""
    return _run_checks(context).findings


def audit_and_draft(context: Context, aliases: Path | None) -> pd.DataFrame:
    """Also draft an alias table. `attrs["aliases"]` is its path, or None if there is nothing to merge."""
    if aliases and not context.layout.own:
        raise InputError("tiefinder merges nobody in a graph of your own, so it drafts no --aliases table.")
    if aliases:
        alias_destination(context, aliases)
    findings, duplicates, keys = _run_checks(context)
    drafted = draft_aliases(context, duplicates, keys, aliases) if duplicates and context.layout.own else None
    findings.attrs["aliases"] = drafted and str(drafted)
    return findings


def _run_checks(context: Context) -> _Audit:
    catalogue = read_catalogue(context.store)
    check_names(context, catalogue)
    outline = read_outline(context.store, context.layout, catalogue, context.settings.ties)
    people, ties = outline.people, ties_between_people(context, outline)
    duplicates = likely_duplicates(context, people, ties)
    rows = [
        *records.unfinished_loads(context),
        *records.faulty_keys(context, people),
        *(each.finding for each in duplicates),
        *common_names(people),
        *records.inconsistent_types(context, outline),
        *records.untyped(context),
        *records.undeclared(context),
        *records.self_ties(context),
        *misleading_groups(context, outline, ties),
        *hubs_to_mute(context, catalogue),
        *people_without_ties(outline, ties),
    ]
    findings = pd.DataFrame(rows, columns=list(Finding._fields))
    findings.attrs["people"] = len(people.keys)
    return _Audit(findings, duplicates, people.keys)
