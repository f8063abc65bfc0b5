"""The attributes that a GraphML or GEXF file declares for its nodes, or for its edges."""

from typing import Any

from lxml.etree import _Element as Element

from tiefinder.loaders.graphs.node_link import NodeLink
from tiefinder.loaders.typed_values import list_items, typed

# A default is copied to every node or edge, so a small file with many could fill the memory.
MAX_DEFAULTS = 200


class Declared:
    def __init__(self, graph: NodeLink) -> None:
        self._graph = graph
        # The name and type, by id. A list's type is `list` and then that of its items.
        self._attributes: dict[str, tuple[str, str]] = {}
        self._defaults: dict[str, Any] = {}

    def add(self, element: Element, name: str, type_: str) -> None:
        self._attributes[element.get("id", "")] = name, type_.lower()
        if (default := typed(element.findtext("{*}default"), type_.lower())) is not None:
            self._defaults[name] = default
        if len(self._defaults) > MAX_DEFAULTS:
            cause = f"more than {MAX_DEFAULTS} attributes have a default; export fewer of them"
            raise self._graph.error(element.sourceline, cause)

    def values(self, id_: str, text: str | None) -> list[tuple[str, Any]]:
        name, type_ = self._attributes.get(id_, (id_, "string"))
        texts = list_items(text or "") if type_.startswith("list") else [text]
        return [(name, typed(text, type_.removeprefix("list"))) for text in texts]

    def with_defaults(self, values: list[tuple[str, Any]]) -> list[tuple[str, Any]]:
        """A value that is stated to be missing is left out, and gets no default."""
        stated = {name for name, _ in values}
        values += [pair for pair in self._defaults.items() if pair[0] not in stated]
        return [pair for pair in values if pair[1] is not None]
