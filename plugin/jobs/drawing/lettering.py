"""Text in a picture whose reader's fonts are not known."""

import re
import unicodedata
from typing import Any

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_DIRECTIONS = re.compile("[\u202a-\u202e\u2066-\u2069]")


def xml_text(value: Any) -> Any:
    return _NOT_IN_XML.sub(" ", value) if isinstance(value, str) else value


def undirected(text: str) -> str:
    """Without the unseen marks by which a name could reverse the text that follows it."""
    return _DIRECTIONS.sub("", text)


def width_of(text: str) -> float:
    """In ems, erring on the wide side."""
    return sum(map(_width, text))


def wrapped(text: str, width: float) -> list[str]:
    """The whole text, in lines of about `width` ems. Only a word far longer than that is split."""
    lines: list[str] = []
    for word in xml_text(text).split():
        if lines and width_of(f"{lines[-1]} {word}") <= width:
            lines[-1] += f" {word}"
        elif width_of(word) <= max(1.5 * width, 12):
            lines.append(word)
        else:
            lines.append("")
            for letter in word:
                if width_of(lines[-1]) >= width and unicodedata.category(letter)[0] != "M":
                    lines.append("")
                lines[-1] += letter
    return lines or [""]


def _width(letter: str) -> float:
    if letter in " .,:;'!|()-fijlrtI":
        return 0.36
    if unicodedata.category(letter) in ("Mn", "Me", "Cf"):
        return 0
    if letter in "mwMW@%жшщюыЖШЩЮЫФ" or unicodedata.east_asian_width(letter) in "WF":
        return 1
    return 0.74 if letter.isupper() or letter >= "\u0900" else 0.63
