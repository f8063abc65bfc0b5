"""Which properties hold an entity's other names."""

from functools import lru_cache

from tiefinder.cypher import quoted
from tiefinder.graph.schema.catalogue import Catalogue
from tiefinder.loaders.lexicon import COLUMNS, squeezed

_WORDS = {
    *COLUMNS["alias"],
    *("name", "fullname", "aliasname", "weakalias", "fka", "nick", "previousname", "formername"),
    *("altlabel", "birthname", "tradingname", "tradingas", "legalname", "acronym", "organizationknownas"),
    *("hasabbreviation", "alsonamed", "namenonlatinscript"),
}


@lru_cache(maxsize=4096)
def holds_names(field: str) -> bool:
    """Also as `Aliases`, `other names` or `alias_2`."""
    word = squeezed(field).rstrip("0123456789")
    return not _WORDS.isdisjoint((word, word.removesuffix("s"), word.removesuffix("es")))


def other_names(catalogue: Catalogue, node: str) -> str:
    """The Cypher for a list of them."""
    fields = (field for field in catalogue.properties if field != "name" and holds_names(field))
    return f"toStringList({' + '.join(['[]', *(f'coalesce({node}.{quoted(each)}, [])' for each in fields)])})"
