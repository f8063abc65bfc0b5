"""Charts that are kept by name. Nothing is written to the graph, so a read-only one will do."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime

import msgspec
from msgspec.structs import replace

from tiefinder.errors import InputError
from tiefinder.graph.browse.among import typed_entities
from tiefinder.jobs.context import Context
from tiefinder.jobs.drawing.building import at_home, build_chart
from tiefinder.jobs.drawing.chart import Chart
from tiefinder.jobs.drawing.neighbours import described
from tiefinder.owning.charts import ChartFile, ChartFiles, Place

FARTHEST = 1e7


class SavedChart(msgspec.Struct, frozen=True):
    name: str
    # How many people and things.
    entities: int
    saved: datetime
    revision: str


def list_charts(context: Context) -> list[SavedChart]:
    """The latest first."""
    return list(map(_summary, ChartFiles(context.home.folder).all()))


def open_chart(context: Context, name: str) -> Chart:
    saved = ChartFiles(context.home.folder).named(name)
    return replace(build_chart(context, saved.places), name=saved.name, revision=saved.revision)


def save_chart(
    context: Context, name: str, places: Iterable[Place], revision: str | None = None
) -> SavedChart:
    """To replace a chart, give the `revision` that it was opened or last saved with. Else: ChartChangedError.

    One who has left the graph keeps their place if their key is given again, and so is back after a reload.
    """
    aliases = context.aliases()
    wanted = at_home(map(_checked, places), aliases)

    def with_earlier(earlier: list[Place]) -> list[Place]:
        """A record that was on the chart before a merge stays on it, so that an undo shows it again."""
        known = typed_entities(context.store, context.layout, {each.key for each in wanted})
        behind: dict[tuple[str, str | None], list[Place]] = defaultdict(list)
        for each in earlier:
            behind[aliases.get(each.key, each.key), each.fold].append(each)
        found = []
        for new in wanted:
            olds = sorted(behind[new.key, new.fold], key=lambda each: each.key != new.key)
            if olds and (olds[0].key != new.key or new.key not in known):
                found.append(replace(new, key=olds[0].key, name=olds[0].name))
            # A key that is neither in the graph nor on the chart may be of someone who was erased meanwhile.
            elif new.key in known:
                found.append(replace(new, name="" if new.fold else known[new.key].name))
            found += [replace(each, subject=each.subject and new.subject) for each in olds[1:]]
        return found

    return _summary(ChartFiles(context.home.folder).save(name, revision, with_earlier))


def delete_chart(context: Context, name: str, revision: str | None = None) -> None:
    """With a `revision`, only if it has not changed since."""
    ChartFiles(context.home.folder).delete(name, revision)


def _checked(place: Place) -> Place:
    if place.fold is not None:
        described(place.fold)
    if not all(each is None or abs(each) <= FARTHEST for each in (place.x, place.y)):
        raise InputError(f"A position on a chart must be a number from {-FARTHEST:,.0f} to {FARTHEST:,.0f}.")
    return place


def _summary(chart: ChartFile) -> SavedChart:
    return SavedChart(chart.name, sum(not each.fold for each in chart.places), chart.saved, chart.revision)
