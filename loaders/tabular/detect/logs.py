"""Recognises logs of calls, mail, payments and arrests by the words in records/words.toml.

No two of their makers name the columns alike, so they are known by words and not by whole headers.
"""

import pyarrow.compute as pc
from msgspec.structs import replace

from tiefinder.loaders.lexicon import is_among, mentions, squeezed, words
from tiefinder.loaders.options import ReadOptions
from tiefinder.loaders.records.words import WORDS, says, sort_of
from tiefinder.loaders.tabular.detect.key_columns import (
    CLOCK,
    DATE,
    has_distinct_keys,
    name_parts,
    named_ends,
)
from tiefinder.loaders.tabular.detect.one_phone import OWN_NUMBER, add_own_number, other_party
from tiefinder.loaders.tabular.detect.tie_roles import plan_ties
from tiefinder.loaders.tabular.grid import SAMPLE_ROWS, Sheet, all_match, filled
from tiefinder.loaders.tabular.plan import SheetPlan
from tiefinder.loaders.tabular.words import is_id_name, is_person_name
from tiefinder.loaders.vocabulary import EVENT, LINKED_TO, NAMED_IN, PAID, PERSON

CALLS, MAIL, PAYMENTS, INCIDENTS = "call_log", "mail_log", "payment_log", "incident_log"
# A placeholder, which the load counts and leaves out.
BLANK = "(blank)"


def plan_log(sheet: Sheet, plan: SheetPlan, options: ReadOptions) -> bool:
    """Make the plan that of a log, if the sheet is one."""
    if not sheet.header or options.to_type not in (None, PERSON):
        return False
    for log in (INCIDENTS, PAYMENTS, MAIL, CALLS):
        ones, others = _columns(sheet, log, "from"), _columns(sheet, log, "to")
        parts = _name_in_parts(sheet) if log == INCIDENTS and not ones else []
        ones = ones or parts[:1]
        if not (ones and others) or ones[0] == others[0] or not _is_log(sheet, log, ones[0], others[0]):
            continue
        one, other = (log in (PAYMENTS, CALLS) and named_ends(sheet)) or (ones[0], others[0])
        if options.from_column not in (None, one) or options.to_column not in (None, other):
            return False
        plan.shape = "ties"
        ends = replace(options, from_column=one, to_column=other)
        plan_ties(sheet, plan, ends, EVENT if log == INCIDENTS else PERSON)
        # Where another table says that an end is a company, paying or calling it is no membership.
        plan.relation = {INCIDENTS: None, PAYMENTS: PAID}.get(log, LINKED_TO)
        _find_time(sheet, plan)
        if parts:
            plan.roles.update(dict.fromkeys(parts[1:], "from_key"))
        elif log in (INCIDENTS, PAYMENTS):
            _find_names(sheet, plan, "from", ones)
        if log == PAYMENTS:
            _find_names(sheet, plan, "to", others)
        _mark_blanks(sheet, one, other)
        return True
    return _plan_one_phone(sheet, plan, options)


def _plan_one_phone(sheet: Sheet, plan: SheetPlan, options: ReadOptions) -> bool:
    other = None if options.from_column not in (None, OWN_NUMBER) or named_ends(sheet) else other_party(sheet)
    if not other or options.to_column not in (None, other):
        return False
    own = add_own_number(sheet, other)
    plan_ties(sheet, plan, replace(options, from_column=own, to_column=other), PERSON)
    plan.relation = LINKED_TO
    if sheet.in_workbook and not sheet.named_as_file and not options.tie:
        plan.tie = sort_of(sheet.name, "calls") or plan.tie
    _find_time(sheet, plan)
    _mark_blanks(sheet, other)
    return True


def _columns(sheet: Sheet, log: str, end: str) -> list[str]:
    """Those that may hold this end, the likeliest first."""
    own, fillers = WORDS[log][end], WORDS[log]["fillers"]

    def rank(name: str) -> tuple[bool, float, int] | None:
        said = [word for word in words(name) if not word.isdigit()]
        beside = [fillers.index(word) for word in said if word in fillers and (word not in own or said[1:])]
        heads = [own.index(word) for word in said if word in own]
        if not heads or not all(word in own or word in fillers for word in said) or said in (["a"], ["b"]):
            return None
        if log != INCIDENTS:
            # `Beneficiary account` is not the account of a statement.
            return min(heads) == len(own) - 1, min(beside, default=0.5), min(heads)
        # A column called `Offence` says what was done, and not in which incident.
        return not beside or said[-1] == "name", min(heads), min(beside, default=0)

    ranks = {name: found for name in sheet.names if (found := rank(name))}
    if log == PAYMENTS and end == "from":
        theirs = _columns(sheet, log, "to")
        ranks = {name: found for name, found in ranks.items() if name not in theirs}
    plain = [
        name
        for name in sheet.names
        if squeezed(name) in WORDS["columns"]["money_out"] + WORDS["columns"]["money_in"]
    ]
    return [name for name in sorted(ranks, key=ranks.__getitem__) if name not in plain]


