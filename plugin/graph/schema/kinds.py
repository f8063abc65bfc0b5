"""The kinds of tie that are derived from facts: five built in, and those of the settings."""

from dataclasses import dataclass

from tiefinder.cypher import adapted, quoted, statement
from tiefinder.loaders import vocabulary as terms
from tiefinder.settings import KindSettings


@dataclass(frozen=True)
class GroupKind:
    """People who share a group."""

    name: str
    through: str
    label: str
    # Returns person, other and through.
    query: str
    direct: bool = False


@dataclass(frozen=True)
class QueryKind:
    """The pairs of people that a query returns in its first two columns."""

    name: str
    query: str
    direct: bool
    # The facts that it restates, which are therefore not kinds of their own.
    basis: tuple[str, ...] = ()


Kind = GroupKind | QueryKind

_KIN = (terms.SPOUSE_OF, terms.PARENT_OF, terms.SIBLING_OF, terms.RELATIVE_OF, terms.IN_FAMILY)


def built_in_kinds() -> list[Kind]:
    def shared(name: str, through: str, label: str, direct: bool = False) -> GroupKind:
        return GroupKind(name, through, label, statement(f"project/{name.lower()}"), direct)

    return [
        shared(terms.COLLEAGUE, terms.MEMBER_OF, terms.ORGANIZATION),
        QueryKind(terms.FAMILY, statement("project/family"), direct=True, basis=_KIN),
        shared(terms.CONTACT, terms.PARTICIPATED_IN, terms.CONTACT_EVENT, direct=True),
        shared(terms.CONGREGATE, terms.USED_FACILITY, terms.FACILITY),
        shared(terms.SHARED_LOCATION, terms.LOCATED_AT, terms.LOCATION),
    ]


def group_kind(name: str, through: str, label: str, direct: bool = False) -> GroupKind:
    """A kind derived as COLLEAGUE is, from other facts."""
    names = {f":{terms.MEMBER_OF}": f":{quoted(through)}", f":{terms.ORGANIZATION}": f":{quoted(label)}"}
    return GroupKind(name, through, label, adapted(statement("project/colleague"), names), direct)


def custom_kind(name: str, settings: KindSettings) -> Kind:
    if settings.through and settings.label:
        return group_kind(name, settings.through, settings.label, settings.direct)
    return QueryKind(name, str(settings.query).strip().removesuffix(";"), settings.direct)
