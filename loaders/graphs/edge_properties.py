"""Finds the weight, kind and times among the attributes of a graph file's edges."""

from __future__ import annotations

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

from tiefinder.errors import InputError
from tiefinder.loaders.graphs.node_link import Edge, NodeLink
from tiefinder.loaders.options import ReadOptions
from tiefinder.loaders.tables import Tables
from tiefinder.loaders.times import NotTimesError, parse_times
from tiefinder.loaders.typed_values import NO_NUMBER, finite_number

# The usual names for each role, best first, without case or separators.
ROLES = {
    "weight": ("weight", "value"),
    "kind": ("kind", "type", "relation", "relationship", "tie", "edgetype", "reltype", "interaction"),
    "time": ("time", "timestamp", "datetime", "date", "year"),
    "start": ("start", "startdate", "starttime", "since"),
    "end": ("end", "enddate", "endtime", "until"),
}
TIME_ROLES = ("time", "start", "end")
# Gephi's table has the direction in a column called Type.
DIRECTIONS = {"directed": True, "undirected": False, "mutual": False}
# An attribute with one of these names, but not its meaning, gets an underscore after it.
RESERVED = {"weight", *TIME_ROLES, "directed", "snapshot", "period", "sheet", "term"}
RESERVED |= {"type", "row", "from_entity", "to_entity"}
MAX_CELLS = 100_000_000
LETTER = re.compile(r"[^\W\d_]")
# A year, a power of ten, or two numbers set apart: what "15 min" and the step "3.0" lack.
DATE_SIGN = re.compile(r"\d{4}|\d[eE]\+?\d|\d[^\d.:]{1,12}\d|\d\.\d\d?\.\d|[A-Za-z]{3}[ -]\d\d")
SEPARATORS = re.compile(r"[\s_.-]")


def plain(name: str) -> str:
    return SEPARATORS.sub("", name).lower()


def check_width(path: Path, facts: int, names: int) -> None:
    """Every attribute becomes a column, so a name of its own on each edge would take quadratic memory."""
    if facts * names > MAX_CELLS:
        raise InputError(
            f"{path}: {facts:,} ties times {names:,} attribute names is past the limit of {MAX_CELLS:,};"
            " export fewer attributes, or split the file"
        )


class EdgeProperties:
    def __init__(self, graph: NodeLink, options: ReadOptions) -> None:
        self._graph = graph
        self._options = options
        self._names = list(dict.fromkeys(name for edge in graph.edges for name in edge.values))
        check_width(graph.path, len(graph.edges), len(self._names))
        self._times: dict[str, pd.Series] = {}

    def ties(self) -> list[Edge]:
        """The edges but those of weight zero, their values now fit to be a fact's properties."""
        edges = self._graph.edges
        weights = self._take_weights(edges)
        ties = [edge for edge, weight in zip(edges, weights, strict=True) if weight != 0]
        if zeros := len(edges) - len(ties):
            self._graph.notes.append(f"Edges of weight 0, which are no ties: {zeros:,}.")
        self._take_kinds(ties)
        self._take_times(ties)
        self._rename_reserved(ties)
        for edge, weight in zip(edges, weights, strict=True):
            if weight:
                edge.values["weight"] = weight
        return ties

    def add_times(self, tables: Tables) -> None:
        for role, moments in self._times.items():
            tables.relationships[role] = moments

    def _named(self, role: str) -> list[str]:
        return [name for usual in ROLES[role] for name in self._names if plain(name) == usual]

    def _take_weights(self, edges: list[Edge]) -> list[float | None]:
        names = self._named("weight")
        names = [name for name in names if plain(name) == plain(names[0])]
        weights: list[float | None] = [None] * len(edges)
        for name in names:
            self._take_numbers(edges, name, weights)
        return weights

    def _take_numbers(self, edges: list[Edge], name: str, weights: list[float | None]) -> None:
        odd = None
        for position, edge in enumerate(edges):
            if name in edge.values and weights[position] is None:
                value = edge.values[name]
                weights[position] = value if isinstance(value, float) else finite_number(str(value))
                if weights[position] is not None or str(value).lower() in NO_NUMBER:
                    del edge.values[name]
                else:
                    odd = odd or f"{str(value)[:60]!r} on line {edge.line}"
        if odd:
            self._graph.notes.append(
                f"Where {name!r} is no number, as in {odd}, it is kept but is no weight."
            )

    def _take_kinds(self, edges: list[Edge]) -> None:
        for name in self._named("kind"):
            kinds = 0
            for edge in edges:
                value = edge.values.get(name)
                if not isinstance(value, str):
                    continue
                if value.lower() in DIRECTIONS:
                    edge.directed = DIRECTIONS[edge.values.pop(name).lower()]
                elif edge.relation is None and LETTER.search(value):
                    edge.relation = edge.values.pop(name)
                    kinds += 1
            if kinds:
                self._graph.notes.append(f"The edge attribute {name!r} gives the kind of tie.")

    def _take_times(self, edges: list[Edge]) -> None:
        chosen = self._chosen_time()
        for role in TIME_ROLES:
            others = [name for name in self._named(role) if name not in chosen]
            for name in chosen if role == "time" and chosen else others:
                if (moments := self._parse(edges, name, role)) is not None:
                    self._times[role] = moments
                    break

    def _chosen_time(self) -> list[str]:
        wanted = self._options.time
        found = [name for name in self._names if wanted and name.lower() == wanted.lower()]
        if wanted and not found:
            raise InputError(
                f"{self._graph.path}: no edge has the attribute {wanted!r} that --time names;"
                f" edges have: {', '.join(self._names[:20]) or 'none'}"
            )
        return found[:1]

    def _parse(self, edges: list[Edge], name: str, role: str) -> pd.Series | None:
        values = [_whole(edge.values.get(name)) for edge in edges]
        if not self._options.time and not self._options.time_unit and not any(map(_may_be_date, values)):
            self._graph.notes.append(f"The edge attribute {name!r} holds no dates, so it is kept as it is.")
            return None
        try:
            moments = parse_times(values, self._options, self._place(edges), end=role == "end")
        except NotTimesError as error:
            if role == "time" and self._options.time:
                raise
            self._graph.notes.append(f"The edge attribute {name!r} is kept, but not as a time ({error}).")
            return None
        for edge, is_time in zip(edges, moments.notna().tolist(), strict=True):
            if is_time:
                del edge.values[name]
        return moments if moments.notna().any() else None

    def _place(self, edges: list[Edge]) -> Callable[[int], str]:
        return lambda position: f"{self._graph.path}, line {edges[position].line}"

    def _rename_reserved(self, edges: list[Edge]) -> None:
        for name in RESERVED.intersection(self._names):
            free = f"{name}_"
            while free in self._names:
                free += "_"
            for edge in edges:
                if name in edge.values:
                    edge.values[free] = edge.values.pop(name)


def _may_be_date(text: str | None) -> bool:
    return bool(text and DATE_SIGN.search(text))


def _whole(value: Any) -> str | None:
    """Gephi and igraph write the year 2005 as 2005.0."""
    text = None if value is None else str(value)
    return text[:-2] if text and text.endswith(".0") and text[:-2].isdigit() else text
