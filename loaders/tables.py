"""What every reader returns, whatever its format."""

from __future__ import annotations

from dataclasses import dataclass, field

from tiefinder.deferred import pd

IRI_SCOPE = "iri"
BLANK_SCOPE = "blank"
FACT_COLUMNS = ("from_entity", "to_entity", "type", "row")
COLUMN = "_column"
TIME_ROLES = ("time", "start", "end")
# An attribute with one of these names, but not its meaning, gets an underscore after it.
RESERVED = {*FACT_COLUMNS, *TIME_ROLES, "weight", "directed", "snapshot", "period", "sheet", "term", COLUMN}

Axiom = tuple[str, str, str]


@dataclass
class Tables:
    """The contents of one source.

    `entities` has one row an entity, and the other tables refer to it by position:
        scope     what makes `id` unique: the entity's type ("Person"), IRI_SCOPE, or BLANK_SCOPE for a
                  blank node (`_:b1`) or a relative IRI, which is not global
        id        the source's own key, as text
        name      the display name, or null where the source gives none
        labels    a sorted tuple of labels
        declared  False where the source lists its entities, yet has this one only as the end of a tie
        watched   True where the source records all of this person's ties; the column may be absent

    `values` has one row a value, so a name may repeat for an entity:
        entity, name
        value     a str, int, float, bool, datetime.date or datetime.datetime, never null
        datatype  the source's own datatype or "@language", or null

    `relationships` has one row for each occurrence of a fact:
        from_entity, to_entity, type
        row       where the source states it, from 1, in what `row_word` says
    Every further column is a property, left off where null. These have a fixed meaning:
        weight            float
        time, start, end  datetime64[us, UTC]; an `end` is the last moment of the day, month or year given
        directed          bool, where the format says
        snapshot, period  the position (from 1) and label of a period, where the source has several
        sheet             the workbook's sheet, or the folder's file
        term              the source's own word, where `type` is ours
        _column           in a matrix, the column's heading or else its number
    """

    entities: pd.DataFrame
    values: pd.DataFrame
    relationships: pd.DataFrame
    # How the source was read, and anything odd in it, as sentences for the user.
    notes: list[str] = field(default_factory=list)
    # RDF statements about classes and properties, which also apply to other sources.
    axioms: list[Axiom] = field(default_factory=list)
    # Of a text file, unless it is ASCII.
    encoding: str | None = None
    # An alias table's rows: (the id that gives way, the id of the same person).
    aliases: list[tuple[str, str]] = field(default_factory=list)
    # By the name of a table's sheet: the headings of its ties' two ends, or of its keys.
    headings: dict[str, tuple[str, ...]] = field(default_factory=dict)
    # Of its telephone numbers that have no country code, where that is known.
    country: str | None = None
    # The (scope, id) of an entity as the source writes it, where it now has another.
    respelled: dict[tuple[str, str], tuple[str, str]] = field(default_factory=dict)
    # What `row` counts, as a citation says it. Empty where it leads a reader nowhere.
    row_word: str = "line"

    def __post_init__(self) -> None:
        if "weight" in self.relationships and (hostile := (self.relationships["weight"] < 0).sum()):
            self.notes.append(f"Negative weights, which are kept but make no tie: {hostile:,}.")
