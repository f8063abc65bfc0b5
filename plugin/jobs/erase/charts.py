"""Taking an erased person out of the saved charts."""

from collections.abc import Callable

from msgspec.structs import replace

from tiefinder.graph.browse.lookup import entities_by_key
from tiefinder.graph.erase.erase import Subject
from tiefinder.graph.erase.masking import Mask
from tiefinder.graph.stored.erasures import Erased
from tiefinder.jobs.context import Context
from tiefinder.owning.charts import ChartFile, ChartFiles, Place


def count_charts(context: Context, erased: Erased, subject: Subject | None) -> int:
    """How many would change."""
    cleaned = _cleaning(context, erased, subject)
    return sum(cleaned(each) != each for each in ChartFiles(context.home.folder).all())


def erase_from_charts(context: Context, erased: Erased, subject: Subject | None = None) -> None:
    """Once the graph is clean. With the `subject`, part of their name is found in a chart's name too."""
    files = ChartFiles(context.home.folder)
    files.rewrite(_cleaning(context, erased, subject))
    files.remove_unreadable()


def _cleaning(context: Context, erased: Erased, subject: Subject | None) -> Callable[[ChartFile], ChartFile]:
    mask, loosely = Mask([erased]), erased.mentions(loosely=True)
    in_names = subject.in_notes() if subject else erased.mentions()

    def masked(place: Place) -> Place | None:
        """Others are called what the graph now calls them. A company named after the person has a new key."""
        key = context.aliases().get(place.key, place.key)
        if entity := entities_by_key(context.store, context.layout, [key]).get(key):
            return replace(place, name=place.name and entity.name)
        if erased.has_name(place.name):
            return None
        return replace(place, key=mask.value(place.key), name=mask.value(place.name))

    def cleaned(chart: ChartFile) -> ChartFile:
        others = (each for each in chart.places if not erased.has_key(each.key))
        places = (masked(each) if loosely.occur_in(f"{each.key}\n{each.name}") else each for each in others)
        return replace(chart, name=in_names.replaced(chart.name, erased.mark), places=[*filter(None, places)])

    return cleaned
