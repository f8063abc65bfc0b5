"""One Unicode form for all that is read, so that José is one person in every file."""

from __future__ import annotations

from typing import Literal, TypeVar
from unicodedata import normalize

from tiefinder.deferred import pa, pc

T = TypeVar("T")


def composed(value: T) -> T:
    """Text, or a list of texts, in NFC. Any other value as it is."""
    if isinstance(value, str):
        return normalize("NFC", value)  # type: ignore[return-value]
    return [*map(composed, value)] if isinstance(value, list) else value  # type: ignore[return-value]


def composed_column(texts: pa.Array, form: Literal["NFC", "NFKC"] = "NFC") -> pa.Array:
    """Not by Arrow's utf8_normalize, which before version 26 decomposes whatever form it is asked for."""
    accented = pc.invert(pc.string_is_ascii(texts)).fill_null(False)
    if not accented.true_count:
        return texts
    encoded = texts.filter(accented).dictionary_encode()
    forms = pa.array([normalize(form, text) for text in encoded.dictionary.to_pylist()], texts.type)
    return pc.replace_with_mask(texts, accented, forms.take(encoded.indices))