def _name_in_parts(sheet: Sheet) -> list[str]:
    """The columns of a name, where nothing else keys the people and their roles differ."""
    roles = (name for name in sheet.names if is_among(name, WORDS["columns"]["role"]))
    parts = {sort_of(cell, "roles") for name in roles for cell in set(sheet.sample(name))} - {"", NAMED_IN}
    return name_parts(sheet) if len(parts) > 1 and not any(map(is_id_name, sheet.names)) else []


def _is_log(sheet: Sheet, log: str, one: str, other: str) -> bool:
    if any(all_match(sheet.column(name)[:SAMPLE_ROWS], DATE) for name in (one, other)):
        return False
    if log == INCIDENTS:
        return _lists_incidents(sheet, one, other)
    # A table of people may have their phones, addresses and accounts.
    of_people = name_parts(sheet) or any(map(is_person_name, sheet.names))
    if of_people and has_distinct_keys(sheet) and not named_ends(sheet):
        return False
    signs, cells = set(WORDS[log]["signs"]), sheet.sample(one)
    if log == MAIL and not any("@" in cell for cell in (*cells, *sheet.sample(other))):
        has_subject = any(is_among(name, WORDS["columns"]["subject"]) for name in sheet.names)
        return has_subject and named_ends(sheet) == (one, other)
    if (
        log == CALLS
        and "number" not in words(one)
        and not any(cell[0] in "+0" and cell[7:] for cell in cells)
    ):
        # Any list of ties may have a duration.
        signs.remove("duration")
    return any(mentions(name, signs) for name in sheet.names)


def _lists_incidents(sheet: Sheet, person: str, incident: str) -> bool:
    # All who are held for burglary were not in one burglary.
    is_numbered = any(character.isdigit() for cell in sheet.sample(incident) for character in cell)
    if is_among(incident, WORDS[INCIDENTS]["charges"]) or (is_among(incident, ["crime"]) and not is_numbered):
        return False
    if (ends := named_ends(sheet)) and not says(ends, "victim"):
        # `Suspect 1` and `Suspect 2` alone, and both filled, are a list of ties.
        are_more = len(_columns(sheet, INCIDENTS, "from")) > 2 or sheet.column(ends[1]).null_count
        if person not in ends or not are_more:
            return False
    roles = (name for name in sheet.names if is_among(name, WORDS["columns"]["role"]))
    parts = {sort_of(cell, "roles") for name in roles for cell in set(sheet.sample(name))}
    # A list of suspects, each with their case and details, stays a table of people.
    is_log = len(sheet.names) == 2 or not has_distinct_keys(sheet) or mentions(sheet.name, ["arrest"])
    return bool(
        parts - {"", NAMED_IN}
        or mentions(person, WORDS[INCIDENTS]["signs"])
        or (is_log and mentions(sheet.name, WORDS[INCIDENTS]["titles"]))
    )


def _find_time(sheet: Sheet, plan: SheetPlan) -> None:
    """Under such headings as `Call date` and `Start time`."""

    def holding(listed: str, pattern: str) -> list[str]:
        return [
            name
            for name in (*plan.columns("attribute"), *(() if plan.columns("end") else plan.columns("start")))
            if mentions(name, WORDS["log"][listed])
            and not mentions(name, WORDS["log"]["not_time"])
            and all_match(sheet.column(name)[:SAMPLE_ROWS], pattern)
        ][:1]

    dates = [name for name in plan.columns("time") if not all_match(sheet.column(name)[:SAMPLE_ROWS], CLOCK)]
    dates = dates or holding("time", DATE) or holding("clock", DATE)
    plan.roles.update(dict.fromkeys(dates, "time"))
    if len(dates) == 1 and not any(":" in cell for cell in sheet.sample(dates[0])):
        # An extraction's `Time` repeats its `Date`, with the clock.
        for whole in holding("clock", r"[-/.\d]{8,10}[T ]\d\d?:\d\d.*"):
            plan.roles.update({dates[0]: "attribute", whole: "time"})
            dates = [whole]
    if (
        dates
        and len(plan.columns("time")) == 1
        and not all_match(sheet.column(dates[0])[:SAMPLE_ROWS], r".*:.*|\d+")
    ):
        plan.roles.update(dict.fromkeys(holding("clock", CLOCK), "time"))


def _find_names(sheet: Sheet, plan: SheetPlan, end: str, columns: list[str]) -> None:
    (key,) = plan.columns(end)
    rest = [name for name in columns if plan.roles[name] == "attribute"]
    if words(key)[-1].isdigit():
        # `Suspect 1`, `Suspect 2`.
        plan.roles.update({name: end for name in rest if words(name)[:-1] == words(key)[:-1]})
    elif "name" not in words(key):
        named = [name for name in rest if "name" in words(name)][:1] or (
            name_parts(sheet) if plan.to_type == EVENT else []
        )
        plan.roles.update(dict.fromkeys(named, f"{end}_name"))


def _mark_blanks(sheet: Sheet, *names: str) -> None:
    """A withheld number, or a message sent only in copy, leaves an end blank."""
    for name in names:
        # A row that stops there is left for the reader to refuse, as the end of a file that was cut off.
        later = sheet.columns[sheet.names.index(name) :]
        if 0 < sheet.column(name).null_count < len(sheet.rows) and any(
            filled(column[-1:])[0] for column in later
        ):
            sheet.put(name, pc.fill_null(sheet.column(name), BLANK))
