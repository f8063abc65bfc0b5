"""What the graph holds already, asked for in no greater amount than the new files need."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from tiefinder.cypher import statement
from tiefinder.graph.client.store import Run
from tiefinder.graph.schema.keys import internal_key
from tiefinder.graph.stored.aliases import stored_homes
from tiefinder.graph.stored.descriptions import Description, parse_description
from tiefinder.graph.stored.entities import entities_of_source, find_entities
from tiefinder.graph.stored.sources import Source
from tiefinder.jobs.ingest.sense.listing import Listing, stored_listing
from tiefinder.loaders.tabular.grid import SAMPLE_ROWS
from tiefinder.loaders.vocabulary import PERSON


@dataclass
class Loaded:
    """The stored sources of one namespace. Where there are none, nothing is asked."""

    run: Run
    sources: Mapping[str, Source]
    namespace: str | None

    @cached_property
    def group_types(self) -> list[str]:
        labels = self.run(statement("browse/survey/labels")) if self.sources else []
        return [label for (label,) in labels if label != PERSON]

    @cached_property
    def _aliases(self) -> dict[str, str]:
        return stored_homes(self.run)

    def about(self, scopes: Iterable[str], ids: Sequence[str]) -> list[Listing]:
        """What each source says of the entities that have one of these scopes and one of these ids."""
        keys = {internal_key(scope, id_, namespace=self.namespace) for scope in scopes for id_ in ids}
        by_source: dict[str, list[Description]] = {}
        for each in self._described(keys):
            if each.key in keys and each.source in self.sources:
                by_source.setdefault(each.source, []).append(each)
        return [self._listing(name, said) for name, said in sorted(by_source.items())]

    def whole(self, source: str) -> Listing:
        nodes = entities_of_source(self.run, source).values()
        return self._listing(source, (each for node in nodes for each in node.descriptions))

    def sample(self, source: str, shared: bool = False) -> Listing:
        """Some of its entities, or of those that another source has too."""
        query = statement("sense/sample")
        ((nodes,),) = self.run(query, source=source, least_sources=1 + shared, most=SAMPLE_ROWS)
        return self._listing(source, (parse_description(text) for node in nodes for text in node))

    def partners(self, source: str) -> set[str]:
        """The sources that share an entity with it."""
        return set(self.run(statement("sense/partners"), source=source)[0]["sources"])

    def names(self, wanted: Sequence[tuple[str, str]]) -> dict[tuple[str, str], str]:
        keys = {internal_key(*each, namespace=self.namespace): each for each in wanted}
        named = [each for each in self._described(keys) if each.name and each.key in keys]
        return {keys[each.key]: str(each.name) for each in reversed(named)}

    def _described(self, keys: Iterable[str]) -> Iterator[Description]:
        homes = sorted({self._aliases.get(key, key) for key in keys}) if self.sources else []
        return (each for node in find_entities(self.run, homes).values() for each in node.descriptions)

    def _listing(self, source: str, descriptions: Iterable[Description]) -> Listing:
        return stored_listing(source, descriptions, self.sources[source].facts > 0)
