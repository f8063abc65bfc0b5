"""The terms under which the index of names has an entity, and the Lucene queries for them.

A query is a sieve: it lets through all who may fit, and `Directory` has the rule. A term's first letter says
what it is: `w` a word of a name, `n` how many letters a name has, and `i` an id. None holds any of Lucene's
own signs, as those are punctuation.
Names are folded here, since no analyzer of Lucene's reads them as `phrases.py` does.
"""

import zlib
from collections.abc import Iterable, Mapping
from typing import Any
from unicodedata import normalize

from tiefinder.graph.schema.other_names import holds_names
from tiefinder.phrases import searched_words, spellings, typed_words

TERMS = "_terms"
# Lucene refuses very long terms and queries. Asking for less only lets more through.
LONGEST_WORD, LONGEST_PART, MOST_WORDS = 100, 20, 20


def terms_of(id_: str, names: Iterable[str]) -> str:
    terms = [_id_term(id_)]
    for name in sorted(names):
        if name.isascii() and (letters := name.replace(" ", "")).isalnum():  # most are, and this is quicker
            words, count = name.lower().split(), len(letters)
        else:
            ways = [way.casefold().split() for way in spellings(name)]
            words = sorted({*searched_words(name), *(word for way in ways for word in way)})
            count = sum(map(len, ways[0]))
        terms += [f"n{count}", *[f"w{word[:LONGEST_WORD]}" for word in words]]
    return " ".join(terms)


def terms_of_node(properties: Mapping[str, Any]) -> str:
    held = [value for field, value in properties.items() if holds_names(field)]
    names = (name for value in held for name in (value if isinstance(value, list) else [value]))
    return terms_of(properties["id"], map(str, names))


def whole_query(text: str) -> str:
    """For those with this id, or with a name of just these words."""
    clauses = []
    for words in (way.casefold().split() for way in sorted(spellings(text))):
        terms = [f"+w{word[:LONGEST_WORD]}" for word in words[:MOST_WORDS]]
        clauses.append(f"(+n{sum(map(len, words))} {' '.join(terms)})")
    return " ".join([_id_term(text), *clauses])


def partial_query(text: str) -> str:
    """For those whose names hold every word somewhere. Empty if the text has no word."""
    words = [word for word in typed_words(text) if any(map(str.isalnum, word)) and searched_words(word)]
    return " ".join(f"+w*{searched_words(word)[0][:LONGEST_PART]}*" for word in words[:MOST_WORDS])


def _id_term(id_: str) -> str:
    return f"i{zlib.crc32(normalize('NFC', id_.lower()).encode(errors='replace')):x}"
