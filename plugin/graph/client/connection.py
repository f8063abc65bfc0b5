"""Where a Neo4j server is, and how to sign in."""

from dataclasses import dataclass, field
from typing import Any

from tiefinder.errors import InputError


@dataclass(frozen=True)
class Connection:
    uri: str
    username: str
    password: str = field(repr=False)
    database: str | None = None


def py2neo_connection(graph: Any) -> Connection:
    """The server behind a `py2neo.Graph`. py2neo is end-of-life, so the official driver does the work."""
    profile = getattr(getattr(graph, "service", None), "profile", None)
    if profile is None or profile.protocol != "bolt":
        raise InputError("The driver must be a neo4j.Driver, or a py2neo.Graph that connects by Bolt.")
    return Connection(f"{profile.scheme}://{profile.address}", profile.user, profile.password, graph.name)
