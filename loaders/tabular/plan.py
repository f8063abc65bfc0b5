"""How one sheet is to be read: its shape, and the role of each column."""

from dataclasses import dataclass, field

from tiefinder.errors import InputError
from tiefinder.loaders import lexicon
from tiefinder.loaders.accents import composed
from tiefinder.loaders.tables import TIME_ROLES
from tiefinder.loaders.tabular import words
from tiefinder.loaders.tabular.grid import Sheet
from tiefinder.loaders.vocabulary import FACT_TO, KNOWS, MEMBER_OF, PERSON, TYPES, scope_of
from tiefinder.phrases import listing

PEOPLE_ROLES = ("id", "name", "attribute", "group", "group:TYPE", "tie:KIND", "ignored")
# Beside each end: its type, further parts of its key, its display name, and its attributes.
END_ROLES = tuple(
    f"{end}{part}" for end in ("from", "to") for part in ("", "_type", "_key", "_name", "_attribute")
)
FACT_ROLES = ("kind", "role", "weight", *TIME_ROLES, "spans", "directed", "only_if")
# The roles that a column may have, by shape.
ROLES = {
    "ties": (*END_ROLES, *FACT_ROLES, "attribute", "tie:KIND", "ignored"),
    "groups": PEOPLE_ROLES,
    "people": (*PEOPLE_ROLES, "type", "other_name"),
    "matrix": (),
    "aliases": (),
    "ignored": (),
}


@dataclass
class SheetPlan:
    shape: str
    roles: dict[str, str] = field(default_factory=dict)
    # The kind of a tie that has none of its own.
    tie: str = KNOWS
    # The fact that joins a person to a group, if not the usual one for the group's type.
    relation: str | None = None
    # What the `to` column, or a `group` column, holds.
    to_type: str = PERSON
    from_type: str = PERSON
    # The types of the two ends in the rows of each kind.
    kind_types: dict[str, tuple[str, str]] = field(default_factory=dict)
    # Whether tables of nodes outweigh those types. They always do where both ends are taken for people.
    listed: bool = False
    # Whether a "person" whose name has a legal form, such as Ltd, is an organization.
    companies_by_name: bool = False
    # Whether a name at the first end is an organization's if the second end has it too, in any letter case.
    corporate_officers: bool = False
    # Whether a person at the first end whose `from_key` is blank is keyed with the second end instead.
    namesakes_apart: bool = False
    # By column: the characters between a cell's several values.
    split: dict[str, str] = field(default_factory=dict)
    # By column: the pattern that `extract_columns` has already taken further columns from it with.
    extract: dict[str, str] = field(default_factory=dict)
    # By column: the values that a row must have, or must not have, to be read at all.
    only: dict[str, list[str]] = field(default_factory=dict)
    unless: dict[str, list[str]] = field(default_factory=dict)
    # By column: what its words mean.
    values: dict[str, dict[str, str]] = field(default_factory=dict)
    # By column of keys: the name under which its numbers are unique.
    id_spaces: dict[str, str] = field(default_factory=dict)
    # By column: the name that an attribute of an end is kept under.
    attribute_names: dict[str, str] = field(default_factory=dict)
    # The known layout that the plan comes from.
    layout: str | None = None
    # What the rows of a table of people are, if not people.
    row_type: str = PERSON
    # Whether the shape rests on nothing but a first column of distinct values.
    doubtful: bool = False
    why_ignored: str = "the mapping says so"

    def columns(self, role: str) -> list[str]:
        return [name for name, given in self.roles.items() if given == role]

    def assign(self, name: str, role: str) -> None:
        """Give a role to this column alone."""
        self.roles.update(dict.fromkeys(self.columns(role), "attribute"))
        self.roles[name] = role


def entity_type(written: str, where: str) -> str:
    """`own:Vessel` is a type of the user's own. Without the mark, it may be a slip of the pen."""
    mark, _, own = written.partition(":")
    if mark == "own" and own_type(own):
        return own_type(own)
    if found := lexicon.type_asked(written) or words.group_type(written):
        return found
    raise InputError(f"{where}: {written!r} is no type; use one of {', '.join(TYPES)}, or own:NAME")


def as_pattern(written: str) -> str | None:
    return written[1:-1] if len(written) > 2 and written[0] == written[-1] == "/" else None


def own_type(written: str) -> str:
    return "".join(word.title() for word in lexicon.words(written))


def usual_fact(type_: str) -> str:
    """From a person to an entity of any type."""
    return FACT_TO.get(scope_of(type_), MEMBER_OF)


def find_column(sheet: Sheet, written: str) -> str | None:
    """By its name, however it is spelled, or else by its number from 1."""
    if (written := composed(written)) in sheet.names:
        return written
    alike = [name for name in sheet.names if lexicon.words(name) == lexicon.words(written) != ()]
    numbers = {str(number): name for number, name in enumerate(sheet.names, 1)}
    return alike[0] if len(alike) == 1 else numbers.get(written)


def listed(names: list[str], most: int = 12) -> str:
    return listing([repr(name[:60]) for name in names], most)
