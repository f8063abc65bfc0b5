"""What to show beside a name that several have."""

import re
from collections import defaultdict
from collections.abc import Iterable

from tiefinder.phrases import folded

# All the IRIs of a source begin alike, so what follows is what counts.
_IRI_BASE = re.compile(r"\w+://\S*[/#](?=[^\s/#])")


def without_iri_base(text: str) -> str:
    return _IRI_BASE.sub("", text)


def namesake_marks(entities: Iterable[tuple[str, str, str]]) -> dict[str, str]:
    """Given keys, ids and names: by key, the shortest of their ids that tells each namesake from the rest."""
    named: dict[str, dict[str, str]] = defaultdict(dict)
    for key, id_, name in entities:
        named[folded(name)][key] = str(id_)
    marks: dict[str, str] = {}
    for ids in named.values():
        if len(ids) > 1:
            choices = [*map(without_iri_base, ids.values())], [*ids.values()], [*ids]
            marks |= zip(ids, next(each for each in choices if len(set(each)) == len(ids)), strict=True)
    return marks
