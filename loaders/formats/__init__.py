"""One module a format. A module that defines FORMAT is found by itself."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from tiefinder.loaders.options import ReadOptions
from tiefinder.loaders.tables import Axiom, Tables


@dataclass(frozen=True)
class Request:
    path: Path
    options: ReadOptions
    # What other sources say about RDF classes and properties.
    axioms: Sequence[Axiom] = ()


@dataclass(frozen=True)
class Format:
    # What `--format` takes.
    names: tuple[str, ...]
    # Lower case, with the dot, after any ".gz". They decide where no format recognises the content.
    suffixes: tuple[str, ...]
    # Whether a path, given its first bytes after decompression (none for a folder), is surely this format.
    recognises: Callable[[Path, bytes], bool]
    read: Callable[[Request], Tables]
