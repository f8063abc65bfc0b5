"""Keeping a new source from joining its people to strangers who happen to have the same keys."""

from collections.abc import Collection, Iterable, Sequence

from tiefinder.errors import InputError
from tiefinder.graph.descriptions import Description
from tiefinder.graph.entities import find_entities
from tiefinder.graph.keys import is_bare_number, key_parts
from tiefinder.graph.store import Run
from tiefinder.loaders.tables import BLANK_SCOPE, IRI_SCOPE
from tiefinder.progress import notice

_GLOBAL = (f'["{IRI_SCOPE}",', f'["{BLANK_SCOPE}",')
_ADVICE = (
    "Nothing was loaded. Add --join if the two sources mean the same people, "
    "or --namespace NAME to keep this one's apart."
)


def refuse_strangers(
    run: Run, descriptions: Sequence[Description], aliases: dict[str, str], together: Collection[str]
) -> None:
    """`together` are the sources of this command, which join by design."""
    new = {each.key: each for each in descriptions if not each.key.startswith(_GLOBAL)}
    for entity in find_entities(run, sorted({aliases.get(key, key) for key in new})).values():
        for old in entity.descriptions:
            if old.key in new and old.source not in together:
                _check(new[old.key], old)


def report_conflicts(sources: Iterable[Sequence[Description]]) -> None:
    """Files of one command join even where their names differ, but the user should know."""
    named: dict[str, Description] = {}
    for each in (each for descriptions in sources for each in descriptions if each.name):
        other = named.setdefault(each.key, each)
        if _conflict(each, other) and not each.key.startswith(_GLOBAL):
            notice(
                f"{_naming(each, other)}. Files loaded together join. If they are about different people, "
                "remove them and load each with its own --namespace."
            )
            return


def _check(new: Description, old: Description) -> None:
    if _conflict(new, old):
        raise InputError(f"{_naming(new, old)}. {_ADVICE}")
    scope, id_, *namespace = key_parts(new.key)
    # Choosing a namespace that is in use already says that its numbers are meant.
    if is_bare_number(id_) and not namespace:
        raise InputError(
            f"{new.source}: its keys are bare numbers, and {old.source} already has a {scope} {id_}. "
            + _ADVICE
        )


def _conflict(new: Description, old: Description) -> bool:
    id_ = key_parts(new.key)[1] if new.name and old.name else None
    names = {" ".join(str(each.name).casefold().split()) for each in (new, old) if each.name != id_}
    return id_ is not None and len(names) > 1


def _naming(new: Description, old: Description) -> str:
    id_ = key_parts(new.key)[1]
    return f"{new.source}: the key {id_!r} is {new.name!r} here, but {old.name!r} in {old.source}"
