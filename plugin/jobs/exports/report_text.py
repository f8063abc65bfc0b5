"""The report's templates, and text made fit for a reader who has never seen the tool."""

import re
from datetime import datetime
from typing import Any

import jinja2
from markupsafe import Markup, escape

from tiefinder.graph.browse.fact_words import listed, plain
from tiefinder.jobs.drawing.lettering import undirected
from tiefinder.jobs.drawing.lines import kind_words
from tiefinder.jobs.leads.track_record import is_forecast

_RIGHT_TO_LEFT = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
_RUN = re.compile(f"[{_RIGHT_TO_LEFT}]+(?:[ \u200c\u200d-]+[{_RIGHT_TO_LEFT}]+)*")


def render_report(**values: Any) -> str:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("tiefinder.jobs"),
        autoescape=True,
        trim_blocks=True,
    )
    templates.filters |= {
        "prose": _prose,
        "commandless": commandless,
        "plain": plain,
        "kind": kind_words,
        "listed": lambda names, total=0: listed(list(names), total),
        "counted": _counted,
        "day": _day,
        "score": _score,
    }
    templates.tests["forecast"] = lambda page: is_forecast(page.lead)
    return undirected(templates.get_template("report.html").render(**values))


def commandless(text: str) -> str:
    """Without the sentences that send an analyst to a command."""
    return " ".join(each for each in re.split(r"(?<=\.) ", text) if "`tiefinder" not in each)


def _prose(text: str) -> Markup:
    """A name that is written from right to left must not draw its neighbours into its own order."""
    return Markup(_RUN.sub(r"<bdi>\g<0></bdi>", str(escape(text))))


def _counted(count: int, one: str, several: str = "") -> str:
    return f"{count:,} {one if count == 1 else several or one + 's'}"


def _day(moment: datetime | str) -> str:
    day = datetime.fromisoformat(moment) if isinstance(moment, str) else moment
    return f"{day.day} {day:%B %Y}"


def _score(score: float) -> str:
    """Rounding must not make a lead look certain, or impossible."""
    return "over 0.99" if score >= 0.995 else "under 0.01" if score < 0.005 else f"{score:.2f}"
