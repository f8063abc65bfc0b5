"""Internal keys: what makes an entity the same one in every source and after every reload."""

from __future__ import annotations

import re
from collections.abc import Sequence

import msgspec

from tiefinder.deferred import np, pd
from tiefinder.loaders.tables import BLANK_SCOPE, IRI_SCOPE

RELATIVE_SCOPE = "relative"

_encode = msgspec.json.Encoder().encode
_decode = msgspec.json.Decoder(list[str]).decode


def internal_key(scope: str, id_: str, source: str = "", namespace: str | None = None) -> str:
    """JSON, which keeps the parts apart: the scope, the source's own id, and whom that id belongs to."""
    if scope == BLANK_SCOPE and namespace and not id_.startswith("_:"):
        # The namespace stands for the base that these IRIs lack.
        scope = RELATIVE_SCOPE
    owner = source if scope == BLANK_SCOPE else None if scope == IRI_SCOPE else namespace
    return _encode((scope, id_, owner) if owner else (scope, id_)).decode()


def key_parts(key: str) -> list[str]:
    return _decode(key)


def is_bare_number(id_: str) -> bool:
    """Whether an id is only a running number, such as `12` or the `n12` of a GraphML export."""
    return re.fullmatch(r"n?\d+", id_) is not None


def hashed(texts: Sequence[str]) -> np.ndarray:
    """A 64-bit hash of each text, the same in every process."""
    return pd.util.hash_array(np.array(texts, dtype=object), categorize=False)
