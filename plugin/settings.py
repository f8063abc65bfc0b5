"""The workspace's tiefinder.toml. Every setting is optional; docs/running.md describes them."""

import tomllib
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, field

from tiefinder.errors import InputError

SETTINGS_FILE = "tiefinder.toml"

Name = Annotated[str, Meta(min_length=1)]
Count = Annotated[int, Meta(ge=1)]
Seconds = Annotated[float, Meta(gt=0)]


class Section(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    pass


class TieSettings(Section, frozen=True):
    exclude: tuple[Name, ...] = ()
    max_group_size: Count = 500
    max_pairs: Count = 5_000_000


class KindSettings(Section, frozen=True):
    """A kind of the user's own: shared groups (`through` and `label`), or a `query` that returns pairs."""

    through: Name | None = None
    label: Name | None = None
    query: Name | None = None
    direct: bool = False
    # The relationship types that a direct kind is made of. As evidence they would give its own ties away.
    restates: tuple[Name, ...] = ()

    def __post_init__(self) -> None:
        if bool(self.query) == bool(self.through or self.label) or bool(self.through) != bool(self.label):
            raise ValueError("a kind needs either `through` and `label`, or `query`")


class ModelSettings(Section, frozen=True):
    """Attributes and relations for which the rule of fair evidence is overruled."""

    use: tuple[Name, ...] = ()
    ignore: tuple[Name, ...] = ()
    sensitive: tuple[Name, ...] = ()

    def __post_init__(self) -> None:
        if both := sorted({*self.use, *self.sensitive}.intersection(self.ignore)):
            raise ValueError(f"{both[0]!r} is listed both to use and to ignore; take one out")


class RunSettings(Section, frozen=True):
    keep: Count = 30


class ServerSettings(Section, frozen=True):
    database: Name | None = None
    connect_seconds: Seconds = 15
    query_seconds: Seconds | None = None
    ca_certificate: Name | None = None


class MembershipSettings(Section, frozen=True):
    type: Name
    label: Name
    kind: Name | None = None
    name: Name = "name"
    key: Name | None = None


class LinkSettings(Section, frozen=True):
    """Relationships between two things that are not people: one has this label, the other any mapped one."""

    type: Name
    label: Name
    name: Name = "name"
    key: Name | None = None


class GraphSettings(Section, frozen=True):
    """A graph that was in Neo4j before tiefinder came."""

    label: Name
    key: Name
    # One property, or the parts of a name in order.
    name: Name | Annotated[tuple[Name, ...], Meta(min_length=1)] = "name"
    ties: dict[Name, Name] = field(default_factory=dict)
    memberships: tuple[MembershipSettings, ...] = ()
    links: tuple[LinkSettings, ...] = ()
    attributes: tuple[Name, ...] = ()
    weight: Name | None = None
    time: Name | None = None
    # A label, or a property that is true, on those whose ties are all recorded.
    watched: Name | None = None
    write: bool = False
    prediction_type: Name = "PREDICTED"

    @property
    def name_parts(self) -> tuple[str, ...]:
        return (self.name,) if isinstance(self.name, str) else self.name


class Settings(Section, frozen=True):
    ties: TieSettings = TieSettings()
    kinds: dict[Name, KindSettings] = field(default_factory=dict)
    model: ModelSettings = ModelSettings()
    runs: RunSettings = RunSettings()
    server: ServerSettings = ServerSettings()
    graph: GraphSettings | None = None


def read_settings(workspace: Path) -> Settings:
    path = workspace / SETTINGS_FILE
    if not path.exists():
        return Settings()
    try:
        settings = msgspec.convert(tomllib.loads(path.read_text(encoding="utf-8-sig")), Settings)
    except (OSError, ValueError, msgspec.ValidationError) as error:
        raise InputError(f"{path}: {error}") from error
    if settings.server.ca_certificate is None:
        return settings
    authority = workspace / Path(settings.server.ca_certificate).expanduser()
    if not authority.is_file():
        raise InputError(f"{path}: the ca_certificate {authority} is not a file")
    server = msgspec.structs.replace(settings.server, ca_certificate=str(authority))
    return msgspec.structs.replace(settings, server=server)
