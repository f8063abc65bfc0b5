"""What the rule of fair evidence can tell from names alone. It needs none of the model's libraries."""

from collections.abc import Collection
from dataclasses import dataclass

from tiefinder.model.attributes.lexicon import lexicon, words_of


@dataclass(frozen=True)
class NameRule:
    """With the names by which the settings overrule it."""

    use: Collection[str] = ()
    ignore: Collection[str] = ()
    # As `use`, but `gender` also stands for its one-hot columns, such as `gender_female`.
    sensitive: Collection[str] = ()

    def allows(self, name: str) -> bool:
        words = words_of(name)
        starts = (listed and words[: len(listed)] == listed for listed in map(words_of, self.sensitive))
        return is_among(name, self.use) or any(starts)

    def withholds(self, relation: str) -> bool:
        """Whether sharing a group by a relation of this name is no fair evidence."""
        is_unfair = not self.allows(relation) and objection_to_relation(relation) is not None
        return is_unfair or is_among(relation, self.ignore)


def objection_to_relation(name: str, is_coded: bool = False) -> str | None:
    """The section of the lexicon that objects to it. A seat in a party is a fact."""
    objections, is_seat = lexicon().objections, bool(lexicon().seats.places(words_of(name)))
    sections = ("sensitive", "computed", "provenance", *(() if is_seat else ("political",)))
    return next(
        (each for each in sections if objections[each].fits_name(name, is_coded, of_relation=True)), None
    )


def is_among(name: str, names: Collection[str]) -> bool:
    """In any spelling: `Modularity Class` is `modularity_class`."""
    return name in names or words_of(name) in filter(None, map(words_of, names))


def is_sensitive_group(name: str) -> bool:
    """Whether a group is only a sensitive value, such as `Sunni Muslim`, and not a body that one joins."""
    words = words_of(name)
    return lexicon().objections["sensitive"].fits_value(words, True) and not lexicon().is_body(words)
